import pytest

from tests.checks.references.changes import hits_of
from tests.checks.schemas.projects import said

RULE = "backend.non-atomic-writes"
PARENT = "const loan = await prisma.loan.create({ data });\n"
CHILD = "await prisma.loanLine.createMany({ data: tools.map((tool) => ({ tool, loanId: loan.id })) });\n"
REPLACE = "await db.delete(tags).where(eq(tags.plot, id));\nif (rows.length) { await db.insert(tags).values(rows); }\n"
DEBIT = "await pool.query('UPDATE members SET balance = balance - $1', [fee]);\n"
RECEIPT = "await pool.query('INSERT INTO receipts (fee) VALUES ($1)', [fee]);\n"


def in_function(body):
    return said(RULE, {}, {"src/loans.ts": f"export async function lend() {{\n{body}}}\n"})


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (PARENT + CHILD, "the new loan row is left without its loanLine"),
        (PARENT + "await prisma.tool.update({ data: { stock: { decrement: 1 } } });", "tool is not adjusted"),
        (PARENT + f"if (!error && loan) {{ {CHILD} }}", "the new loan row"),
        (f"for (const fee of fees) {{ {DEBIT} }}\n{RECEIPT}", "the amount in members"),
        ((DEBIT + RECEIPT).replace("await pool.query", "db.prepare").replace(", [fee])", ").run(fee)"), "members"),
        (
            "const id = randomUUID();\nawait db.insert(loans).values({ id, day });\n"
            "await db.insert(lines).values({ loanId: id });",
            "the new loans row",
        ),
        (REPLACE, "the old rows of tags are gone"),
        ("if (old.length) { await db.delete(tags).where(mine); }\nawait db.insert(tags).values(rows);", "are gone"),
        (
            "if (isDefault) await prisma.card.updateMany({ data: { isDefault: false } });\n"
            "await prisma.card.create({ data });",
            "no row of card is left with isDefault",
        ),
        (DEBIT + RECEIPT, "the amount in members has changed without the write to receipts"),
        (
            "const { data: loan, error } = await client.from('loans').insert(row).select().single();\n"
            "const lines = tools.map((tool) => ({ tool, loan_id: loan.id }));\n"
            "await client.from('lines').insert(lines);",
            "the new loans row",
        ),
    ],
)
def test_dependent_writes_are_flagged_once(body, expected):
    [detail] = in_function(body)
    assert expected in detail


@pytest.mark.parametrize(
    "body",
    [
        f"await prisma.$transaction(async (tx) => {{ {(PARENT + CHILD).replace('prisma', 'tx')} }});",
        f"await db.transaction(async (db) => {{ {REPLACE} }});",
        f"await pool.query('BEGIN');\n{DEBIT}{RECEIPT}await pool.query('COMMIT');",
        "await db.delete(tags).where(inArray(tags.id, dropped));\nawait db.insert(tags).values(added);",
        "const { data: loan } = await client.from('loans').insert(row).select().single();\n"
        "const { error } = await client.from('tags').insert({ loan_id: loan.id });\n"
        "if (error) {\n  console.warn(error);\n}\n",
        f"if (isPaid) {{ {DEBIT} }} else {{ {RECEIPT} }}",
        f"if (isPaid) {{ {DEBIT} return; }}\n{RECEIPT}",
        PARENT + f"if (upload.ok) {{ {CHILD} }}",
        PARENT + f"if (tools.length > 0) {{ {CHILD} }}",
        "await prisma.visit.deleteMany({ where: { day: { lt: lastYear } } });\nawait prisma.visit.create({ data });",
        f"try {{ {REPLACE} }} catch {{ await db.insert(tags).values(earlier); }}",
        f"let loan = await find();\nif (!loan) {{ {PARENT.removeprefix('const ')} }}\n{CHILD}",
        PARENT + "await prisma.reminder.create({ data: { day } });",
        PARENT + "await prisma.auditLog.create({ data: { loanId: loan.id } });",
        PARENT + f"try {{ {CHILD} }} catch {{ await prisma.loan.delete({{ where }}); }}",
        f"{DEBIT}try {{ {RECEIPT} }} catch {{ {DEBIT.replace('-', '+')} }}",
        "const gone = await prisma.star.deleteMany({ where });\nif (!gone.count) await prisma.star.create({ data });",
        PARENT + "await prisma.tool.update({ data: { views: { increment: 1 } } });",
    ],
)
def test_other_writes_are_left_alone(body):
    assert in_function(body) == []


def test_a_client_that_is_passed_in_may_be_a_transaction():
    helper = {"src/tags.ts": f"export async function retag(db) {{\n{REPLACE}}}"}
    caller = {"src/save.ts": "db.transaction((tx) => retag(tx));"}
    assert len(said(RULE, {}, helper)) == 1
    assert said(RULE, caller, helper) == []
    middleware = {"src/scope.ts": "app.use((c, next) => db.transaction((tx) => { c.set('db', tx); return next(); }));"}
    assert said(RULE, middleware, helper) == []


def test_django_commits_each_write_unless_told_otherwise():
    code = "def lend():\n    loan = Loan.objects.create()\n    Line.objects.create(loan=loan)\n"
    assert len(said(RULE, {}, {"shed/views.py": code})) == 1
    assert said(RULE, {}, {"shed/views.py": f"@transaction.atomic\n{code}"}) == []
    assert len(said(RULE, {}, {"shed/views.py": f"{code}@transaction.atomic\ndef other(): ...\n"})) == 1
    assert said(RULE, {"settings.py": "DB = {'ATOMIC_REQUESTS': True}"}, {"shed/views.py": code}) == []
    assert len(said(RULE, {"shed/views.py": f"@transaction.atomic\n{code}"}, {"shed/views.py": code})) == 1


def test_a_session_splits_its_writes_where_it_commits():
    code = "def lend(db):\n    loan = Loan()\n    db.add(loan)\n    db.STEP()\n    db.add(Line(loan_id=loan.id))\n    db.commit()"
    assert len(said(RULE, {}, {"shed/loans.py": code.replace("STEP", "commit")})) == 1
    assert said(RULE, {}, {"shed/loans.py": code.replace("STEP", "flush")}) == []


def test_helpers_that_each_commit_count():
    store = (
        "async def delete_plan(db):\n    await db.execute(delete(Plan))\n    await db.commit()\n"
        "async def create_plan(db):\n    db.add(Plan())\n    await db.commit()\n"
    )
    reset = {"shed/reset.py": "async def reset(repo):\n    await repo.delete_plan()\n    await repo.create_plan()\n"}
    assert len(said(RULE, {"shed/store.py": store}, reset)) == 1
    assert said(RULE, {"shed/store.py": store.replace("commit", "flush")}, reset) == []


UNRELATED = "await db.update(plots).set({ open: false });\nawait db.insert(audits).values(row);\n"


def after_edit(before, after, others=None):
    def module(body):
        return {"src/loans.ts": f"export async function lend() {{\n{body}}}\n"}

    return hits_of(RULE, module(before), module(after) | (others or {}))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (f"await db.transaction(async (tx) => {{\n{UNRELATED.replace('db.', 'tx.')}}});\n", UNRELATED),
        (f"await db.query('BEGIN');\n{UNRELATED}", UNRELATED),
        (
            "await prisma.$transaction([prisma.plot.update(a), prisma.bed.update(b)]);\n",
            "await prisma.plot.update(a);\nawait prisma.bed.update(b);\n",
        ),
        (f"await prisma.$transaction(async () => {{\n{PARENT}{CHILD}}});\n", PARENT + CHILD),
    ],
)
def test_a_removed_transaction_is_flagged_once(before, after):
    [hit] = after_edit(before, after)
    assert "removes the transaction" in hit.detail
    assert not after_edit(after, before)


def test_a_transaction_around_one_write_may_go():
    assert not after_edit(f"await prisma.$transaction(async () => {{\n{PARENT}}});\n", PARENT)


@pytest.mark.parametrize(("source", "count"), [("this.loans.create(form)", 1), ("await this.loans.findOneBy(form)", 0)])
def test_a_saved_entity_is_a_parent_only_if_it_is_new(source, count):
    code = f"""import {{ Repository }} from 'typeorm';
        class Desk {{
          constructor(private loans: Repository<Loan>, private lines: Repository<Line>) {{}}
          async lend(form) {{
            const loan = {source};
            await this.loans.save(loan);
            await this.lines.save({{ loan }});
          }}
        }}"""
    assert len(said(RULE, {}, {"src/desk.ts": code})) == count


@pytest.mark.parametrize(("source", "count"), [("Loan(day=day)", 1), ("Loan.objects.get(day=day)", 0)])
def test_a_saved_django_object_is_a_parent_only_if_it_is_new(source, count):
    code = f"def lend(day):\n    loan = {source}\n    loan.save()\n    Line.objects.create(loan=loan)\n"
    assert len(said(RULE, {}, {"shed/views.py": code})) == count


def test_rows_that_are_computed_again_are_a_note():
    code = f"export async function recomputeTags() {{\n{REPLACE}}}\n"
    assert [hit.note for hit in after_edit("", "", {"src/tags.ts": code})] == [True]


def test_a_default_that_may_be_lost_is_a_note():
    body = "await prisma.card.updateMany({ data: { isDefault: false } });\nawait prisma.card.create({ data });"
    assert [hit.note for hit in hits_of(RULE, {}, {"src/cards.ts": f"async function add() {{\n{body}}}"})] == [True]


def test_a_new_name_for_the_second_table_splits_nothing_anew():
    code = f"export async function lend() {{\n{PARENT}{CHILD}}}\n"
    assert said(RULE, {"src/loans.ts": code}, {"src/loans.ts": code.replace("loanLine", "loanItem")}) == []
