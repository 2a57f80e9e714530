import pytest

from tests.checks.reach_cases import said

NEST = "import { Global, Injectable, Module } from '@nestjs/common';\n"
FEES = NEST + "@Injectable()\nexport class Fees {}\n"
OFFERED = "providers: [Fees], exports: [Fees]"


def cart(parameter="private readonly fees: Fees"):
    return f"{NEST}import {{ Fees }} from './fees';\n@Injectable()\nexport class Cart {{ constructor({parameter}) {{}} }}\n"


def module(name, lists, opening=""):
    imports = "import { Fees } from './fees';\nimport { Cart } from './cart';\n"
    return f"{NEST}{imports}{opening}@Module({{ {lists} }})\nexport class {name} {{}}\n"


def project(own, theirs, opening=""):
    return {
        "src/fees.ts": FEES,
        "src/cart.ts": cart(""),
        "src/cart.module.ts": module("CartModule", own),
        "src/fees.module.ts": module("FeesModule", theirs, opening),
    }


def unresolved(base, files):
    return [found for found in said("common.unwired-code", base, files) if "injects" in found]


@pytest.mark.parametrize(
    ("own", "theirs", "reason"),
    [
        ("providers: [Cart]", "", "which no module lists in its `providers`"),
        ("providers: [Cart]", OFFERED, "and `CartModule` does not import `FeesModule`"),
        ("controllers: [Cart], imports: [FeesModule]", "providers: [Fees]", "which `FeesModule` does not export"),
    ],
)
def test_a_provider_that_is_out_of_reach_is_flagged_with_the_reason(own, theirs, reason):
    found = unresolved(project(own, theirs), {"src/cart.ts": cart()})
    assert found == [f"flag src/cart.ts: `Cart` injects `Fees`, {reason}"]


@pytest.mark.parametrize(
    "base",
    [
        project("providers: [Cart, Fees]", ""),
        project("providers: [Cart, { provide: Fees, useValue: 1 }]", ""),
        project("providers: [Cart], imports: [forwardRef(() => FeesModule)]", OFFERED),
        project("providers: [Cart]", OFFERED, "@Global()\n"),
        project("providers: [Cart, ...others]", ""),
        project("providers: [Cart], imports: [CoreModule]", OFFERED)
        | {"src/core.module.ts": module("CoreModule", "imports: [FeesModule], exports: [FeesModule]")},
        project("providers: [{ provide: Cart, useFactory: make }]", ""),
    ],
)
def test_a_provider_that_the_module_has_or_may_have_passes(base):
    assert unresolved(base, {"src/cart.ts": cart()}) == []


@pytest.mark.parametrize("parameter", ["@Optional() fees: Fees", "@Inject(FEES) fees: Fees"])
def test_a_parameter_with_a_decorator_passes(parameter):
    assert unresolved(project("providers: [Cart]", ""), {"src/cart.ts": cart(parameter)}) == []


def test_an_import_that_a_module_loses_counts():
    base = project("providers: [Cart], imports: [FeesModule]", OFFERED) | {"src/cart.ts": cart()}
    assert len(unresolved(base, {"src/cart.module.ts": module("CartModule", "providers: [Cart]")})) == 1


def test_a_provider_that_many_classes_miss_is_one_flag():
    base = project("providers: [Cart]", OFFERED)
    more = {
        path.replace("cart", "till"): text.replace("cart", "till").replace("Cart", "Till")
        for path, text in base.items()
    }
    files = {"src/cart.ts": cart(), "src/till.ts": cart().replace("Cart", "Till")}
    [found] = unresolved(more | base, files)
    assert found.endswith("(also in `till.ts`)")


@pytest.mark.parametrize(
    "body", ["@UseGuards(Gate)\nexport class Cart {}", "export class Cart { @UseGuards(Gate) list() {} }"]
)
@pytest.mark.parametrize(("imports", "count"), [("", 1), ("FeesModule", 0)])
def test_a_guard_takes_its_providers_from_the_module_of_the_controller(body, imports, count):
    base = project(f"controllers: [Cart], imports: [{imports}]", "providers: [Fees, Gate], exports: [Fees]")
    base["src/gate.ts"] = cart().replace("Cart", "Gate")
    found = unresolved(base, {"src/cart.ts": f"{NEST}import {{ Gate }} from './gate';\n{body}\n"})
    finding = "flag src/cart.ts: `Gate` on `Cart` injects `Fees`, and `CartModule` does not import `FeesModule`"
    assert found == [finding] * count
