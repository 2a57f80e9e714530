import pytest

from tests.checks.reach_cases import MANY_FILES
from tests.checks.references.changes import hits_of
from tests.checks.schemas.projects import ALEMBIC, DJANGO, PRISMA, SUPABASE, django_migration, edited, revision
from tests.gate import gate, places

DESTRUCTIVE = "backend.destructive-migration"
BREAKING = "backend.breaking-migration"
EDITED = "backend.edited-migration"
NEXT = "supabase/migrations/2_next.sql"
DROP = {NEXT: "alter table plots drop column area;"}


def levels(rule, base, files):
    return ["note" if hit.note else "flag" for hit in hits_of(rule, base, files)]


def commit_history(repo, monkeypatch, hours_between_commits, files):
    for number in range(21):
        monkeypatch.setenv("GIT_COMMITTER_DATE", f"{1_700_000_000 + number * hours_between_commits * 3600} +0000")
        repo.commit(files if number == 5 else {})


@pytest.mark.parametrize(
    ("base", "files", "expected"),
    [
        (SUPABASE, DROP, "flag"),
        ({}, SUPABASE | DROP, "note"),
        ({}, {"db/schema.sql": "create table farm.plots (id int);"} | DROP, "note"),
        (SUPABASE, {"db/schema.sql": "create table plots (id int);"} | DROP, "flag"),
        (SUPABASE, {NEXT: f"update plots set size = area * 2;\n{DROP[NEXT]}"}, "note"),
        (SUPABASE, {NEXT: f"update plots set size = 2;\n{DROP[NEXT]}"}, "flag"),
    ],
)
def test_a_drop_is_a_note_where_it_is_seen_to_be_harmless(base, files, expected):
    assert levels(DESTRUCTIVE, base, files) == [expected]


def test_a_migration_from_an_unchanged_schema_decides_nothing():
    model = edited(PRISMA, "prisma/schema.prisma", "  shade   Shade\n", "")
    migration = {"prisma/migrations/2_trim/migration.sql": 'ALTER TABLE "plots" DROP COLUMN "shade";'}
    assert levels(DESTRUCTIVE, PRISMA | model, migration) == ["note"]
    assert levels(DESTRUCTIVE, PRISMA, model | migration) == ["flag"]
    assert levels(DESTRUCTIVE, PRISMA, migration) == ["flag"]


@pytest.mark.parametrize(
    ("rule", "migration", "column", "expected"),
    [
        (DESTRUCTIVE, "drop column area", "area", "flag"),
        (DESTRUCTIVE, "drop column area", "id", "flag"),
        (DESTRUCTIVE, "drop column area, add column size int", "id", "flag"),
        (DESTRUCTIVE, "drop column area, add column a int, add column b int, add column c int", "id", "flag"),
        (BREAKING, "rename column area to size", "area", "flag"),
        (BREAKING, "alter column area type date", "area", "flag"),
        (BREAKING, "add column depth int not null", "id", "flag"),
    ],
)
def test_the_size_of_a_project_or_of_a_migration_excuses_no_step(rule, migration, column, expected):
    base = MANY_FILES | SUPABASE | {"src/plots.ts": f'await supabase.from("plots").select("{column}");'}
    assert levels(rule, base, {NEXT: f"alter table plots {migration};"}) == [expected]


def test_the_message_names_the_model_that_still_has_a_dropped_column():
    migration = {"prisma/migrations/2_trim/migration.sql": 'ALTER TABLE "plots" DROP COLUMN "shade";'}
    [hit] = hits_of(DESTRUCTIVE, MANY_FILES | PRISMA, migration)
    assert hit.detail == "`prisma/schema.prisma` still uses `shade`"


def test_no_code_uses_a_column_that_the_migration_itself_added():
    swap = revision(
        "b2",
        "a1",
        "op.add_column('plots', sa.Column('area_new', sa.Float(), nullable=True))",
        "op.execute('UPDATE plots SET area_new = CAST(area AS float)')",
        "op.drop_column('plots', 'area')",
        "op.alter_column('plots', 'area_new', new_column_name='area')",
    )
    assert levels(BREAKING, {}, {"alembic/versions/b2.py": swap}) == []
    assert levels(DESTRUCTIVE, {}, {"alembic/versions/b2.py": swap}) == ["note"]


@pytest.mark.parametrize(("hours_between_commits", "is_flagged"), [(1, False), (24, True)])
def test_an_edit_to_a_young_migration_is_a_note(repo, monkeypatch, hours_between_commits, is_flagged):
    commit_history(repo, monkeypatch, hours_between_commits, SUPABASE)
    repo.write(edited(SUPABASE, "supabase/migrations/1_start.sql", "id int", "id bigint"))
    report = gate(repo)
    assert bool(places(report, EDITED)) == is_flagged
    assert any(note.rule == EDITED for note in report.notes) != is_flagged


@pytest.mark.parametrize(("hours_between_commits", "table", "is_flagged"), [(12, "sheds", False), (48, "sheds", True)])
def test_a_column_that_is_replaced_in_a_young_table_is_a_note(
    repo, monkeypatch, hours_between_commits, table, is_flagged
):
    sheds = {NEXT: "create table sheds (id int, a int);"}
    commit_history(repo, monkeypatch, hours_between_commits, SUPABASE | sheds)
    repo.write({"supabase/migrations/3_trim.sql": f"alter table {table} drop column a, add column b int;"})
    report = gate(repo)
    assert bool(places(report, DESTRUCTIVE)) == is_flagged
    assert any(note.rule == DESTRUCTIVE for note in report.notes) != is_flagged


def test_a_young_table_keeps_what_a_query_still_uses(repo, monkeypatch):
    sheds = {NEXT: "create table sheds (id int, size int);", "src/sheds.ts": 'supabase.from("sheds").select("size");'}
    commit_history(repo, monkeypatch, 12, SUPABASE | sheds)
    repo.write({"supabase/migrations/3_trim.sql": "alter table sheds drop column size;"})
    assert places(gate(repo), DESTRUCTIVE)


@pytest.mark.parametrize(("hours_between_commits", "is_flagged"), [(1, False), (24, True)])
def test_a_required_column_in_a_young_table_is_a_note(repo, monkeypatch, hours_between_commits, is_flagged):
    commit_history(repo, monkeypatch, hours_between_commits, SUPABASE)
    repo.write({NEXT: "alter table plots add column depth int not null;"})
    assert bool(places(gate(repo), BREAKING)) == is_flagged


@pytest.mark.parametrize(("dropped", "expected"), [("own_plots", []), ("shared_plots", ["flag"])])
def test_a_drop_that_only_lets_a_migration_run_again_is_no_edit(dropped, expected):
    policy = "create policy own_plots on plots using (true);\n"
    assert levels(EDITED, {NEXT: policy}, {NEXT: f"drop policy if exists {dropped} on plots;\n{policy}"}) == expected


@pytest.mark.parametrize(
    "column", ["'area', sa.Numeric(8, 2)", "'area', sa.Float(), unique=True", "'size', sa.Float()"]
)
def test_an_edit_in_python_is_a_flag_where_it_changes_the_columns(column):
    def migration(column):
        return {"alembic/versions/b2.py": revision("b2", "a1", f"op.add_column('plots', sa.Column({column}))")}

    assert levels(EDITED, migration("'area', sa.Float()"), migration(column)) == ["flag"]


@pytest.mark.parametrize(
    "statement",
    [
        "create policy own_plots on plots using (%s > 0);",
        "grant select (%s) on plots to anon;",
        "create or replace function total() returns int as $$ begin perform 1; return %s; end $$ language plpgsql;",
        "create trigger log after update on plots begin select 1; insert into logs values (new.%s); end;",
    ],
)
def test_an_edit_to_access_or_to_a_routine_is_a_flag(statement):
    assert levels(EDITED, {NEXT: statement % "id"}, {NEXT: statement % "area"}) == ["flag"]


@pytest.mark.parametrize(
    ("added", "expected"),
    [
        ('alter table public."sheds" alter column id type bigint;', "note"),
        ("-- Unlike sheds.\nalter table beds add column depth int;", "flag"),
        ("create table tools (shed_id bigint references sheds);", "flag"),
    ],
)
def test_a_new_migration_excuses_an_edit_only_to_the_same_object(added, expected):
    tables = "create table beds (id int);\ncreate table sheds (id %s);"
    files = {NEXT: tables % "bigint", "supabase/migrations/3_more.sql": added}
    assert levels(EDITED, {NEXT: tables % "int"}, files) == [expected]


@pytest.mark.parametrize(("table", "expected"), [("plots", "note"), ("beds", "flag")])
def test_a_new_revision_excuses_an_edit_only_to_the_same_table(table, expected):
    first = revision("b2", "a1", "op.add_column('plots', sa.Column('area', sa.Float()))")
    second = revision("c3", "b2", f"op.alter_column('{table}', 'area', type_=sa.Text())")
    files = {"alembic/versions/b2.py": first.replace("Float", "Text"), "alembic/versions/c3.py": second}
    assert levels(EDITED, {"alembic/versions/b2.py": first}, files) == [expected]


@pytest.mark.parametrize(
    ("migration", "column", "is_flagged"),
    [
        ("alter table plots drop column area;", "id", False),
        ("alter table plots drop column area;", "area", True),
        ("alter table plots drop column area, add column size int;", "size", True),
        ("alter table plots drop column area, add column width int, add column depth int;", "width", True),
        ("alter table plots drop column owner_id;", "area", False),
        ("truncate plots;", "area", True),
        ("drop table made_elsewhere;", "area", True),
    ],
)
def test_a_drop_is_a_note_where_the_code_has_let_go(repo, monkeypatch, migration, column, is_flagged):
    query = 'supabase.from("plots").select("%s");'
    commit_history(repo, monkeypatch, 48, SUPABASE | {"src/plots.ts": query % "area"})
    repo.write({NEXT: migration, "src/plots.ts": query % column})
    assert bool(places(gate(repo), DESTRUCTIVE)) == is_flagged


@pytest.mark.parametrize(
    ("action", "column", "is_flagged"),
    [
        ("rename column area to size", "area", True),
        ("rename column area to size", "size", False),
        ("alter column area type int", "area", False),
    ],
)
def test_a_rename_is_a_flag_while_code_has_the_old_name(repo, monkeypatch, action, column, is_flagged):
    query = 'supabase.from("plots").select("%s");'
    commit_history(repo, monkeypatch, 48, SUPABASE | {"src/plots.ts": query % "area"})
    repo.write({NEXT: f"alter table plots {action};", "src/plots.ts": query % column})
    report = gate(repo)
    assert bool(places(report, BREAKING)) == is_flagged
    assert any(note.rule == BREAKING for note in report.notes) != is_flagged


REASON = "-- Clear beds, plots and owner_id, which the land registry sends again.\n"
WARNING = "/*\n  Warnings:\n\n  - All the data in the column will be lost.\n*/\n"
SWAP = "alter table plots drop column owner_id, add column keeper_id int;"


@pytest.mark.parametrize(
    ("migration", "is_flagged"),
    [
        (f"{REASON}\ntruncate beds;\ntruncate plots;", False),
        (REASON + SWAP, False),
        (WARNING + SWAP, True),
        ("-- Give plots the index that the yearly report needs.\ntruncate plots;", True),
        ("-- Remove the beds that nobody has rented this year.\ntruncate plots;", True),
        ("-- Remove the old index. The report on plots is quick without it.\ntruncate plots;", True),
        (f"-- Tidy up.\n{SWAP}", True),
        (f"{REASON}create index on plots (id);\n\ntruncate plots;", True),
        (REASON + DROP[NEXT], True),
        ("drop table plots;\ncreate table plots (area int);\ncreate table beds (id int);", True),
    ],
)
def test_an_explained_loss_is_a_note_unless_code_still_uses_it(repo, monkeypatch, migration, is_flagged):
    commit_history(repo, monkeypatch, 48, SUPABASE | {"src/plots.ts": 'supabase.from("plots").select("area");'})
    repo.write({NEXT: migration})
    report = gate(repo)
    assert bool(places(report, DESTRUCTIVE)) == is_flagged
    assert any(note.rule == DESTRUCTIVE for note in report.notes) != is_flagged


@pytest.mark.parametrize(
    "migration",
    [
        "alter table plots rename column area to old_area;\nalter table plots add column area text;",
        "alter table plots rename to old_plots;\ncreate table plots (area text);",
    ],
)
def test_a_name_that_the_migration_makes_again_breaks_no_query(migration):
    base = SUPABASE | {"src/plots.ts": 'supabase.from("plots").select("area");'}
    assert levels(BREAKING, base, {NEXT: migration}) == ["note"]


@pytest.mark.parametrize(("column", "is_flagged"), [("area", True), ("id", False)])
def test_a_drop_is_a_flag_where_code_that_the_map_cannot_read_names_it(repo, monkeypatch, column, is_flagged):
    commit_history(repo, monkeypatch, 48, SUPABASE | {"app/plot.rb": f"DB[:plots].select(:{column})"})
    repo.write(DROP)
    assert bool(places(gate(repo), DESTRUCTIVE)) == is_flagged


@pytest.mark.parametrize("others", [{}, {"src/plots.ts": 'supabase.from("plots").select("id");'}])
@pytest.mark.parametrize(("column", "is_flagged"), [("area", True), ("id", False)])
def test_a_rename_is_a_flag_where_code_that_the_map_cannot_read_names_it(repo, monkeypatch, others, column, is_flagged):
    query = {"store/plots.go": f'package store\nconst all = "select {column} from plots"\n'}
    commit_history(repo, monkeypatch, 48, SUPABASE | query | others)
    repo.write({NEXT: "alter table plots rename column area to size;"})
    assert bool(places(gate(repo), BREAKING)) == is_flagged


@pytest.mark.parametrize(("imported", "is_named"), [("Plot", True), ("OldPlot as Plot", False)])
def test_a_query_on_another_model_of_that_name_is_no_use(imported, is_named):
    model = "class %s(models.Model):\n    %s = models.IntegerField()\n"
    base = {
        "farm/models.py": "from django.db import models\n" + model % ("Plot", "size") + model % ("OldPlot", "area"),
        "farm/views.py": f"from .models import {imported}\nPlot.objects.filter(area=1)\n",
    }
    rename = {"farm/migrations/0002_size.py": "operations = [migrations.RenameField('plot', 'area', 'size')]\n"}
    [hit] = hits_of(BREAKING, base, rename)
    assert ("farm/views.py" in hit.detail) == is_named


def test_a_drop_in_a_batch_is_about_the_table_of_the_batch():
    drop = revision("z2", "z1", "with op.batch_alter_table('plots') as batch: batch.drop_column('area')")
    [hit] = hits_of(DESTRUCTIVE, ALEMBIC, {"alembic/versions/z2.py": drop})
    assert hit.detail == "`app/models.py` still uses `area`"


@pytest.mark.parametrize(("kept", "is_flagged"), [("area", True), ("size", False)])
def test_a_field_of_django_may_go_once_no_code_names_it(repo, monkeypatch, kept, is_flagged):
    commit_history(repo, monkeypatch, 48, DJANGO)
    repo.write(edited(DJANGO, "garden/models.py", "area", kept))
    repo.write({"garden/migrations/0002_trim.py": django_migration([], "RemoveField(model_name='plot', name='area')")})
    assert bool(places(gate(repo), DESTRUCTIVE)) == is_flagged
