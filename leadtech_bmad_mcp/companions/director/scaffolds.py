"""One failing test for each criterion of a spec, in the project's framework."""

import json

from msgspec import Struct

from leadtech_bmad_mcp.companions.director.command import Framework, command_for
from leadtech_bmad_mcp.companions.director.spec import Requirement, Spec
from leadtech_bmad_mcp.companions.names import slug
from leadtech_bmad_mcp.companions.results import Record
from leadtech_bmad_mcp.project.errors import LeadtechError
from leadtech_bmad_mcp.project.project import Project
from leadtech_bmad_mcp.project.sizing import ROOM, leading_items
from leadtech_bmad_mcp.project.text import printable, shorten

UNWRITTEN = "is not tested yet"


class _Template(Struct, frozen=True):
    path: str
    header: str
    test: str
    """A criterion's text appears only as a string literal."""


_NODE_TEST = "\ntest({title}, () => {{\n  throw new Error({failure});\n}});\n"
_TEMPLATES: dict[Framework, _Template] = {
    "pytest": _Template(
        "tests/test_{snake}.py",
        "# From {spec}\n\nimport pytest\n",
        "\n\ndef test_{function}():\n    {title}\n    pytest.fail({failure})\n",
    ),
    "vitest": _Template("tests/{name}.test.{script}", '// From {spec}\nimport {{ test }} from "vitest";\n', _NODE_TEST),
    "jest": _Template("tests/{name}.test.{script}", "// From {spec}\n", _NODE_TEST),
}


class Scaffolds(Record):
    spec_path: str
    framework: Framework
    path: str
    """Where the file could go. Nothing is written."""
    exists: bool
    content: str
    criteria: list[str]
    next_offset: int | None
    """Set where more criteria follow: call again with it as `offset`, and append that content."""


def scaffolds_for(project: Project, spec: Spec, framework: Framework | None, offset: int) -> Scaffolds:
    try:
        framework = framework or command_for(project).framework
    except LeadtechError as error:
        raise LeadtechError(f"{error} Or pass `framework`.") from error
    if framework is None:
        raise LeadtechError("The project's test framework is not known. Pass `framework`.")
    if not spec.criteria:
        raise LeadtechError(f"{spec.path} has no acceptance criteria. validate_spec says what it lacks.")
    template, name = _TEMPLATES[framework], slug(spec.name) or "spec"
    script = "ts" if (project.root / "tsconfig.json").exists() else "js"
    path = template.path.format(name=name, snake=name.replace("-", "_"), script=script)
    tests = leading_items([_test(template, criterion) for criterion in spec.criteria[offset:]], ROOM - 2500)
    end = offset + len(tests)
    return Scaffolds(
        spec_path=spec.path,
        framework=framework,
        path=path,
        exists=(project.root / path).exists(),
        content=("" if offset else template.header.format(spec=printable(spec.path))) + "".join(tests),
        criteria=[criterion.id for criterion in spec.criteria[offset:end]],
        next_offset=end if end < len(spec.criteria) else None,
    )


def _test(template: _Template, criterion: Requirement) -> str:
    text = printable(shorten(criterion.text, 400))
    return template.test.format(
        function=slug(f"{criterion.id} {text}").replace("-", "_"),
        title=json.dumps(f"{criterion.id}: {text}", ensure_ascii=False),
        failure=json.dumps(f"{criterion.id} {UNWRITTEN}"),
    )
