from leadtech_bmad_mcp.codebase.commands import read_needs
from leadtech_bmad_mcp.codebase.file_text import FileText


def test_many_options_are_read_without_backtracking():
    options = "".join(f"--option{number} " for number in range(60))
    workflow = f"- run: node {options}$SCRIPT\n- run: node {options}check.js\n"
    assert [needed.name for needed in read_needs(FileText(workflow, "yaml"))] == ["check.js"]


def test_a_path_that_the_commands_write_is_not_needed():
    steps = ["mkdir out/js/", "cp x tools/made.js", "node app/out/js/a.js", "node made.js", "node layout/js/a.js"]
    workflow = "".join(f"- run: {step}\n" for step in steps)
    assert [needed.name for needed in read_needs(FileText(workflow, "yaml"))] == ["layout/js/a.js"]
