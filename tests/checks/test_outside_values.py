import pytest

from leadtech_bmad_mcp.gates.patch import validate_patch
from leadtech_bmad_mcp.gates.selection import Selection
from leadtech_bmad_mcp.project.project import Project

RULES = ("frontend.open-redirect", "backend.open-redirect", "backend.request-chosen-target")


def flags(repo, path, code):
    repo.write({path: code + "\n"})
    return [flag for flag in validate_patch(Project(repo.root), Selection()).red_flags if flag.rule in RULES]


@pytest.mark.parametrize(
    "path, code",
    [
        ("src/a.ts", "res.redirect(req.query.next);"),
        ("src/a.ts", "redirect(searchParams.callbackUrl);"),
        ("src/a.ts", 'redirect(searchParams.get("next"));'),
        ("src/a.ts", 'NextResponse.redirect(searchParams.get("next"));'),
        ("src/a.ts", "res.sendFile(path.join(UPLOADS, req.query.name));"),
        ("src/a.ts", "await fetch(req.body.url);"),
        ("shop/views.py", "redirect(request.GET.get('next'))"),
        ("shop/views.py", "open(request.GET['name'])"),
    ],
)
def test_a_value_that_is_passed_on_at_once_is_one_finding(repo, path, code):
    assert len(flags(repo, path, code)) == 1


def test_the_finding_is_at_the_redirect_and_names_where_the_value_came_from(repo):
    code = 'const asked = searchParams.get("next");\nconst to = asked.trim();\nResponse.redirect(origin + to);'
    [flag] = flags(repo, "src/done.ts", code)
    assert flag.line == 3
    assert '`searchParams.get("next")`' in flag.message


def test_variables_that_are_made_of_each_other_end_the_search(repo):
    code = 'const next = params.get("next");\nvar a = b || b, b = a || a;\nrouter.push(a);'
    assert flags(repo, "src/done.ts", code) == []


def test_a_parameter_is_not_the_variable_of_the_same_name_in_another_function(repo):
    code = """export function register(app) {
      app.get("/a", (req, res) => { const next = req.query.next; res.json({ next }); });
      function leave(res, next) { res.redirect(next); }
    }"""
    assert flags(repo, "src/routes.ts", code) == []


def test_two_handlers_of_one_function_each_have_their_own_variables(repo):
    code = """export function register(app) {
      app.get("/a", (req, res) => { const to = "/home"; res.redirect(to); });
      app.get("/b", (req, res) => { const to = req.query.next; res.redirect(to); });
    }"""
    assert [flag.line for flag in flags(repo, "src/routes.ts", code)] == [3]
