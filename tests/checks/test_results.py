"""`common.ignored-error`: which unread results are red flags, which are notes, and which are fine."""

import pytest

from tests.gate import gate, places

RULE = "common.ignored-error"
WRITE = 'supabase.from("orders").update({ paid: true }).eq("id", id)'
READ = 'const { data } = await supabase.from("orders").select("*");'
SAVE = "export async function saveOrder(order) {\n  return { error: await store(order) };\n}\n"


def in_function(body):
    return f"export async function run(id) {{\n  {body}\n}}\n"


def outcome(repo, files):
    repo.write(files)
    report = gate(repo)
    if places(report, RULE):
        return "flag"
    return "note" if any(note.rule == RULE for note in report.notes) else "fine"


def messages(repo):
    return [finding.message for finding in gate(repo).red_flags if finding.rule == RULE]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (f"await {WRITE};", "flag"),
        (f"const {{ error }} = await {WRITE};", "flag"),
        (f"const reply = await {WRITE}; show(reply.data);", "flag"),
        (f"const {{ error: failure }} = await {WRITE}; if (failure) throw failure;", "fine"),
        (f"const {{ data, ...rest }} = await {WRITE}; show(data, rest);", "fine"),
        (f"const reply = await {WRITE}; check(reply);", "fine"),
        (f"const {{ error }} = await {WRITE}; return {{ error }};", "fine"),
        (f"try {{ await send(); }} catch {{ await {WRITE}; }}", "note"),
        (f"try {{ await {WRITE}; }} catch (error) {{ log(error); }}", "flag"),
        (f"try {{ await {WRITE}; }} catch (error) {{ /* Tomorrow will do. */ log(error); }}", "note"),
        (f"try {{ await {WRITE}; }} catch (error) {{ /* Say so. */ setProblem(error); }}", "flag"),
        (f"{READ} return (data ?? []).map(toOrder);", "flag"),
        (f"{READ} return Response.json({{ orders: data }});", "flag"),
        (f"{READ} if (!data) return null; return toOrders(data);", "note"),
        ('await supabase.rpc("settle", { id });', "flag"),
        (f"const {{ data }} = await {WRITE}.select(); if (!data) throw new Error();", "note"),
        (f"{READ} return data?.length > 0;", "note"),
        ('spawnSync("git", ["push"]);', "flag"),
        ('const pushed = spawnSync("git", ["push"]); if (pushed.status) fail();', "fine"),
        ("const parsed = schema.safeParse(id); return parsed.data;", "flag"),
        ("const parsed = schema.safeParse(id); return parsed.success;", "fine"),
        ('await knex.from("orders").update({ paid: true });', "fine"),
    ],
)
def test_a_result_of_a_javascript_library(repo, body, expected):
    assert outcome(repo, {"src/orders.ts": in_function(body)}) == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("done = subprocess.run(command)\n    return done.stdout", "flag"),
        ("done = subprocess.run(command)\n    return done.returncode", "fine"),
        ("subprocess.run(command, check=False)", "fine"),
        ("code = subprocess.call(command)\n    if code:\n        fail()", "fine"),
        ("requests.post(url, json=order, timeout=5)", "flag"),
        ("requests.post(url, json=order, timeout=5).raise_for_status()", "fine"),
        ("async with httpx.AsyncClient() as client:\n        await client.post(url, json=order)", "flag"),
    ],
)
def test_a_result_of_a_python_library(repo, body, expected):
    assert outcome(repo, {"shop/jobs.py": f"async def run(command):\n    {body}\n"}) == expected


def test_one_function_gets_one_flag_that_names_the_table(repo):
    repo.write({"src/orders.ts": in_function(f"await {WRITE};\n  await {WRITE.replace('orders', 'carts')};")})
    [message] = messages(repo)
    assert "from('orders').update()" in message


def test_deleting_the_test_of_the_error_brings_the_flag(repo):
    taken = f"const {{ error }} = await {WRITE};"
    repo.commit({"src/orders.ts": in_function(f"{taken}\n  count();\n  if (error) throw error;")})
    assert outcome(repo, {"src/orders.ts": in_function(f"{taken}\n  count();")}) == "flag"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("await saveOrder(id); return { success: true };", "flag"),
        ("await saveOrder(id);", "note"),
        ("const { data } = await saveOrder(id); show(data);", "note"),
        ("const { error } = await saveOrder(id); show(error);", "fine"),
        ("return saveOrder(id);", "fine"),
        ("saveOrder(id).then(show);", "fine"),
        ("if (saveOrder(id)) show();", "flag"),
    ],
)
def test_a_function_of_the_project_behind_a_barrel(repo, body, expected):
    repo.commit({"src/store/orders.ts": SAVE, "src/store/index.ts": 'export * from "./orders";\n'})
    assert outcome(repo, {"src/pay.ts": 'import { saveOrder } from "./store";\n' + in_function(body)}) == expected


@pytest.mark.parametrize(("path", "expected"), [("src/Shelf.tsx", "flag"), ("src/nightly.ts", "note")])
def test_a_function_of_the_project_matters_where_a_user_waits(repo, path, expected):
    repo.commit({"src/orders.ts": SAVE.replace("saveOrder", "rankOrder")})
    assert (
        outcome(repo, {path: 'import { rankOrder } from "./orders";\n' + in_function("await rankOrder(id);")})
        == expected
    )


def test_a_read_in_a_screen_is_a_note(repo):
    assert outcome(repo, {"src/Shelf.tsx": in_function(f"{READ} return data ?? [];")}) == "note"


def test_a_method_of_an_injected_service(repo):
    repo.commit({"src/mail.ts": "export class Mail {\n  async greet() { return { success: false }; }\n}\n"})
    signup = (
        'import { Mail } from "./mail";\nexport class Signup {\n  constructor(private readonly mail: Mail) {}\n'
        "  async join() {\n    await this.mail.greet();\n    return { success: true };\n  }\n}\n"
    )
    repo.write({"src/signup.ts": signup})
    [message] = messages(repo)
    assert "`greet` (`src/mail.ts:2`)" in message


def test_making_a_function_async_flags_the_callers_that_do_not_wait(repo):
    caller = 'import { reserve } from "./stock";\n'
    repo.commit(
        {
            "src/stock.ts": "export function reserve(id) {\n  hold(id);\n}\n",
            "src/cart.ts": caller + in_function("reserve(id);"),
            "src/order.ts": caller + in_function("await reserve(id);"),
            "src/hint.ts": caller + in_function("void reserve(id);"),
        }
    )
    repo.write({"src/stock.ts": "export async function reserve(id) {\n  await hold(id);\n}\n"})
    assert places(gate(repo), RULE) == [("src/cart.ts", 3)]


def test_a_coroutine_that_is_dropped_never_runs(repo):
    repo.commit({"shop/__init__.py": "", "shop/stock.py": "async def reserve(item):\n    await hold(item)\n"})
    repo.write({"shop/cart.py": "from shop.stock import reserve\n\n\nasync def add(item):\n    reserve(item)\n"})
    assert places(gate(repo), RULE) == [("shop/cart.py", 5)]


def test_the_error_of_a_hook_is_its_state(repo):
    repo.commit({"src/cart.ts": "export function useCart() {\n  return { add, error };\n}\n"})
    assert outcome(repo, {"src/pay.ts": 'import { useCart } from "./cart";\n' + in_function("useCart();")}) == "fine"


@pytest.mark.parametrize(
    "module",
    [
        "export const orders = {\n  async save(order) { return { error: order }; },\n};\n",
        "export const orders = {\n  save: (order) => supabase.from('orders').insert(order),\n};\n",
        "async function save(order) { return { error: order }; }\nexport const orders = { save };\n",
        "class Base { async save() { return { ok: false }; } }\nclass Orders extends Base {}\n"
        "export const orders = new Orders();\n",
        "export async function save(order) {\n  const reply = await fetch(url, order);\n  return reply;\n}\n"
        "export const orders = { save };\n",
    ],
)
def test_a_method_of_an_object_or_an_instance(repo, module):
    repo.commit({"src/orders.ts": module})
    caller = 'import { orders } from "./orders";\n' + in_function("await orders.save(id);")
    assert outcome(repo, {"src/Pay.tsx": caller}) == "flag"


def test_a_wrapper_that_tests_the_status_leaves_nothing_to_read(repo):
    body = "const reply = await fetch(id);\n  if (!reply.ok) throw new Error();\n  return reply;"
    repo.commit({"src/http.ts": in_function(body).replace("run", "send")})
    assert outcome(repo, {"src/pay.ts": 'import { send } from "./http";\n' + in_function("await send(id);")}) == "fine"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("requireOwner(id); open(id);", "flag"),
        ("void requireOwner(id);", "fine"),
        ("warmUp(id); open(id);", "fine"),
        ("saveQuietly(id); open(id);", "fine"),
        ("const page = warmUp(id);\n  if (!page) return;\n  show(page);", "flag"),
        ("const page = warmUp(id);\n  show(await page);", "fine"),
    ],
)
def test_a_promise_that_nothing_awaits(repo, body, expected):
    work = (
        "export async function requireOwner(id) { if (!(await owns(id))) throw new Error(); }\n"
        "export async function warmUp(id) { return await load(id); }\n"
        "export async function saveQuietly(id) { try { await put(id); } catch (error) { report(error); } }\n"
    )
    repo.commit({"src/work.ts": work})
    imports = 'import { requireOwner, saveQuietly, warmUp } from "./work";\n'
    assert outcome(repo, {"src/page.ts": imports + in_function(body)}) == expected


def test_a_coroutine_of_a_parameter_with_a_declared_class(repo):
    stock = "class Empty(Exception):\n    pass\n\n\nclass Stock:\n    async def reserve(self):\n        await hold()\n"
    repo.commit({"shop/__init__.py": "", "shop/stock.py": stock})
    repo.write(
        {"shop/cart.py": "from shop.stock import Stock\n\n\nasync def add(stock: Stock):\n    stock.reserve()\n"}
    )
    assert places(gate(repo), RULE) == [("shop/cart.py", 5)]
