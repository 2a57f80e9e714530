import pytest

from tests.checks.schemas.projects import ALEMBIC, DRIZZLE, PRISMA, SUPABASE, edited, revision, said

RULE = "common.duplicate-definition"
SECOND = "supabase/migrations/2_again.sql"


@pytest.mark.parametrize(
    ("base", "files", "expected"),
    [
        (SUPABASE, {SECOND: "create table plots (id int);"}, "also created in supabase/migrations/1_start.sql:1"),
        (SUPABASE, {"supabase/migrations/0_early.sql": "create table plots (id int);"}, "1_start.sql"),
        (SUPABASE, {SECOND: "create table a (id int);\ncreate table a (id int);"}, "2_again.sql:1"),
        (SUPABASE, {SECOND: "create table if not exists plots (id int, soil text);"}, "never gets soil"),
        (SUPABASE, {SECOND: "create table if not exists plots (id int);"}, None),
        (SUPABASE, {SECOND: "drop table if exists plots;\ncreate table plots (id int);"}, None),
        (SUPABASE, {SECOND: "alter table plots rename to old;\ncreate table plots (id int);"}, None),
        (SUPABASE, {SECOND: "create table shed.plots (id int);"}, None),
        (SUPABASE, {"other/migrations/1.sql": "create table plots (id int);"}, None),
        (ALEMBIC, {"alembic/versions/a2.py": revision("a2", "z1", "op.create_table('plots')")}, "z1.py"),
        (ALEMBIC, {"alembic/versions/a2.py": revision("a2", "z1", "if is_new: op.create_table('plots')")}, None),
        (ALEMBIC, {"app/lots.py": "class Lot(Base):\n    __tablename__ = 'plots'\n"}, "declared in app/models.py:3"),
        (PRISMA, edited(PRISMA, "prisma/schema.prisma", "model Bed", "model Bed {\n}\nmodel Bed"), "table Bed"),
        (DRIZZLE, {"src/lots.ts": "export const lots = pgTable('plots', { id: serial() });"}, "src/schema.ts:2"),
        (DRIZZLE, {"src/schema.sqlite.ts": "export const plots = sqliteTable('plots', { id: int() });"}, None),
    ],
)
def test_a_table_is_made_once(base, files, expected):
    details = said(RULE, base, files)
    assert len(details) == (1 if expected else 0)
    assert all(expected in detail for detail in details)


@pytest.mark.parametrize(
    ("sql", "count"),
    [
        ("alter table plots add column area int;", 1),
        ("alter table plots add column if not exists area int;", 0),
        ("alter table plots drop column if exists area;\nalter table plots add column area int;", 0),
        ("alter table plots rename area to size;\nalter table plots add column area int;", 0),
        ("do $$ begin alter table plots add column area int; end $$;", 0),
    ],
)
def test_a_column_is_added_once(sql, count):
    expected = "the column plots.area is already added in supabase/migrations/1_start.sql:1"
    assert said(RULE, SUPABASE, {SECOND: sql}) == [expected] * count


def test_an_index_of_mysql_is_no_column():
    base = {"prisma/migrations/1_start/migration.sql": "create table plots (id int, area int, key by_id (id));"}
    assert (
        said(RULE, base, {"prisma/migrations/2_area/migration.sql": "alter table plots add key by_area (area);"}) == []
    )


@pytest.mark.parametrize(("builder", "count"), [("pgTable", 1), ("sqliteTable", 0)])
def test_a_table_may_be_declared_once_for_each_kind_of_database(builder, count):
    table = "export const %s = %s('sheds', { id: integer('id') });\n"
    schema = table % ("sheds", "pgTable") + table % ("localSheds", builder)
    assert len(said(RULE, {}, {"src/sheds.ts": schema})) == count
