"""Code that fails as soon as it runs: early reads, conditional hooks, mixed times and shared sessions."""

import pytest

from tests.gate import gate, places

SERVICE = """class Reports:
    def __init__(self, session: AsyncSession):
        self.session = session

    async def orders(self):
        return await self.session.execute(ORDERS)

    async def refunds(self):
        return await self.session.execute(REFUNDS)

    async def rates(self):
        return await download(RATES)

    async def both(self):
        return await asyncio.gather(self.orders(), self.{}())
"""


def lines(repo, rule, files):
    repo.write(files)
    return [line for _, line in places(gate(repo), rule)]


def test_moving_a_declaration_below_its_reader(repo):
    repo.commit({"src/tax.ts": "export const rate = 0.2;\nexport const gross = 1 + rate;\n"})
    moved = {"src/tax.ts": "export const gross = 1 + rate;\nexport const rate = 0.2;\n"}
    assert lines(repo, "common.read-before-declaration", moved) == [1]


def test_a_type_or_an_export_may_name_a_later_variable(repo):
    code = "type Size = typeof sizes.small;\nexport { sizes };\nconst sizes = { small: 1 };\n"
    assert lines(repo, "common.read-before-declaration", {"src/sizes.ts": code}) == []


def test_a_new_early_return_flags_the_first_hook_below_it(repo):
    hooks = "  const [open] = useState(false);\n  const box = useRef(null);\n  return open && box;\n}\n"
    repo.commit({"src/Cart.tsx": "export function Cart({ lines }) {\n" + hooks})
    guarded = {"src/Cart.tsx": "export function Cart({ lines }) {\n  if (!lines) return null;\n" + hooks}
    assert lines(repo, "frontend.conditional-hook", guarded) == [3]


@pytest.mark.parametrize(
    ("column", "comparison", "expected"),
    [
        ("DateTime(timezone=True)", "offer.ends_at < datetime.utcnow() - timedelta(days=1)", [2]),
        ("DateTime", "offer.ends_at < datetime.now(UTC)", [2]),
        ("DateTime", "offer.ends_at < datetime.utcnow()", []),
        ("DateTime(timezone=True)", "offer.ends_at < datetime.now(UTC)", []),
        ("DateTime(timezone=True)", "select(Offer).where(Offer.ends_at < datetime.utcnow())", []),
    ],
)
def test_a_time_against_a_column(repo, column, comparison, expected):
    repo.commit({"shop/models.py": f"class Offer(Base):\n    ends_at = mapped_column({column})\n"})
    code = f"def is_over(offer):\n    return {comparison}\n"
    assert lines(repo, "backend.naive-datetime", {"shop/offers.py": code}) == expected


@pytest.mark.parametrize(("stored", "expected"), [("TIMESTAMPTZ", []), ("TIMESTAMP", [2])])
def test_a_migration_outranks_the_model_on_the_zone_of_a_column(repo, stored, expected):
    repo.commit({"shop/models.py": "class Offer(Base):\n    ends_at = mapped_column(DateTime)\n"})
    repo.commit({"migrations/1_offers.sql": f"CREATE TABLE offers (ends_at {stored});"})
    code = "def is_over(offer):\n    return offer.ends_at < datetime.now(UTC)\n"
    assert lines(repo, "backend.naive-datetime", {"shop/offers.py": code}) == expected


def test_a_time_that_is_given_a_zone_is_not_judged_by_its_first_value(repo):
    code = "def late():\n    end = datetime.utcnow()\n    end = in_utc(end)\n    return end < datetime.now(UTC)\n"
    assert lines(repo, "backend.naive-datetime", {"shop/offers.py": code}) == []


@pytest.mark.parametrize(("second", "expected"), [("refunds", [15]), ("rates", [])])
def test_methods_that_share_their_objects_session(repo, second, expected):
    assert lines(repo, "backend.shared-session", {"shop/reports.py": SERVICE.format(second)}) == expected


def test_two_repositories_that_were_built_with_one_session(repo):
    code = (
        "class Shop:\n    def __init__(self, db: AsyncSession):\n        self.orders = Orders(db)\n"
        "        self.carts = Carts(db)\n    async def load(self):\n"
        "        await asyncio.gather(self.orders.all(), self.carts.all())\n"
    )
    assert lines(repo, "backend.shared-session", {"shop/orders.py": code}) == [6]


def test_tasks_that_each_open_a_session(repo):
    code = (
        "async def load(ids):\n    async def one(n):\n        async with async_session() as db:\n"
        "            return await db.get(Order, n)\n    return await asyncio.gather(*[one(n) for n in ids])\n"
    )
    assert lines(repo, "backend.shared-session", {"shop/orders.py": code}) == []


def test_a_session_that_only_its_queries_show(repo):
    code = "async def load(db):\n    await asyncio.gather(db.execute(select(Cart)), db.execute(select(Order)))\n"
    assert lines(repo, "backend.shared-session", {"shop/orders.py": code}) == [2]
