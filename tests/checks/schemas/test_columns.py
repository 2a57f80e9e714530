import pytest

from tests.checks.references.changes import hits_of
from tests.checks.schemas.projects import ALEMBIC, DJANGO, DRIZZLE, PRISMA, SUPABASE, edited, said

RULE = "backend.unknown-column"
TABLE = "import { plots } from './schema';\n"
MODEL = "from app.models import Plot\n"
DJANGO_MODEL = "from garden.models import Plot, Bed\n"
NEXT = "supabase/migrations/2_next.sql"
FUNCTION = """create function grow(wanted int) returns void as $$
declare size numeric; owner int;
begin
  select NAME, owner_id into size, owner from plots where id = wanted and size is null;
  perform log(size => size, owner => owner);
end $$ language plpgsql;
grant execute on function grow to gardeners;
revoke select on plots from guests;"""


def unknown(base, path, code):
    return " ".join(hit.text for hit in hits_of(RULE, base, {path: code}))


# NAME is tried as a name that the schema has, and as one that it lacks.
@pytest.mark.parametrize(
    ("base", "path", "code", "known"),
    [
        (SUPABASE, "a.ts", "client.from('NAME').select('*')", "plots"),
        (SUPABASE, "a.ts", "client.from('plots').select(`id, size:NAME, beds(depth), count`)", "area"),
        (SUPABASE, "a.ts", "client.from('plots').update({ NAME: 1 }).eq('id', 1)", "area"),
        (SUPABASE, "a.ts", "const row = { NAME: 1 };\nclient.from('plots' as any).insert(row)", "area"),
        (SUPABASE, "a.ts", "const rows = all.map((a) => ({ NAME: a }));\nclient.from('plots').insert(rows)", "area"),
        (SUPABASE, "a.ts", "const ALL = 'id, NAME';\nconst f = () => client.from('plots').select(ALL)", "area"),
        (SUPABASE, "a.ts", "let q = client.from('plots').select();\nif (a) q = q.eq('NAME', a);", "area"),
        (PRISMA, "a.ts", "const where = { NAME: 1 };\nprisma.plot.count({ where })", "ownerId"),
        (ALEMBIC, "app/a.py", MODEL + "plot = Plot(NAME=1)\nsession.add(plot)", "area"),
        (SUPABASE, "a.py", "client.table('plots').select('*').eq('NAME', 1).execute()", "area"),
        (SUPABASE, "a.dart", "void f() { client.from('plots').insert({'NAME': 1}); }", "area"),
        (SUPABASE, "a.ts", "pool.query('select id from NAME where id = $1')", "plots"),
        (SUPABASE, "a.ts", "pool.query(`SELECT id, NAME FROM plots WHERE id = ${id}`)", "area"),
        (SUPABASE, "a.ts", "pool.query('SELECT p.NAME FROM plots p JOIN plots q ON q.id = p.id')", "area"),
        (SUPABASE, "a.py", "run('INSERT INTO plots (id, NAME) ' 'VALUES (%s, %s)')", "area"),
        (SUPABASE, "a.py", "run('UPDATE plots SET id = 1, NAME = 2 WHERE id = 3')", "area"),
        (SUPABASE, "a.ts", "client.from('plots').select('id, next:plots!parent(id, NAME)')", "area"),
        (PRISMA, "a.ts", "(prisma as any).NAME.findFirst({ where: { id } })", "plot"),
        (PRISMA, "a.ts", "(this.prisma.plot as any)?.findMany({ where: { NAME: 1 } })", "ownerId"),
        (PRISMA, "a.ts", "client.plot.findMany({ where: { NAME: 1 } })", "ownerId"),
        (PRISMA, "a.ts", "db.NAME.findUnique({ where: { id } })", "plot"),
        (PRISMA, "a.ts", "const all = (db: PrismaClient) => db.NAME.findMany();", "plot"),
        (DRIZZLE, "a.ts", "db.query.NAME.findMany()", "plots"),
        (DRIZZLE, "a.ts", "db.query.plots.findFirst({ columns: { NAME: true } })", "ownerId"),
        (DRIZZLE, "a.ts", "tx.query.plots.findFirst({ where: (row, { eq }) => eq(row.NAME, user.key) })", "id"),
        (SUPABASE, NEXT, "update plots set NAME = 1 where id = 2;", "area"),
        (SUPABASE, NEXT, "insert into NAME (id) values (1);", "plots"),
        (SUPABASE, NEXT, "alter table NAME add column depth int;", "plots"),
        (SUPABASE, NEXT, "create index on plots using btree (owner_id, NAME desc);", "area"),
        (SUPABASE, NEXT, "create table beds (plot int references plots (NAME));", "id"),
        (SUPABASE, NEXT, 'create policy "read on request" on NAME for select using (true);', "plots"),
        (SUPABASE, NEXT, FUNCTION, "area"),
        (PRISMA, "src/a.ts", "prisma.bed.findMany({ include: { plot: { select: { NAME: true } } } })", "ownerId"),
        (PRISMA, "src/a.ts", "prisma.plot.findMany({ where: { beds: { some: { NAME: { gt: 1 } } } } })", "plotId"),
        (PRISMA, "src/a.ts", "prisma.plot.create({ data: { beds: { create: [{ NAME: 1 }] } } })", "id"),
        (PRISMA, "src/a.ts", "this.prisma.NAME.findMany()", "bed"),
        (
            PRISMA,
            "src/a.ts",
            "prisma.plot.findMany({ where: { OR: [{ NAME: 1 }] }, select: { _count: true } })",
            "beds",
        ),
        (PRISMA, "src/a.ts", "db.plot.findUnique({ where: { NAME: key } })", "ownerId_shade"),
        (PRISMA, "src/a.ts", "prisma.$queryRaw`SELECT NAME FROM plots`", "owner_id"),
        (DRIZZLE, "src/a.ts", TABLE + "db.select().from(plots).where(eq(plots.NAME, 1))", "ownerId"),
        (DRIZZLE, "src/a.ts", "import * as s from './schema';\ndb.insert(s.plots).values({ NAME: 1 })", "ownerId"),
        (ALEMBIC, "app/a.py", MODEL + "select(Plot).where(Plot.NAME == 1)", "id"),
        (ALEMBIC, "app/a.py", MODEL + "db.query(Plot).filter_by(NAME=1)", "area"),
        (
            ALEMBIC,
            "app/a.py",
            MODEL + "def f():\n    rows = db.execute(select(Plot))\n    plot = rows.scalar_one()\n    return plot.NAME",
            "area",
        ),
        (DJANGO, "garden/a.py", DJANGO_MODEL + "Plot.objects.filter(NAME__gt=1)", "area"),
        (DJANGO, "garden/a.py", DJANGO_MODEL + "Plot.objects.filter(Q(NAME__id=1))", "beds"),
        (DJANGO, "garden/a.py", DJANGO_MODEL + "Bed.objects.all().order_by('-NAME')", "plot_id"),
    ],
)
def test_a_query_must_use_the_schemas_names(base, path, code, known):
    assert unknown(base, path, code.replace("NAME", known)) == ""
    assert unknown(base, path, code.replace("NAME", "weeds")).endswith("weeds")


@pytest.mark.parametrize(
    ("base", "path", "code"),
    [
        ({}, "a.ts", "client.from('weeds').select('*')"),
        (SUPABASE, "a.ts", "client.storage.from('photos').update('a', file)"),
        (SUPABASE, "a.ts", "client.schema('shed').from('tools').select('*')"),
        (SUPABASE, "a.ts", "client.from('plots').select('*, beds(*)').order('depth', { referencedTable: 'beds' })"),
        (SUPABASE, "a.ts", "db.select(); const label = 'Select a plot from the list';"),
        (SUPABASE, "a.ts", "pool.query(`SELECT id FROM ${table} WHERE a = 1`)"),
        (SUPABASE, "a.ts", "pool.query(`SELECT id FROM public.${table} WHERE a = 1`)"),
        (SUPABASE, "a.ts", "pool.query('WITH big AS (SELECT id FROM plots) SELECT b.size FROM big b')"),
        (SUPABASE, "a.ts", "pool.query('SELECT EXTRACT(YEAR FROM area) y, count(*) AS n FROM plots ORDER BY n')"),
        (SUPABASE, "a.ts", "pool.query(\"SELECT id FROM plots WHERE area = 'a, b = c' FOR UPDATE SKIP LOCKED\")"),
        (SUPABASE, "a.ts", "pool.query('SELECT relname FROM pg_class, auth.users')"),
        (SUPABASE, "a.ts", "db.exec('CREATE TABLE drafts (id int)'); db.query('SELECT id FROM drafts')"),
        (SUPABASE, "a.ts", "client.from('plots').delete({ count: 'exact' })"),
        (SUPABASE, "a.ts", "const row = { weeds: 1 };\nconst f = (row) => client.from('plots').insert(row)"),
        (SUPABASE, "a.ts", "const row = { weeds: 1 };\ndelete row.weeds;\nclient.from('plots').insert(row)"),
        (SUPABASE, "a.ts", "let q = client.from('plots').select();\nq = other();\nq.eq('weeds', 1)"),
        (
            ALEMBIC | edited(ALEMBIC, "app/base.py", "    id:", "    def __init__(self, weeds): ...\n    id:"),
            "app/a.py",
            MODEL + "db.add(Plot(weeds=1))",
        ),
        (SUPABASE, "a.test.ts", "client.from('weeds').select('*')"),
        (DRIZZLE, "src/a.ts", TABLE + "export const f = (plots) => max(plots.length);"),
        (DJANGO, "garden/a.py", DJANGO_MODEL + "Plot.objects.annotate(n=Count('beds')).filter(n=1)"),
        (ALEMBIC | {"app/base.py": "from library import Base"}, "app/a.py", MODEL + "select(Plot.weeds)"),
    ],
)
def test_it_says_nothing_where_the_answer_is_open(base, path, code):
    assert unknown(base, path, code) == ""


@pytest.mark.parametrize(
    "files",
    [
        {"supabase/migrations/2.sql": "alter table plots rename column area to soil;"},
        {"supabase/migrations/2.sql": "do $$ begin execute format('alter table %I add soil text', name); end $$;"},
        {"supabase/migrations/2.sql": "create function soil(plots) returns text as $$ select 1 $$;"},
        {"supabase/migrations/2.sql": "drop table plots;\ncreate view plots as select 1;"},
        {"supabase/migrations/2.sql": "drop table plots;\ncreate table b (soil int);\nalter table b rename to plots;"},
        {"supabase/migrations/archive/0.sql": "alter table plots add soil text;"},
        {"supabase/by_hand.sql": "alter table plots add soil text;"},
        {"src/types.ts": "type Database = { Tables: { plots: { Row: { soil: string }; Insert: {} } } };"},
    ],
)
def test_any_source_can_show_that_a_column_exists(files):
    assert unknown(SUPABASE | files, "a.ts", "client.from('plots').select('soil')") == ""


def test_a_history_that_starts_midway_proves_no_table_missing():
    midway = SUPABASE | {"supabase/migrations/2.sql": "alter table owners add name text;"}
    assert unknown(midway, "a.ts", "client.from('weeds').select()") == ""


@pytest.mark.parametrize(
    ("base", "files", "expected"),
    [
        (
            SUPABASE | {"src/a.ts": "client.from('plots').select('area')"},
            {"supabase/migrations/2.sql": "alter table plots drop area;"},
            "the table plots has no column area, since supabase/migrations/2.sql removes it",
        ),
        (
            SUPABASE | {"src/a.ts": "client.from('plots').select()"},
            {"supabase/migrations/2.sql": "alter table plots rename to lots;"},
            "supabase/migrations/2.sql removes the table plots",
        ),
        (
            PRISMA | {"src/a.ts": "prisma.plot.findMany({ where: { shade } })"},
            edited(PRISMA, "prisma/schema.prisma", "  shade ", "  shades "),
            "Plot in prisma/schema.prisma has no shade (it has shades)",
        ),
        (
            DJANGO | {"garden/a.py": DJANGO_MODEL + "Plot.objects.get(area=1)"},
            edited(DJANGO, "garden/models.py", "area", "size"),
            "Plot in garden/models.py has no area",
        ),
    ],
)
def test_a_removal_counts(base, files, expected):
    assert said(RULE, base, files) == [expected]


def test_a_name_that_several_files_already_use_is_a_note():
    query = "client.from('plots').select('soil')"
    [hit] = hits_of(RULE, SUPABASE | {f"{name}.ts": query for name in "abc"}, {"d.ts": query})
    assert hit.note


def test_one_table_gives_one_hit():
    files = {"a.ts": "client.from('plots').select('soil, sun')", "b.ts": "client.from('plots').select('soil')"}
    assert said(RULE, SUPABASE, files) == ["the table plots has no column soil; it also lacks sun; see also b.ts"]


@pytest.mark.parametrize(
    ("parent", "query", "expected"),
    [
        ("", "find({ where: { soil: 1 } })", "Plot.soil"),
        ("", "findOneBy({ soil: 1 })", "Plot.soil"),
        ("", "find({ where: { area: 1 }, take: 5 })", ""),
        ("extends Land", "findOneBy({ soil: 1 })", ""),
        ("extends Dated", "findOneBy({ soil: 1, madeAt })", "Plot.soil"),
        (
            "extends Dated",
            "createQueryBuilder('p').where('p.soil = :p AND p.made_at < b.day').orderBy('p.area')",
            "Plot.soil",
        ),
    ],
)
def test_a_finder_of_typeorm(parent, query, expected):
    entity = f"import {{ Entity }} from 'typeorm';\n@Entity()\nexport class Plot {parent} {{ @Column() area: number; }}"
    entity += "\nimport { BaseEntity } from 'typeorm';"
    entity += "\nexport abstract class Dated extends BaseEntity { @CreateDateColumn() madeAt: Date; }"
    code = f"import {{ Plot }} from './plot';\nexport const all = (plots: Repository<Plot>) => plots.{query};"
    assert unknown({"plot.ts": entity}, "a.ts", code) == expected


@pytest.mark.parametrize(("application", "expected"), [("kiosk", ""), ("api", "plots.area")])
def test_an_application_with_its_own_database_is_not_held_to_the_migrations_of_another(application, expected):
    base = {
        "apps/api/package.json": '{"name": "api"}',
        "apps/api/migrations/1_start.sql": "create table plots (id int, area int);",
        "apps/api/migrations/2_trim.sql": "alter table plots drop column area;",
        "apps/kiosk/package.json": '{"name": "kiosk"}',
        "apps/kiosk/setup.ts": "db.exec(`CREATE TABLE IF NOT EXISTS plots (id int, area int)`);",
    }
    assert unknown(base, f"apps/{application}/list.ts", "db.query('SELECT area FROM plots')") == expected


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("include: { ownerId: true }", ["Plot.ownerId is no relation, so include refuses it"]),
        ("where: { shade: 'DARK' }", ["the enum Shade in prisma/schema.prisma has no DARK"]),
        ("where: { shade: 'LIGHT' }, orderBy: { shade: 'asc' }, include: { beds: true }", []),
    ],
)
def test_a_prisma_field_must_be_used_as_what_it_is(options, expected):
    assert said(RULE, PRISMA, {"src/a.ts": f"prisma.plot.findMany({{ {options} }})"}) == expected


@pytest.mark.parametrize(
    ("later", "value", "count"),
    [
        ("", "sown", 0),
        ("", "fallow", 1),
        ("alter table plots drop constraint plots_state_check;", "fallow", 0),
        ("alter table plots drop constraint c, add check (state in ('sown', 'fallow'));", "fallow", 0),
    ],
)
def test_a_value_must_be_in_the_list_of_its_check(later, value, count):
    base = SUPABASE | {
        NEXT: "alter table plots add column state text check (state in ('sown', 'ripe'));",
        "supabase/migrations/3_later.sql": later,
    }
    assert len(said(RULE, base, {"a.ts": f"client.from('plots').update({{ state: '{value}' }})"})) == count


@pytest.mark.parametrize(("name", "expected"), [("grow", []), ("shrink", ["no migration creates the function shrink"])])
def test_a_function_of_the_database_must_exist(name, expected):
    base = SUPABASE | {NEXT: FUNCTION.replace("NAME", "area")}
    assert said(RULE, base, {"a.ts": f"await supabase.rpc('{name}')"}) == expected


def test_a_migration_may_read_the_column_that_it_drops():
    assert said(RULE, SUPABASE, {NEXT: "update plots set id = 1 where area = 2; alter table plots drop area;"}) == []


@pytest.mark.parametrize(
    "helper",
    ["function stamps() { return { madeAt: timestamp() }; }", "const stamps = () => ({ madeAt: timestamp() });"],
)
def test_drizzle_columns_that_a_function_gives_are_known(helper):
    base = {
        "src/schema.ts": f"export {helper}\nexport const plots = pgTable('plots', {{ id: serial(), ...stamps() }});"
    }
    assert unknown(base, "src/a.ts", TABLE + "db.select().from(plots).orderBy(plots.madeAt)") == ""
    assert unknown(base, "src/a.ts", TABLE + "db.select().from(plots).orderBy(plots.soldAt)") == "plots.soldAt"


def test_a_schema_among_the_documents_proves_no_absence():
    sketch = "create table plots (id int);"
    code = "client.from('plots').select('area'); client.from('beds').select('id');"
    assert unknown({"db/schema.sql": sketch}, "a.ts", code) == "plots.area beds"
    assert not unknown({"team-docs/schema.sql": sketch}, "a.ts", code)


def test_an_unknown_table_is_a_note_where_many_are_made_elsewhere():
    shared = "".join(f"client.from('{name}').select('id').eq('id', 1);" for name in ("sheds", "tools", "gates"))
    files = {"a.ts": "client.from('beds').select('id');"}
    assert [hit.note for hit in hits_of(RULE, SUPABASE | {"b.ts": shared}, files)] == [True]


def test_a_table_that_the_migrations_made_is_not_taken_to_be_made_elsewhere():
    shared = "".join(f"client.from('{name}').select('id').eq('id', 1);" for name in ("sheds", "tools", "gates"))
    path = "supabase/migrations/2_beds.sql"
    base = SUPABASE | {"b.ts": shared, path: "create table beds (id int);\ncreate index by_id on beds (id);"}
    files = {path: "create table farm_beds (id int);\ncreate index by_id on beds (id);"}
    assert [hit.note for hit in hits_of(RULE, base, files)] == [False]


def test_a_drizzle_table_may_have_another_name_in_the_schema():
    base = DRIZZLE | {"src/db.ts": "export const db = drizzle(url, { schema: { gardens: plots } });"}
    assert not unknown(base, "a.ts", "db.query.gardens.findMany()")


@pytest.mark.parametrize(
    ("more", "is_joined"),
    [
        ("", False),
        ("alter table beds add foreign key (plot) references auth.users (id);", False),
        ("alter table only public.beds add constraint k foreign key (plot) references plots (id);", True),
        ("alter table beds drop plot; alter table beds add column plot numeric(8, 2) not null references plots;", True),
        ("do $$ begin alter table beds add foreign key (plot) references plots; end $$;", True),
    ],
)
@pytest.mark.parametrize("embedded", ["plots", "garden:plot"])
def test_an_embedding_needs_a_foreign_key(embedded, more, is_joined):
    base = SUPABASE | {NEXT: f"create table beds (id int, plot int);\n{more}"}
    found = unknown(base, "a.ts", f"client.from('beds').select('id, {embedded}(id)')")
    assert found.endswith("=embedded") != is_joined


@pytest.mark.parametrize(
    "files",
    [
        {"supabase/migrations/3.sql": "create table links (bed int references beds, plot int references plots);"},
        {"types.ts": 'beds: { Row: { id: 1 }, Relationships: [{ columns: ["id"], referencedRelation: "plots" }] }'},
    ],
)
def test_a_third_table_or_the_generated_types_may_join_two_tables(files):
    base = SUPABASE | {NEXT: "create table beds (id int);"} | files
    assert not unknown(base, "a.ts", "client.from('plots').select('beds(id)')")


@pytest.mark.parametrize(
    ("later", "query", "count"),
    [
        ("", "update({ state: 'sown' })", 0),
        ("", "update({ state: 'fallow' })", 1),
        ("", "select().eq('state', 'fallow')", 1),
        ("alter type growth add value if not exists 'fallow';", "update({ state: 'fallow' })", 0),
        ("alter table plots alter column state type text;", "update({ state: 'fallow' })", 0),
        ("alter table plots alter column state set default 'ripe';", "update({ state: 'fallow' })", 1),
    ],
)
def test_a_value_must_be_in_the_columns_enum(later, query, count):
    base = SUPABASE | {
        NEXT: "create type public.growth as enum ('sown', 'ripe');\nalter table plots add state growth not null;",
        "supabase/migrations/3_later.sql": later,
    }
    details = said(RULE, base, {"a.ts": f"client.from('plots').{query}"})
    assert details == [f"the enum growth of {NEXT} does not allow fallow in plots.state"] * count


def test_a_prisma_enum_goes_by_its_names_in_the_client():
    base = PRISMA | edited(PRISMA, "prisma/schema.prisma", "  LIGHT\n", '  LIGHT @map("l")\n  DIM\n  @@map("shades")\n')
    code = "tx.plot.findMany({ where: { shade: { in: ['LIGHT', '%s'] } } })"
    assert unknown(base, "a.ts", code % "DIM") == ""
    assert unknown(base, "a.ts", code % "DARK") == "Plot.shade=DARK"
    without_dim = edited(base, "prisma/schema.prisma", "  DIM\n", "")
    assert said(RULE, base | {"a.ts": code % "DIM"}, without_dim) == [
        "the enum Shade in prisma/schema.prisma has no DIM"
    ]


def test_a_missing_table_that_the_code_already_uses_is_a_note():
    query = "client.from('sheds').select()"
    assert [hit.note for hit in hits_of(RULE, SUPABASE | {"a.ts": query}, {"b.ts": query})] == [True]


def test_a_table_may_be_built_by_two_folders_of_migrations():
    base = SUPABASE | {"api/migrations/1_soil.sql": "alter table plots add soil text;"}
    assert unknown(base, "a.ts", "client.from('plots').select('soil, area, sun')") == "plots.sun"


def test_a_table_that_was_pushed_from_a_model_leaves_the_schema_whole():
    pushed = {"drizzle/0000_start.sql": "CREATE TABLE sheds (id int);\nALTER TABLE plots ADD id int;"}
    assert unknown(DRIZZLE | pushed, "a.ts", "db.execute(sql`SELECT id FROM weeds`)") == "weeds"


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("const text = 'SELECT id FROM sheds';", "sheds"),
        ("pool.query('SELECT id FROM sheds ' + filter + order);", "sheds"),
        ("pool.query({ text: 'SELECT id FROM sheds', values });", "sheds"),
        ("const hint = { text: 'SELECT id FROM sheds' };", ""),
        ("const lessons = [{ answer: 'SELECT id FROM sheds' }];", ""),
        ('pool.query(`SELECT id FROM "${table}"`);', ""),
    ],
)
def test_sql_counts_only_where_it_is_run_or_held_and_names_its_table(code, expected):
    assert unknown(SUPABASE, "a.ts", code) == expected


@pytest.mark.parametrize(
    ("client", "count"),
    [("connect().schema('shed')", 0), ("connect({ db: { schema: 'shed' } })", 0), ("connect()", 1)],
)
def test_a_table_of_another_schema_is_found_where_the_project_chooses_that_schema(client, count):
    base = SUPABASE | {NEXT: "create table shed.tools (id int);", "src/db.ts": f"export const db = {client};"}
    assert len(said(RULE, base, {"src/tools.ts": "await db.from('tools').select('id');"})) == count


@pytest.mark.parametrize(("field", "expected"), [("area", ""), ("size", "Plot.size")])
def test_a_repository_of_typeorm_that_is_fetched_where_it_is_used(field, expected):
    entity = "import { Entity } from 'typeorm';\n@Entity()\nexport class Plot { @Column() area: number; }"
    code = f"import {{ Plot }} from './plot';\nsource.getRepository(Plot).find({{ where: {{ {field}: 1 }} }});"
    assert unknown({"plot.ts": entity}, "a.ts", code) == expected


@pytest.mark.parametrize(("prefix", "expected"), [("", "sheds"), ("// ", "")])
def test_a_model_in_a_comment_describes_no_database(prefix, expected):
    lines = ["import { pgTable } from 'drizzle-orm/pg-core';", "export const plots = pgTable('plots', {});"]
    schema = "".join(f"{prefix}{line}\n" for line in lines)
    assert unknown({"schema.ts": schema}, "a.ts", "supabase.from('sheds').select('*');") == expected


def test_a_file_that_is_only_named_like_a_way_back_may_add_a_column():
    files = {
        "supabase/migrations/2_harvest_rollback.sql": "alter table plots add column undone_on date;",
        "src/undo.ts": 'await supabase.from("plots").select("undone_on");',
    }
    assert said(RULE, SUPABASE, files) == []
