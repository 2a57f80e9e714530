"""The backend pack on whole files, through git and the gate."""

import textwrap

import pytest

from leadtech_bmad_mcp.gates.patch import validate_patch
from leadtech_bmad_mcp.gates.selection import Selection
from leadtech_bmad_mcp.project.project import Project

# A line that must be reported ends with « and the rule. No other line may be.
FILES = {
    "src/search.ts": r"""
        const sortable = { day: "created_at", total: "total" };
        const STATES = ["open", "paid"];
        export const byName = (name) => pool.query(`SELECT * FROM shops WHERE name = '${name}'`); «built-sql
        export async function search(req, column, page) {
          const name = "fixed";
          await pool.query(`SELECT ${column} FROM shops`); «built-sql
          await pool.query("SELECT * FROM shops " + «built-sql
            "WHERE town = '" + req.query.town + "'");
          await pool.query(` «built-sql
            -- newest first
            select id, name
            from shops where name like '%${req.query.q}%'`);
          await pool.query(`SELECT * FROM shops WHERE ${req.query.where}`); «built-sql
          await pool.query(`INSERT INTO shops (name) VALUES ('${req.body.name}')`); «built-sql
          await pool.query(`DELETE FROM shops WHERE id IN (${req.body.ids.join(",")})`); «built-sql
          builder.where(`shop.name = '${req.query.name}'`); «built-sql
          await knex.raw(`select * from shops where id = ${req.params.id}`); «built-sql
          await prisma.$queryRawUnsafe(`SELECT * FROM shops WHERE id = ${page}`); «unsafe-raw-query

          await pool.query(`SELECT * FROM shops WHERE name = '${name}' LIMIT ${Number(page)}`);
          await pool.query(`SELECT * FROM shops ORDER BY ${sortable[req.query.sort] ?? "id"}`);
          const marks = req.body.ids.map((_, index) => `$${index + 1}`).join(", ");
          await pool.query(`SELECT * FROM shops WHERE id IN (${marks})`, req.body.ids);
          const filters = [];
          filters.push(`town = $${filters.length + 1}`);
          await pool.query(`SELECT * FROM shops WHERE ${filters.join(" AND ")}`, values);
          await prisma.$queryRaw<Row[]>`SELECT * FROM shops WHERE id = ${page}`;
          await db.execute(sql<number>`SELECT count(*) FROM shops WHERE id = ${page}`);
          builder.where(`shop.name = :name`, { name: req.query.name });
          console.log(`SELECT took ${page} ms FROM the cache`);
          return [`Select a shop from ${column}`, `Update ${column} settings`, `Delete from ${column}?`, `OR ${page}`];
        }
        export function byId(id) {
          if (cache.has(id)) return cache.get(id);
          return pool.query(`SELECT * FROM orders WHERE id = ${id}`); «built-sql
        }
        export function byState(state) {
          if (!STATES.includes(state)) throw new Error("unknown state");
          return pool.query(`SELECT * FROM orders WHERE state = '${state}'`);
        }
    """,
    "app/search.py": r'''
        def search(db, column, name, ids, newest):
            db.execute(f"SELECT {column} FROM shops") «built-sql
            db.execute(text(
                f"""SELECT * FROM shops «built-sql
                    WHERE name = '{name}'"""))
            db.execute(
                "SELECT * FROM shops " «built-sql
                f"WHERE name = '{name}'")
            db.execute("DELETE FROM shops WHERE name = '" + name + "'") «built-sql
            db.execute("select id from shops where name = '%s' and id = %d" % (name, 1)) «built-sql
            db.execute("UPDATE shops SET name = '{new}'".format(new=name)) «built-sql
            db.query(Shop).filter(text(f"name = '{name}'")) «built-sql

            db.execute(text(f"SELECT * FROM shops WHERE name = :name"), {"name": name})
            marks = ", ".join("?" for _ in ids)
            db.execute(f"SELECT * FROM shops WHERE id IN ({marks})", ids)
            db.execute(f"SELECT * FROM shops WHERE id IN ({','.join(['%s'] * len(ids))})", ids)
            db.execute(f"INSERT INTO shops ({', '.join(row.keys())}) VALUES (?, ?)", ids)
            db.execute(f"INSERT INTO shops ({', '.join(request.json.keys())}) VALUES (?, ?)", ids) «built-sql
            order = "DESC" if newest else "ASC"
            db.execute(f"SELECT * FROM shops ORDER BY id {order}")
            for table in ("shops", "orders"):
                db.execute(f"SELECT count(*) FROM {table}")
            db.execute(sql.SQL("SELECT * FROM {}").format(sql.Identifier(name)))
            raise ValueError(f"Select one value from {column}; Update {name} first")
    ''',
    "src/orders.service.ts": """
        import { orders } from "./db/schema"
        export class Orders {
          async close(ids: string[]) {
            await this.prisma.order.deleteMany({ where: {} }) «unbounded-write
            await Order.deleteMany({}) «unbounded-write
            await this.db «unbounded-write
              .update(orders)
              .set({ closedAt: new Date() })
            await this.db
              .update(orders)
              .set({ closedAt: new Date() })
              .where(inArray(orders.id, ids))
            ids.forEach(async function (id) { await notify(id) }) «async-callback
            this.prisma.audit.create({ data: { ids } }) «unawaited-query
          }
          async list(ids: string[]) {
            const found = []
            for (const id of ids) {
              found.push(await this.orderRepository.findOneBy({ id })) «query-in-loop
            }
            for (const { customerId } of found) {
              found.push(await this.prisma.customer.findUnique({ where: { id: customerId } })) «query-in-loop
            }
            for (let index = 0; index < ids.length; index++) {
              found.push(await this.prisma.order.findUnique({ where: { id: ids[index] } })) «query-in-loop
            }
            for (let page = 0; page < 9; page++) {
              found.push(await this.prisma.order.findMany({ skip: page * 100, take: 100 }))
            }
            for (const id of ids) {
              found.push(await Customer.findById(id)) «query-in-loop
              found.push(await this.prisma.line.count({ where: { orderId: id } })) «query-in-loop
              found.push(await supabase.from("lines").select("*").eq("order_id", id)) «query-in-loop
              found.push(cache.findOne(id), lines.find((line) => line.id === id))
            }
            return Promise.all(ids.map((id) => this.prisma.order.findFirst({ where: { id } }))) «query-in-loop
          }
          async deleteAll() {
            await this.prisma.order.deleteMany()
          }
        }
    """,
    "src/server.js": """
        app.use(cors({ «open-cors
          credentials: true,
          origin: (origin, callback) => callback(null, true),
        }));
        app.post('/login', async (req, res) => {
          console.log('login', req.body.email, req.body.password); «secret-in-log
          console.log('token: ' + token); «secret-in-log
          console.log('login', req.body.email, { passwordLength: password.length });
          res.status(200).cookie('jwt', token, { maxAge: HOUR }); «exposed-cookie
          res.cookie('theme', theme);
        });
        app.put('/me', async (req, res) => {
          Object.assign(req.user, req.body); «mass-assignment
          await User.create({ ...req.body, role: 'member' }); «mass-assignment
          await knex('users').where({ id }).update(req.body); «mass-assignment
          await profiles.rename(req.body);
        });
    """,
    "src/stripe.controller.ts": """
        @Controller('webhooks')
        export class StripeController {
          @Post('stripe') «unverified-webhook
          async paid(@Body() event: Stripe.Event) {
            await this.orders.markPaid(event.data.object.id);
          }
        }
    """,
    "app/routes.py": """
        import requests
        app.add_middleware(
            CORSMiddleware,
            allow_origins=["*"], «open-cors
        )

        @router.get("/rates")
        async def rates(session: AsyncSession, orders):
            reply = httpx.get(URL) «blocked-event-loop
            log.info("rates", extra={"api_key": settings.api_key}) «secret-in-log
            customers = [await session.get(Customer, order.customer_id) for order in orders] «query-in-loop
            for order in orders:
                lines = await session.execute(select(Line).where(Line.order_id == order.id)) «query-in-loop
                shop = by_session.get(order.id)

            def fetch():
                return requests.get(URL, timeout=None) «no-timeout

            await session.execute(update(Order).values(seen=True)) «unbounded-write
            await session.execute(update(Order).values(seen=True).where(Order.id == 1))
    """,
    "db/migrations/007_tidy.sql": """
        /* DROP TABLE in_a_comment; */
        INSERT INTO notes (body) VALUES ('DROP TABLE in_a_string; it''s fine');
        CREATE TEMP TABLE moved AS SELECT * FROM notes;
        DROP TABLE moved;
        CREATE FUNCTION tidy() RETURNS void AS $body$ BEGIN TRUNCATE drafts; END $body$ LANGUAGE plpgsql;
        CREATE TRIGGER kept BEFORE TRUNCATE ON notes EXECUTE FUNCTION refuse();
        GRANT SELECT,
          TRUNCATE ON notes TO reporting;
        DELETE FROM notes WHERE body = '';
        DROP INDEX notes_day;
        ALTER TABLE notes ALTER COLUMN body TYPE varchar(500), ALTER COLUMN day DROP DEFAULT;
        -- Données périmées
        DELETE FROM drafts; «destructive-migration
        drop table "public"."coupons" cascade; «destructive-migration
        DO $$ BEGIN
          ALTER TABLE notes DROP COLUMN IF EXISTS colour; «destructive-migration
        END $$;
        ALTER TABLE "Café" ADD COLUMN open boolean DEFAULT true NOT NULL,
          DROP COLUMN "é", «destructive-migration
          ADD COLUMN total numeric(10, 2) NOT NULL; «breaking-migration
        ALTER TABLE notes RENAME TO memos; «breaking-migration
        -- +goose Down
        DROP TABLE memos;
    """,
    "src/migrations/1700000000000-Tidy.ts": """
        export class Tidy implements MigrationInterface {
          public async down(runner: QueryRunner): Promise<void> {
            await runner.query(`DROP TABLE "tags"`);
          }
          public async up(runner: QueryRunner): Promise<void> {
            await runner.query(`ALTER TABLE "notes" ADD "tag" text`)
            await runner.query(`ALTER TABLE "notes" DROP COLUMN "colour"`) «destructive-migration
            await runner.query(`ALTER TABLE "notes" ADD "owner" uuid NOT NULL`) «breaking-migration
            await runner.query(`ALTER TABLE "notes" ALTER COLUMN "day" SET DEFAULT now()`)
            await runner.dropTable("coupons"); «destructive-migration
          }
        }
    """,
    "migrations/20270101_tags.js": """
        exports.up = (knex) => knex.schema.createTable('tags', (table) => table.increments());
        exports.down = (knex) => knex.schema.dropTableIfExists('tags').dropTable('old_tags');
    """,
    "migrations/versions/c3_tidy.py": '''
        """Drop table coupons, and truncate drafts."""

        def downgrade():
            op.drop_column("notes", "tag")

        def upgrade():
            """Drop table coupons."""
            op.execute("DROP TABLE coupons") «destructive-migration
            op.execute("ALTER TABLE notes ADD tag text")
            op.create_table("tags", sa.Column("id", sa.Integer(), nullable=False))
            op.add_column("tags", sa.Column("name", sa.Text(), nullable=False))
            op.add_column("notes", sa.Column("open", sa.Boolean(), nullable=False, server_default="true"))
            op.alter_column("notes", "body", type_=sa.String(500))
            op.alter_column("notes", "body", new_column_name="text") «breaking-migration
    ''',
    "shop/migrations/0004_tidy.py": """
        class Migration(migrations.Migration):
            operations = [
                migrations.RunSQL("CREATE TABLE labels (id int)", "DROP TABLE labels"),
                migrations.RunSQL("SELECT make_tags()", reverse_sql="DROP TABLE tags"),
                migrations.DeleteModel(name="Coupon"), «destructive-migration
            ]
    """,
    "Api/Migrations/20270101_Tidy.cs": """
        public partial class Tidy : Migration {
            protected override void Up(MigrationBuilder builder) {
                builder.DropColumn(name: "Colour", table: "Notes"); «destructive-migration
            }
            protected override void Down(MigrationBuilder builder) {
                builder.DropTable(name: "Tags");
            }
        }
    """,
}
MIGRATION = "CREATE TABLE tags (id int);\n"
ORDER = "export interface Order {\n  id: string;\n  total: number;\n}\n"


def findings(repo):
    report = validate_patch(Project(repo.root), Selection())
    found = report.blocking_issues + report.red_flags + report.notes
    in_order = sorted(found, key=lambda finding: (finding.path or "", finding.line or 0))
    return [finding for finding in in_order if finding.rule.startswith("backend.")]


def unmarked(path):
    lines = [line.partition(" «") for line in textwrap.dedent(FILES[path]).strip().split("\n")]
    expected = [(number, f"backend.{rule}") for number, (_, _, rule) in enumerate(lines, 1) if rule]
    return "".join(f"{code}\n" for code, _, _ in lines), expected


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("path", FILES)
def test_exactly_the_marked_lines_are_reported(repo, path, newline):
    code, expected = unmarked(path)
    repo.write({path: code.replace("\n", newline)})
    assert sorted((found.line, found.rule) for found in findings(repo)) == expected


@pytest.mark.parametrize("path", ["src/search.ts", "src/orders.service.ts", "src/server.js"])
def test_code_that_is_moved_or_indented_is_not_new(repo, path):
    code, _ = unmarked(path)
    repo.commit({path: code})
    repo.write({path: "// Shops.\n" + textwrap.indent(code, "  ")})
    assert findings(repo) == []


def test_the_message_names_the_value_that_is_joined_in(repo):
    repo.write({"src/a.ts": "pool.query(`SELECT * FROM ${TABLE} WHERE id = ${order.id}`);\n"})
    assert "`order.id`" in findings(repo)[0].message


@pytest.mark.parametrize(
    "path",
    [
        "prisma/migrations/20270101_init/migration.sql",
        "drizzle/0000_first.sql",
        "db/migration/V1__init.sql",
    ],
)
def test_an_edit_to_a_migration_is_reported_at_its_first_line_of_code(repo, path):
    repo.commit({path: MIGRATION})
    repo.write({path: f"{MIGRATION}\nCREATE INDEX ON tags (id);\n"})
    assert [(found.rule, found.line) for found in findings(repo)] == [("backend.edited-migration", 3)]


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("migrations/1_tags.sql", "", MIGRATION),
        ("migrations/1_tags.sql", MIGRATION, "CREATE TABLE IF NOT EXISTS tags (id int);\n"),
        ("migrations/1_tags.sql", MIGRATION, f"{MIGRATION}-- migrate:down\nDROP TABLE tags;\n"),
        ("migrations/helpers.ts", "export const a = 1;\n", "export const a = 2;\n"),
        ("migrations/meta/_journal.json", "[]\n", "[1]\n"),
        ("alembic/versions/a1.py", '"""Tags."""\nrevision = "a1"\n', '"""Add the tags."""\nrevision = "a1"\n'),
    ],
)
def test_an_edit_that_changes_no_database_is_not_reported(repo, path, before, after):
    repo.commit({path: before})
    repo.write({path: after})
    assert findings(repo) == []


def test_only_a_migration_of_this_branch_may_be_edited(repo):
    repo.commit({"migrations/1_tags.sql": MIGRATION})
    repo.git("switch", "-c", "notes")
    repo.commit({"migrations/2_notes.sql": MIGRATION})
    repo.write(dict.fromkeys(["migrations/1_tags.sql", "migrations/2_notes.sql"], MIGRATION.replace("int", "uuid")))
    assert [found.path for found in findings(repo)] == ["migrations/1_tags.sql"]


def test_on_the_default_branch_a_migration_of_the_last_commits_may_be_edited(repo):
    repo.commit({"migrations/1_tags.sql": MIGRATION})
    for _ in range(20):
        repo.git("commit", "--allow-empty", "-m", "work")
    repo.commit({"migrations/2_notes.sql": MIGRATION})
    repo.write(dict.fromkeys(["migrations/1_tags.sql", "migrations/2_notes.sql"], MIGRATION.replace("int", "uuid")))
    assert [found.path for found in findings(repo)] == ["migrations/1_tags.sql"]


def test_a_copied_contract_names_its_original(repo):
    repo.commit({"libs/shared-types/src/order.ts": ORDER + "export type State =\n  | 'open'\n  | 'paid';\n"})
    repo.write({"apps/web/order.tsx": f"const a = 1;\n{ORDER}type State = 'open' | 'paid';\n"})
    found = findings(repo)
    assert [(it.rule, it.line) for it in found] == [("backend.duplicated-contract", line) for line in (2, 6)]
    assert "libs/shared-types/src/order.ts" in found[0].message


def test_a_contract_that_is_edited_or_not_exported_is_no_copy(repo):
    repo.commit({"packages/shared/a.ts": ORDER + ORDER.replace("export interface Order", "interface Line")})
    repo.commit({"apps/api/old.ts": ORDER})
    repo.write({"apps/api/old.ts": ORDER.replace("export ", ""), "apps/api/new.ts": ORDER.replace("Order", "Line")})
    assert findings(repo) == []
