import pytest

from leadtech_bmad_mcp.project.stack import named_in, project_stack


def test_a_monorepo_has_the_stack_of_all_its_packages(repo):
    repo.write(
        {
            "package.json": '{"description": "express shop", "devDependencies": {"@playwright/test": "1"}}',
            "apps/web/package.json": '{"dependencies": {"next": "15", "next-auth": "5"}}',
            "services/billing/api/pyproject.toml": 'dependencies = ["FastAPI[all]>=1", "stripe"]  # "django" later\n',
            "services/billing/api/Dockerfile": "",
            "node_modules/vue/package.json": '{"dependencies": {"vue": "3"}}',
        }
    )
    expected = {"javascript", "playwright", "nextjs", "react", "python", "fastapi", "stripe", "docker"}
    assert project_stack(repo.root) == expected


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_requirements_are_read_however_they_were_saved(repo, encoding):
    repo.write({"requirements.txt": "Django==5.1\r\npytest\r\n".encode(encoding)})
    assert project_stack(repo.root) == {"python", "django", "pytest"}


def test_an_edited_manifest_shows_at_once_even_if_it_is_broken(repo):
    repo.write({"package.json": "{}"})
    assert project_stack(repo.root) == {"javascript"}
    repo.write({"package.json": '{"dependencies": {"drizzle-orm": "1",'})
    assert project_stack(repo.root) == {"javascript", "drizzle"}


def test_the_stack_is_unknown_until_a_manifest_tells_the_language(repo):
    repo.write({"Dockerfile": ""})
    assert project_stack(repo.root) == frozenset()
    repo.write({"go.mod": "module shop\n"})
    assert project_stack(repo.root) == {"go", "docker"}


def test_ordinary_words_are_not_technologies():
    assert named_in("Next, react to the express order. Vue d'ensemble: go to the expo.") == frozenset()
    assert named_in("A Next.js page, `schema.prisma`, App.vue and NestJS") == {"nextjs", "prisma", "vue", "nestjs"}
