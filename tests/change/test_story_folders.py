import pytest

from leadtech_bmad_mcp.change.kinds import Classifier


@pytest.mark.parametrize(
    ("path", "kind"),
    [
        ("docs/modules/billing/stories/2-1-fees.md", "artefact"),
        ("docs/modules/billing/overview.md", "docs"),
        ("docs/site/stories/Button.tsx", "source"),
        ("content/blog/stories/launch.md", "docs"),
    ],
)
def test_a_module_may_have_its_own_folder_of_stories(path, kind):
    assert Classifier().kind(path) == kind
