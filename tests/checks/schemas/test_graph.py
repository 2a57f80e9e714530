import json

import pytest

from tests.checks.references.changes import hits_of
from tests.checks.schemas.projects import DJANGO, django_migration, revision, said

RULE = "backend.migration-graph"
CHAIN = {"alembic/versions/a.py": revision("a", None), "alembic/versions/b.py": revision("b", "a")}
FORK = {"alembic/versions/c.py": revision("c", "a")}
FIRST = [("garden", "0001_initial")]
TWO_APPS = DJANGO | {
    "garden/migrations/0002_soil.py": django_migration(FIRST),
    "shed/migrations/0001_initial.py": django_migration([("garden", "0002_soil"), ("auth", "0012_names")]),
}


@pytest.mark.parametrize(
    ("base", "files", "expected"),
    [
        (CHAIN, {"alembic/versions/c.py": revision("c", "b")}, None),
        (CHAIN, FORK, "there are 2 heads, b and c"),
        (CHAIN, FORK | {"alembic/versions/d.py": revision("d", ("b", "c"))}, None),
        (CHAIN | FORK, {"alembic/versions/d.py": revision("d", "c")}, None),
        (CHAIN, {"alembic/versions/c.py": revision("c", None) + "branch_labels = ('shed',)\n"}, None),
        (CHAIN, {"alembic/versions/c.py": revision("c", "x")}, "c follows the revision x, which does not exist"),
        (CHAIN, {"alembic/versions/c.py": revision("b", "a")}, "b.py and c.py have the same revision"),
        (CHAIN, {"alembic/versions/a.py": None}, "b follows the revision a"),
        (CHAIN, {"alembic/versions/b.py": None}, None),
        (CHAIN | {"alembic/versions/x.py": "def ("}, {"alembic/versions/c.py": revision("c", "x")}, None),
        (TWO_APPS, {"garden/migrations/0002_tags.py": django_migration(FIRST)}, "0002_soil and 0002_tags"),
        (TWO_APPS, {"garden/migrations/0002_soil.py": None}, "depends on garden.0002_soil"),
        (
            TWO_APPS,
            {
                "garden/migrations/0002_soil.py": None,
                "garden/migrations/0002_all.py": django_migration(FIRST, more="replaces = [('garden', '0002_soil')]"),
            },
            None,
        ),
        ({"db/migration/V1_1__a.sql": ""}, {"db/migration/V1_2__b.sql": "-- b"}, None),
        ({"db/migration/V2__a.sql": ""}, {"db/migration/V2__b.sql": "-- b"}, "the same number, 2"),
        ({"migrations/3_a.up.sql": ""}, {"migrations/3_a.down.sql": "-- a"}, None),
        ({"migrations/3_a.sql": ""}, {"migrations/3_rollback-a.sql": "-- a"}, None),
        ({"migrations/20240105_a.sql": ""}, {"migrations/20240105_b.sql": "-- b"}, None),
        ({"supabase/migrations/20240105_a.sql": ""}, {"supabase/migrations/20240105_b.sql": "-- b"}, "20240105"),
    ],
)
def test_a_new_fault_in_the_order_is_one_hit(base, files, expected):
    details = said(RULE, base, files)
    assert len(details) == (1 if expected else 0)
    assert all(expected in detail for detail in details)


def test_a_second_head_is_shown_in_the_new_migration():
    [hit] = hits_of(RULE, CHAIN, {"alembic/versions/aa.py": revision("aa", "a")})
    assert (hit.path, hit.line, hit.certain) == ("alembic/versions/aa.py", 2, True)


def journal(*entries):
    listed = [{"idx": index, "when": time, "tag": tag} for index, time, tag in entries]
    return {"drizzle/meta/_journal.json": json.dumps({"entries": listed}, indent=2)}


START = (0, 100, "0000_start")
SOIL = {"drizzle/0001_soil.sql": "-- soil"}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (SOIL | journal(START, (1, 200, "0001_soil")), None),
        (SOIL, "0001_soil.sql is not in drizzle/meta/_journal.json"),
        (journal(START, (1, 200, "0001_soil")), "lists 0001_soil, and that file does not exist"),
        (SOIL | journal(START, (0, 200, "0001_soil")), "the same index"),
        (SOIL | journal(START, (1, 50, "0001_soil")), "dated no later than 0000_start"),
        (SOIL | {"drizzle/meta/_journal.json": "[1"}, None),
    ],
)
def test_drizzle_goes_by_its_journal(files, expected):
    details = said(RULE, journal(START) | {"drizzle/0000_start.sql": "-- start"}, files)
    assert len(details) == (1 if expected else 0)
    assert all(expected in detail for detail in details)


def test_a_lone_revision_shows_no_history_unless_alembic_is_set_up():
    assert said(RULE, {"README.md": "# Garden"}, FORK) == []
    assert len(said(RULE, {"alembic.ini": "[alembic]"}, FORK)) == 1


def test_files_of_one_day_are_a_note_where_the_project_already_has_such():
    def on_day(day, *names):
        return {f"supabase/migrations/202401{day}_{name}.sql": f"-- {name}" for name in names}

    assert [hit.note for hit in hits_of(RULE, on_day("05", "a"), on_day("06", "c", "d"))] == [False]
    assert [hit.note for hit in hits_of(RULE, on_day("05", "a", "b"), on_day("06", "c", "d"))] == [True]


@pytest.mark.parametrize(("earlier", "is_note"), [(["rules"], False), (["rules", "grants"], True)])
def test_a_file_outside_the_journal_is_a_note_where_several_were_before(earlier, is_note):
    base = journal(START) | {f"drizzle/0000_{name}.sql": f"-- {name}" for name in ["start", *earlier]}
    assert [hit.note for hit in hits_of(RULE, base, SOIL)] == [is_note]


def test_a_journal_finds_its_files_in_a_folder_of_any_name():
    files = journal(START) | {"drizzle/0000_start.sql": "-- start"}
    assert said(RULE, {}, {f"local-{path}": text for path, text in files.items()}) == []


@pytest.mark.parametrize(("folder", "count"), [("./drizzle/", 0), ("other", 1)])
def test_wrangler_runs_its_folder_without_the_journal(folder, count):
    base = journal(START) | {"drizzle/0000_start.sql": "-- start", "wrangler.toml": f'migrations_dir = "{folder}"'}
    assert len(said(RULE, base, SOIL)) == count


@pytest.mark.parametrize(
    ("folder", "earlier", "is_note"), [("db", "02", False), ("db", "01", True), ("supabase", "01", False)]
)
def test_a_repeated_number_is_a_note_where_nothing_has_refused_one_before(folder, earlier, is_note):
    base = {f"{folder}/migrations/{name}.sql": f"-- {name}" for name in ("01_a", f"{earlier}_b", "03_c")}
    assert [hit.note for hit in hits_of(RULE, base, {f"{folder}/migrations/03_d.sql": "-- d"})] == [is_note]
