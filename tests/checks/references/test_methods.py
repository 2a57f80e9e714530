import pytest

from tests.checks.references.changes import flagged, hits_of

RULE = "common.dangling-reference"
KILN = """class Oven { heat() {} }
export class Kiln extends Oven { constructor(private onDone) { super(); } fire() {} cool = () => 1; }
export interface Shelf { fire(): void }
export const kiln = new Kiln();
export const glazes = { fire() {}, mix: () => 1 };
"""
IMPORT = "import { Kiln, Shelf, kiln, glazes } from './kiln';\n"
PYTHON_KILN = "class Oven:\n    def heat(self): ...\nclass Kiln(Oven):\n    def fire(self): ...\nkiln = Kiln()\n"
PYTHON_IMPORT = "from kiln import Kiln, kiln\n"


def in_typescript(code, more=None):
    return flagged(RULE, {"kiln.ts": KILN} | (more or {}), {"a.ts": IMPORT + code})


def in_python(code, more=None):
    return flagged(RULE, {"kiln.py": PYTHON_KILN} | (more or {}), {"a.py": PYTHON_IMPORT + code})


@pytest.mark.parametrize(
    ("check", "code", "owner"),
    [
        (in_typescript, "kiln.NAME();", "Kiln"),
        (in_typescript, "glazes.NAME();", "glazes"),
        (in_typescript, "class A { constructor(private readonly one: Kiln) {} run() { this.one.NAME(); } }", "Kiln"),
        (in_typescript, "class A { one = new Kiln(); run() { return () => this.one.NAME(); } }", "Kiln"),
        (in_typescript, "class A extends Kiln { run() { this.NAME(); } }", "A"),
        (in_typescript, "function run(one: Shelf | null) { one?.NAME(); }", "Shelf"),
        (in_typescript, "function run() { const one = new Kiln(); one.NAME(); }", "Kiln"),
        (in_python, "def run():\n    kiln.NAME()", "Kiln"),
        (in_python, "def run(one: Kiln | None):\n    one.NAME()", "Kiln"),
        (in_python, "def run():\n    one = Kiln()\n    one.NAME()", "Kiln"),
        (in_python, "from typing import *\nHot = Annotated[Kiln, 1]\ndef run(one: Hot):\n    one.NAME()", "Kiln"),
        (in_python, "class A(Kiln):\n    def run(self):\n        self.NAME()", "A"),
        (
            in_python,
            "class A:\n    def __init__(self, one: Kiln):\n        self.one = one\n"
            "    def run(self):\n        self.one.NAME()",
            "Kiln",
        ),
    ],
)
def test_a_method_is_held_to_its_owner(check, code, owner):
    assert check(code.replace("NAME", "fire")) == []
    assert check(code.replace("NAME", "melt")) == [f"{owner}.melt"]


@pytest.mark.parametrize(
    "code",
    [
        "kiln.heat(); kiln.cool(); kiln.onDone(); kiln.toString();",
        "function run(kiln) { kiln.melt(); }",
        "function run({ kiln }) { kiln.melt(); }",
        "function run(all) { for (const kiln of all) kiln.melt(); }",
        "(kiln as any).melt(); kiln.melt?.();",
        "if ('melt' in kiln) kiln.melt();",
        "Kiln.prototype.melt = () => 1; kiln.melt();",
        "import { Base } from 'ovens';\nclass A extends Base { run() { this.melt(); } }",
        "class A { run() { return { go() { this.melt(); } }; } }",
        "class Hot extends Kiln { melt() {} }\nfunction run(one: Kiln) { if (one instanceof Hot) one.melt(); }",
        "const all = { ...glazes, dry() {} }; all.melt();",
        "interface Any { [name: string]: () => void }\nfunction run(one: Any) { one.melt(); }",
    ],
)
def test_a_typescript_method_that_may_exist_is_quiet(code):
    assert in_typescript(code) == []


@pytest.mark.parametrize(
    "code",
    [
        "def run(kiln):\n    kiln.melt()",
        "def run(other):\n    one = Kiln()\n    one = other\n    one.melt()",
        "def run():\n    if hasattr(kiln, 'melt'):\n        kiln.melt()",
        "class A:\n    def __getattr__(self, name): ...\n    def run(self):\n        self.melt()",
        "class A:\n    def run(self):\n        self.melt()\nclass B(A):\n    def melt(self): ...",
        "class HeatMixin:\n    def run(self):\n        self.melt()",
        "class A(dict):\n    def run(self):\n        self.melt()",
    ],
)
def test_a_python_method_that_may_exist_is_quiet(code):
    assert in_python(code) == []


def test_a_renamed_method_is_reported_where_it_is_still_called():
    base = {"kiln.ts": KILN, "a.ts": IMPORT + "kiln.heat();"}
    [hit] = hits_of(RULE, base, {"kiln.ts": KILN.replace("heat", "warm")})
    assert (hit.path, hit.line, hit.detail) == ("a.ts", 2, "`Kiln` in `kiln.ts` has no method `heat`")


@pytest.mark.parametrize(
    ("owner", "use"),
    [
        ("export enum Glaze { Matt, Gloss = 2 }", "use(Glaze.NAME);"),
        ("export const Glaze = { Matt: 1 } as const;", "use(Glaze.NAME === 1);"),
        ("export const Glaze = Object.freeze({ Matt: 1 });", "use(Glaze.NAME);"),
        ("export const Glaze = { all: { Matt: () => 1 } };", "Glaze.all.NAME();"),
        ("export type Glaze = { Matt: number };", "function run(one: Glaze) { return one.NAME; }"),
        ("export function Glaze() { return { Matt: 1 }; }", "function run() { const { NAME } = Glaze(); }"),
        ("class A { Matt() {} }\nexport const Glaze = (): A => make();", "const one = Glaze();\none.NAME();"),
    ],
)
def test_a_typescript_member_is_held_to_its_owner(owner, use):
    code = "import { Glaze } from './glaze';\n" + use
    base = {"glaze.ts": owner, "a.ts": code.replace("NAME", "Matt")}
    assert flagged(RULE, {}, base) == []
    assert len(flagged(RULE, base, {"a.ts": code.replace("NAME", "Satin")})) == 1
    assert [hit.path for hit in hits_of(RULE, base, {"glaze.ts": owner.replace("Matt", "Satin")})] == ["a.ts"]


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("a.ts", "const all = { a: 1 } as Options;\nuse(all.b);"),
        ("a.ts", "const all: Record<string, number> = { a: 1 };\nuse(all.b);"),
        ("a.ts", "function load() { if (x) return saved; return { a: 1 }; }\nconst { b } = load();"),
        ("a.ts", "function load() { return { a: 1 }; }\nfunction run(load) { const { b } = load(); }"),
        ("a.ts", "const all = { a: { b: 1 } };\ntype B = typeof all.a.b;"),
        ("a.ts", "class A { log = new Log(A.name); }"),
        ("a.ts", "type A = { a: 1 };\ntype B = A & { b: 1 };\nconst run = (one: A) => isB(one) && one.b;"),
        ("a.js", "const all = { a: 1 };\nall[key] = 2;\nshow(all.b, 1);"),
        ("a.js", "const all = { a: 1 };\nuse(all.b || 2);"),
        ("a.js", "const all = { a: 1 };\nall.b = 2;\nshow(all.b, 1);"),
        ("a.py", "class Maker:\n    def __call__(self): ...\nmake = Maker()\ndef run():\n    a = make()\n    a.b"),
    ],
)
def test_a_member_that_may_exist_is_quiet(path, code):
    assert flagged(RULE, {}, {path: code}) == []


@pytest.mark.parametrize(
    ("body", "use", "expected"),
    [
        ("(str, Enum):\n    MATT = 'm'", "Glaze.MATT, Glaze.SATIN, one.value, one.upper()", ["Glaze.SATIN"]),
        ("(BaseModel):\n    tone: int", "one.tone, one.shade, one.model_dump()", ["Glaze.shade"]),
        ("(BaseModel):\n    model_config = dict(extra='allow')", "one.shade", []),
    ],
)
def test_a_python_enum_or_model_has_only_its_members(body, use, expected):
    code = f"from enum import Enum\nfrom pydantic import BaseModel\nclass Glaze{body}\n"
    assert flagged(RULE, {}, {"a.py": f"{code}def run(one: Glaze):\n    return {use}"}) == expected


@pytest.mark.parametrize("use", ["USUAL = Glaze.SATIN", "class Pot:\n    glaze = Glaze.SATIN"])
def test_a_python_member_is_also_read_outside_functions(use):
    code = "from enum import Enum as Choice\nclass Glaze(Choice):\n    MATT = 1\n"
    assert flagged(RULE, {}, {"a.py": code + use}) == ["Glaze.SATIN"]


@pytest.mark.parametrize(
    ("handling", "expected"),
    [
        ("if (error instanceof Cracked) { show(error.piece.id); }", ["Cracked.piece"]),
        ("if (error instanceof Cracked) { show(error.pot, error.message, error.stack); }", []),
        ("if (error instanceof Cracked) { retry(); } else { show(error.piece); }", []),
        ("if (error instanceof Cracked) { if (pots.hasPiece(error)) show(error.piece.id); }", []),
        ("if (error instanceof Cracked) { all.map((error) => error.piece.id); }", []),
    ],
)
def test_a_caught_error_is_held_to_the_class_that_it_is_tested_for(handling, expected):
    errors = {"errors.ts": "export class Cracked extends Error { pot = 1; }"}
    code = f"import {{ Cracked }} from './errors';\nfunction run() {{ try {{ go(); }} catch (error) {{ {handling} }} }}"
    assert in_typescript(code, errors) == expected
