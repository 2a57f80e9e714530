import sys

import pytest

from tests.checks.references.changes import flagged

pytestmark = pytest.mark.skipif(sys.version_info < (3, 12), reason="Python 3.12 brought the `type` statement.")


def test_a_type_statement_defines_its_name_and_runs_nothing():
    code = (
        "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    from shop import Order, Cart\n"
        "type Orders = list[Order]\ndef load[T: Order](one: T):\n    return Orders, Cart()\n"
    )
    [hit] = flagged("common.dangling-reference", {}, {"a.py": code})
    assert hit == "Cart"
