import json

import pytest

from leadtech_bmad_mcp.change.snapshots import source_text
from leadtech_bmad_mcp.gates.patch import validate_patch
from leadtech_bmad_mcp.gates.selection import Selection
from leadtech_bmad_mcp.project.project import Project
from tests.checks.reach_cases import MANY_FILES
from tests.checks.references.changes import hits_of
from tests.checks.schemas.projects import (
    ALEMBIC,
    DJANGO,
    DRIZZLE,
    PRISMA,
    SUPABASE,
    TYPEORM,
    django_migration,
    edited,
    revision,
    said,
)
from tests.gate import gate, places

RULE = "backend.schema-without-migration"
SQLMODEL = {
    "app/models.py": "from sqlmodel import SQLModel\nclass Sized(SQLModel):\n    area: float\n"
    "class Plot(Sized, table=True):\n    id: int = Field()\n    beds: list[Bed] = Relationship()\n",
    "alembic/versions/z1.py": revision("z1", None, "op.create_table('plot', sa.Column('id'), sa.Column('area'))"),
}
ADD_SOIL = "ALTER TABLE plots ADD COLUMN soil text"
PRISMA_SOIL = edited(PRISMA, "prisma/schema.prisma", "  beds ", "  soil String?\n  beds ")


@pytest.mark.parametrize(
    ("base", "files", "column", "migration"),
    [
        (PRISMA, PRISMA_SOIL, "plots.soil", {"prisma/migrations/2_soil/migration.sql": ADD_SOIL}),
        (
            DRIZZLE,
            edited(DRIZZLE, "src/schema.ts", "});", "  soil: text().notNull(),\n});"),
            "plots.soil",
            {"drizzle/0001_soil.sql": ADD_SOIL},
        ),
        (
            TYPEORM,
            edited(TYPEORM, "src/plot.entity.ts", "Owner;\n", "Owner;\n  @Column() soil: string;\n"),
            "garden_plot.soil",
            {
                "src/migrations/1700000000001-soil.ts": "runner.addColumn('garden_plot', new TableColumn({name: 'soil'}))"
            },
        ),
        (
            ALEMBIC,
            edited(ALEMBIC, "app/models.py", "    area", "    soil: Mapped[str] = mapped_column()\n    area"),
            "plots.soil",
            {
                "alembic/versions/a2.py": revision(
                    "a2", "z1", "with op.batch_alter_table('plots') as batch: batch.add_column(sa.Column('soil'))"
                )
            },
        ),
        (
            SQLMODEL,
            edited(SQLMODEL, "app/models.py", "    area", "    soil: str\n    area"),
            "plot.soil",
            {"alembic/versions/a2.py": revision("a2", "z1", "op.execute('ALTER TABLE plot ADD soil text')")},
        ),
        (
            DJANGO,
            edited(DJANGO, "garden/models.py", "    area", "    soil = models.TextField()\n    area"),
            "plot.soil",
            {"garden/migrations/0002_soil.py": django_migration([], "AddField(model_name='plot', name='soil')")},
        ),
    ],
)
def test_a_new_column_needs_a_migration(base, files, column, migration):
    assert said(RULE, base, files) == [f"no migration adds {column}"]
    assert said(RULE, base, files | migration) == []
    assert said(RULE, base | migration, files) == []
    assert said(RULE, {}, base) == []


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("model Bed", "model Tool {\n  id Int @id\n}\nmodel Bed", ["no migration creates Tool"]),
        ("  shade   Shade\n", "", ["no migration drops plots.shade"]),
        ("shade   Shade", "shade   Shade?", ["no migration alters plots.shade"]),
        ("  beds ", "  borders Bed[]\n  beds ", []),
        ("  ownerId Int ", "  gardenerId Int ", []),
        ("  LIGHT\n", "  LIGHT\n  DEEP\n", ["no migration adds Shade.DEEP"]),
        ("The gardener", "Who digs it", []),
    ],
)
def test_only_what_is_stored_counts(old, new, expected):
    assert said(RULE, PRISMA, edited(PRISMA, "prisma/schema.prisma", old, new)) == expected


def test_a_new_django_app_needs_its_first_migration():
    code = "from django.db import models\nclass Tool(models.Model): ...\n"
    code += "class Total(Func):\n    output_field = models.FloatField()\n"
    assert said(RULE, DJANGO, {"shed/models.py": code}) == ["no migration creates Tool"]


def test_a_deleted_migration_counts():
    path = "prisma/migrations/2_soil/migration.sql"
    assert said(RULE, PRISMA | PRISMA_SOIL | {path: ADD_SOIL}, {path: None}) == ["no migration adds plots.soil"]


def test_it_is_a_habit_where_models_never_had_migrations():
    [hit] = hits_of(RULE, {"prisma/schema.prisma": PRISMA["prisma/schema.prisma"]}, PRISMA_SOIL)
    assert hit.note


def test_the_migrations_of_another_database_ask_for_nothing():
    phone = {"phone/schema.ts": "export const drafts = sqliteTable('drafts', { id: integer() });"}
    assert said(RULE, SUPABASE, phone) == []


def test_it_is_a_note_in_a_project_without_migrations(repo):
    repo.commit({"package.json": '{"scripts": {"db": "prisma db push"}}'})
    repo.write({"prisma/schema.prisma": PRISMA["prisma/schema.prisma"]})
    assert RULE in [note.rule for note in gate(repo).notes]
    repo.write({"package.json": '{"scripts": {"db": "prisma migrate deploy"}}'})
    assert places(gate(repo), RULE) == [("prisma/schema.prisma", 5)]


def test_migrations_of_policies_alone_show_a_schema_that_is_pushed():
    policies = {"prisma/migrations/1_start/migration.sql": "CREATE POLICY mine ON plots USING (true);"}
    files = edited(PRISMA, "prisma/schema.prisma", "model Bed", "model Shed {\n  id Int @id\n}\nmodel Bed")
    assert [hit.note for hit in hits_of(RULE, PRISMA | policies, files)] == [True]
    assert [hit.note for hit in hits_of(RULE, PRISMA, files)] == [False]


def test_deleting_the_only_migration_is_a_red_flag(repo):
    migration = "prisma/migrations/1_init/migration.sql"
    repo.commit({"prisma/schema.prisma": "model Plot {\n  id Int @id\n}\n", migration: 'CREATE TABLE "Plot" (id int);'})
    repo.write({migration: None})
    assert [path for path, _ in places(gate(repo), RULE)] == ["prisma/schema.prisma"]


@pytest.mark.parametrize(("column", "expected"), [("area", []), ("depth", ["no migration adds plots.depth"])])
def test_a_column_that_is_new_in_supabases_types_needs_a_migration(column, expected):
    types = "export type Database = { public: { Tables: { plots: {\nRow: { id: number; %s }\nInsert: {} } } } };\n"
    base = SUPABASE | {"src/database.ts": types % ""}
    assert said(RULE, base, {"src/database.ts": types % f"{column}: number"}) == expected


def test_each_of_two_schemas_is_compared_with_its_own_past():
    variant = PRISMA["prisma/schema.prisma"].replace("  plotId Int\n", "")
    base = PRISMA | {"prisma/schema.dev.prisma": variant}
    files = {path: text + "// Checked.\n" for path, text in base.items() if path.endswith(".prisma")}
    assert not said(RULE, base, files)


@pytest.mark.parametrize("folder", ["old", "server"])
@pytest.mark.parametrize("project", [ALEMBIC, PRISMA])
def test_models_that_move_with_their_migrations_need_no_new_one(repo, project, folder):
    repo.commit(project | SUPABASE)
    repo.commit(dict.fromkeys(project) | {f"{folder}/{path}": text for path, text in project.items()})
    report = validate_patch(Project(repo.root), Selection(commit="HEAD"))
    assert RULE not in [finding.rule for finding in (*report.red_flags, *report.notes)]


def test_a_new_table_is_a_note_where_only_create_all_makes_tables():
    start = {"app/start.py": "Base.metadata.create_all(engine)\n"}
    shed = {"app/sheds.py": "class Shed(Base):\n    __tablename__ = 'sheds'\n"}
    baseline = {"alembic/versions/z1.py": revision("z1", None)}
    assert [hit.note for hit in hits_of(RULE, ALEMBIC | baseline | start, shed)] == [True]
    assert [hit.note for hit in hits_of(RULE, ALEMBIC | start, shed)] == [False]


@pytest.mark.parametrize("line_end", ["\r", "\r\n"])
def test_other_line_ends_give_the_same_result(line_end):
    def saved(files):
        comments = {"prisma": "// Garden\n", "sql": "-- Garden\n"}
        texts = {path: comments[path.rpartition(".")[2]] + text for path, text in files.items()}
        return {path: source_text(text.replace("\n", line_end).encode()) for path, text in texts.items()}

    migration = {"prisma/migrations/2_soil/migration.sql": f"{ADD_SOIL};\n-- down\nDROP TABLE plots;"}
    assert said(RULE, saved(PRISMA), saved(PRISMA_SOIL)) == ["no migration adds plots.soil"]
    assert said(RULE, saved(PRISMA), saved(PRISMA_SOIL | migration)) == []
    assert not hits_of("backend.destructive-migration", saved(PRISMA), saved(migration))
    drop = {"prisma/migrations/2_trim/migration.sql": "DROP TABLE plots;\n"}
    assert hits_of("backend.destructive-migration", saved(PRISMA), saved(drop))


def test_a_new_value_of_a_drizzle_enum_needs_a_migration():
    enum = "export const soil = pgEnum('soil', [%s]);"
    base = DRIZZLE | {"src/enums.ts": enum % "'clay'", "drizzle/0001_soil.sql": "CREATE TYPE soil AS ENUM('clay');"}
    files = {"src/enums.ts": enum % "'clay', 'sand'"}
    assert said(RULE, base, files) == ["no migration adds soil.sand"]
    assert said(RULE, base, files | {"drizzle/0002_sand.sql": "ALTER TYPE soil ADD VALUE 'sand';"}) == []


@pytest.mark.parametrize(("schema", "expected"), [("'farm'", ["no migration adds farm.sheds.size"]), ("FARM", [])])
def test_a_model_in_a_schema_of_its_own(schema, expected):
    model = (
        "class Shed(Base):\n    __tablename__ = 'sheds'\n    __table_args__ = {'schema': 'farm'}\n    id = Column()\n"
    )
    creation = revision("z2", "z1", f"op.create_table('sheds', sa.Column('id'), schema={schema})")
    base = ALEMBIC | {"alembic/versions/z2.py": creation}
    assert said(RULE, base, {"app/sheds.py": model}) == []
    assert said(RULE, base, {"app/sheds.py": model + "    size = Column()\n"}) == expected


@pytest.mark.parametrize("others", [{}, MANY_FILES])
@pytest.mark.parametrize("claimed", [False, True])
def test_a_new_model_needs_a_migration_in_a_project_of_any_size(others, claimed):
    shed = "from sqlmodel import SQLModel\nclass Shed(SQLModel, table=True):\n    id: int = Field()\n"
    hits = hits_of(RULE, others | SQLMODEL, {"app/shed.py": shed}, claimed)
    assert [hit.note for hit in hits] == [False]


@pytest.mark.parametrize("claimed", [False, True])
def test_a_first_schema_is_a_note_until_the_work_is_claimed(claimed):
    hits = hits_of(RULE, {}, {"prisma/schema.prisma": PRISMA["prisma/schema.prisma"]}, claimed)
    assert [hit.note for hit in hits] == [not claimed]


def test_a_migration_may_name_the_schema_that_a_model_is_put_in():
    base = edited(PRISMA, "prisma/schema.prisma", '@@map("plots")', '@@map("plots")\n  @@schema("farm")')
    base = PRISMA | base | edited(PRISMA, "prisma/migrations/1_start/migration.sql", '"plots"', '"farm"."plots"')
    files = edited(base, "prisma/schema.prisma", "  beds ", "  soil String?\n  beds ")
    migration = {"prisma/migrations/2_soil/migration.sql": 'ALTER TABLE "farm"."plots" ADD COLUMN "soil" TEXT;'}
    assert said(RULE, base, files) == ["no migration adds plots.soil"]
    assert said(RULE, base, files | migration) == []


def test_any_file_of_sql_counts_where_migrations_are_written_and_run_by_hand():
    models = {path: text for path, text in ALEMBIC.items() if path.startswith("app/")}
    by_hand = models | {"migrations/1_start.sql": "CREATE TABLE plots (id int, area float);"}
    files = edited(ALEMBIC, "app/models.py", "    area", "    soil = Column(Text)\n    area")
    script = {"scripts/soil.sql": ADD_SOIL}
    assert said(RULE, by_hand, files) == ["no migration adds plots.soil"]
    assert said(RULE, by_hand, files | script) == []
    assert said(RULE, ALEMBIC, files | script) == ["no migration adds plots.soil"]


def test_new_tables_in_several_files_are_one_finding():
    model = "from sqlmodel import SQLModel\nclass %s(SQLModel, table=True):\n    id: int = Field()\n"
    hits = hits_of(RULE, SQLMODEL, {"app/pond.py": model % "Pond", "app/shed.py": model % "Shed"})
    assert [hit.detail for hit in hits] == ["no migration creates `pond`, `shed`"]


def test_an_entity_is_a_note_where_no_migration_ever_made_a_table():
    entity = 'import { Entity, Column } from "typeorm";\n@Entity("%s")\nexport class Row { @Column() size: number; }'
    hits = hits_of(RULE, {"src/pond.entity.ts": entity % "ponds"}, {"src/shed.entity.ts": entity % "sheds"})
    assert [hit.note for hit in hits] == [True]


@pytest.mark.parametrize("path", ["shop_migrations/versions/z2.py", "app/migrate.py"])
def test_migrations_in_an_unusual_place_are_not_called_missing(path):
    files = {"app/models.py": SQLMODEL["app/models.py"]}
    assert hits_of(RULE, {}, files)
    assert hits_of(RULE, {}, files | {path: SQLMODEL["alembic/versions/z1.py"]}) == []


@pytest.mark.parametrize(
    ("scripts", "readme", "is_note"),
    [
        ({"build": "prisma db push", "db": "prisma migrate dev"}, "", True),
        ({"db:push": "prisma db push"}, "", True),
        ({}, "Run `npx prisma db push`.", True),
        ({"db:push": "prisma db push", "db": "prisma migrate dev"}, "", False),
        ({"db:push": "prisma db push"}, "A release runs `prisma migrate deploy`.", False),
    ],
)
def test_a_column_is_a_note_where_the_schema_is_pushed(scripts, readme, is_note):
    base = PRISMA | {"package.json": json.dumps({"scripts": scripts}), "README.md": readme}
    hits = hits_of(RULE, base, edited(PRISMA, "prisma/schema.prisma", "plotId Int", "plotId Int\n  soil String?"))
    assert [hit.note for hit in hits] == [is_note]


@pytest.mark.parametrize(("path", "is_flagged"), [("src/schema.ts", True), ("src/schema 2.ts", False)])
def test_a_stray_copy_of_the_schema_changes_no_model(repo, path, is_flagged):
    repo.commit(DRIZZLE)
    repo.commit({path: edited(DRIZZLE, "src/schema.ts", "...keyed,", "...keyed, soil: text(),")["src/schema.ts"]})
    report = validate_patch(Project(repo.root), Selection(commit="HEAD"))
    assert (RULE in [finding.rule for finding in report.red_flags]) == is_flagged


@pytest.mark.parametrize(("path", "count"), [("src/start.ts", 0), ("drafts/soil.sql", 1), ("migrations/apply.ts", 1)])
def test_sql_that_the_product_runs_stands_for_a_migration(path, count):
    sql = {"ts": f"await db.execute(`{ADD_SOIL}`);", "sql": f"{ADD_SOIL};"}[path.rpartition(".")[2]]
    assert len(said(RULE, PRISMA, PRISMA_SOIL | {path: sql})) == count
