import inspect
import pkgutil

import pytest

from leadtech_bmad_mcp.checks.table import CHECKS
from leadtech_bmad_mcp.project.errors import LeadtechError
from leadtech_bmad_mcp.rulebook.named_check import NamedCheck
from leadtech_bmad_mcp.rulebook.words import Words


@pytest.mark.parametrize("name", CHECKS)
def test_each_entry_names_a_function_that_takes_what_its_kind_gives(name):
    check = CHECKS[name]
    arguments = ["subject"]
    if check.kind == "compare":
        arguments.append("after")
    if check.lists:
        arguments.append("words")

    function = pkgutil.resolve_name(check.function)

    assert len(inspect.signature(function).parameters) == len(arguments)


@pytest.mark.parametrize("function", ["plan:untested", "plans:untestd", "plans untested"])
def test_a_misspelt_function_is_a_clear_error(function):
    with pytest.raises(LeadtechError, match=rf"checks/table\.py names `.*{function}`"):
        NamedCheck("plan", f"leadtech_bmad_mcp.checks.{function}").run(None)


def test_a_misspelt_word_list_is_a_clear_error():
    with pytest.raises(LeadtechError, match="the list `hedgs`"):
        Words({"hedges": ["maybe"]}).regex("hedgs")
