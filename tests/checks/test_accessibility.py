import pytest

from leadtech_bmad_mcp.gates.patch import validate_patch
from leadtech_bmad_mcp.gates.selection import Selection
from leadtech_bmad_mcp.project.project import Project

# Each is a rule, a control as every screen has it, a new fault, and a control that is done well.
HABITS = [
    ("ux.unnamed-button", "<button>Pay</button>", "<button><XIcon /></button>", '<button aria-label="Pay" />'),
    ("ux.unlabelled-field", "<input name='a' />", "<select value={day} />", '<label htmlFor="a">Day</label>'),
    ("ux.click-without-keyboard", "<p onClick={pay} />", "<li onClick={open} />", "<p onKeyDown={pay} />"),
]


@pytest.mark.parametrize(("rule", "usual", "fault", "done_well"), HABITS)
@pytest.mark.parametrize(
    ("screens", "is_practised", "is_red"), [(2, False, True), (20, True, True), (20, False, False)]
)
def test_what_no_screen_of_a_grown_project_does_is_a_note(
    repo, rule, usual, fault, done_well, screens, is_practised, is_red
):
    files = {f"src/Screen{number}.tsx": f"export const view{number} = {usual};\n" for number in range(screens)}
    if is_practised:
        files["src/Till.tsx"] = f"export const till = {done_well};\n"
    repo.commit(files)
    repo.write({"src/Menu.tsx": f"export const menu = {fault};\n"})
    report = validate_patch(Project(repo.root), Selection())
    assert any(finding.rule == rule for finding in report.red_flags) is is_red
    assert any(finding.rule == rule for finding in report.notes) is not is_red


@pytest.mark.parametrize(
    ("styles", "is_red"),
    [
        ("*:focus-visible {\n  box-shadow: 0 0 0 2px navy;\n}\n", False),
        ("@layer base {\n  :focus-visible { @apply outline-none ring-2; }\n}\n", False),
        (".card:focus-visible { box-shadow: 0 0 0 2px navy; }\n", True),
        (":focus { box-shadow: none; }\n", True),
    ],
)
def test_a_removed_outline_is_a_note_where_every_focused_control_has_a_ring(repo, styles, is_red):
    repo.commit({"src/base.css": styles})
    repo.write({"src/Save.tsx": 'export const save = <button className="outline-none">Save</button>;\n'})
    report = validate_patch(Project(repo.root), Selection())
    assert any(finding.rule == "ux.focus-hidden" for finding in report.red_flags) is is_red
    assert any(finding.rule == "ux.focus-hidden" for finding in report.notes) is not is_red


@pytest.mark.parametrize(("words", "is_red"), [("", False), ("    words: {control_names: [spokenName]}\n", True)])
def test_a_teams_rule_gives_a_condition_its_own_words_or_takes_the_built_in_ones(repo, words, is_red):
    rule = (
        "domain: ux\nred_flags:\n  - id: team.icon\n    title: An icon\n    why: It is mute.\n    fix: Name it.\n"
        "    applies_when: [named-controls]\n    match: {regex: XIcon}\n    examples: {bad: [XIcon], good: [Pay]}\n"
    )
    files = {f"src/Screen{number}.tsx": 'export const view = <button spokenName="Pay" />;\n' for number in range(20)}
    repo.commit(files | {".leadtech/rules/team.yaml": rule + words})
    repo.write({"src/Menu.tsx": "export const menu = <XIcon />;\n"})
    report = validate_patch(Project(repo.root), Selection())
    assert any(finding.rule == "team.icon" for finding in report.red_flags) is is_red
    assert any(finding.rule == "team.icon" for finding in report.notes) is not is_red
