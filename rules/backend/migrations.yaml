domain: backend

patterns:
  - id: backend.expand-then-contract
    title: Migrate so that the running version keeps working
    why: During a deploy, and after a rollback, the old code runs against the new schema and the existing rows.
    fix: Add the column as nullable or with a default, backfill in batches, switch the code, and drop the old one in a later release.
    keywords: [migration, add column, rename column, backfill, alter table, schema change, alembic, colonne, reprise de données, évolution du schéma]

  - id: backend.database-constraints
    title: State the data's rules in the schema
    why: Scripts, jobs and the next service write to the table without passing through your validation.
    fix: Declare NOT NULL, foreign keys, unique and check constraints, and commit the generated migration with the schema.
    keywords: [data model, create table, database schema, entity, constraint, foreign key, modèle de données, contrainte, clé étrangère, entité]

blocking_rules:
  - id: backend.destructive-migration
    phase: 3
    title: A migration destroys data
    why: Rolling the deploy back does not bring the rows back, and the version still running reads them until it stops.
    fix: Stop using the table or column first, copy what must be kept, and drop it in a later release.
    keywords: [migration, drop column, drop table, truncate, data loss, supprimer une colonne, supprimer une table, perte de données]
    match:
      check: migrations.destructive
      kinds: [source]
      files: &migrations
        - '**/{migrations,migration,Migrations,migrate}/**/*.{sql,py,ts,js,mjs,cjs,cs,php,rb}'
        - '**/{alembic,drizzle,flyway,changelog}/**/*.sql'
        - '**/alembic/versions/**/*.py'
        - 'V[0-9]*__*.sql'
        - '*.up.sql'
      exclude_roles: [archived]
      exclude: &not_forward
        - '*{rollback,revert,undo,ROLLBACK,REVERT,UNDO}*'
        - '{down,*[._-]down}.sql'
        - 'U[0-9]*__*.sql'
        - '{down,revert,archive,_archive}/'
        - '{env,__init__}.py'
        - '{index,migrate,run*}.{ts,js,mjs,cjs}'
      trigger: '(?i)drop|truncate|delete|remove'
    words:
      # The functions and arguments that undo a migration. What they do does not count.
      ways_back: &ways_back ['[dD]own', '(downgrade|reverse|backward|undo|revert|rollback)\w*']
      drop_calls: ['drop_(table|column)', '[dD]rop(Table(IfExists)?|Columns?|IfExists)', 'remove(Column|_column)', DeleteModel, RemoveField]
      # What follows ADD or DROP in an ALTER TABLE that is not about a column.
      not_columns: &not_columns
        [constraint, default, not, index, key, primary, foreign, check, identity, expression, partition, unique, trigger, policy]
    examples:
      bad:
        - {path: prisma/migrations/0002_trim/migration.sql, code: 'ALTER TABLE "orders" DROP COLUMN "note";'}
        - {path: drizzle/0003_trim.sql, code: "alter table orders\n  add column memo text,\n  drop note;"}
        - {path: supabase/migrations/004_reset.sql, code: 'TRUNCATE orders;'}
        - {path: migrations/4_memo.sql, code: "-- Add the memo column that support asked for to orders.\n\nTRUNCATE orders;"}
        - {path: migrations/5_pasted.sql, code: "ALTER\u00a0TABLE\u00a0orders\u00a0DROP\u00a0COLUMN\u00a0note;"}
        - {path: alembic/versions/a2_pasted.py, code: "op.execute('DROP\u00a0TABLE\u00a0coupons')\n"}
        - {path: db/V5__drop.sql, code: 'DROP TABLE IF EXISTS public.coupons;'}
        - {path: alembic/versions/a1_trim.py, code: "def upgrade():\n    op.drop_column('orders', 'note')\n"}
        - {path: shop/migrations/0002_trim.py, code: "operations = [migrations.RemoveField('order', 'note')]\n"}
        - {path: src/migrations/17-trim.ts, code: "export async function up(db) {\n  await db.query(`DROP TABLE \"coupons\"`);\n}\n"}
      note:
        - base: {migrations/1_rates.sql: 'CREATE TABLE rates (id int);'}
          files: {migrations/2_reset.sql: "-- We empty rates, since the nightly import fills it again.\nTRUNCATE rates;"}
      good:
        - {path: migrations/2_note.sql, code: "-- To undo: DROP TABLE notes;\nALTER TABLE orders ALTER note DROP NOT NULL, DROP CONSTRAINT note_fk;"}
        - {path: migrations/2_note.sql, code: "-- migrate:up\nCREATE INDEX ON notes (day);\n-- migrate:down\nDROP TABLE notes;"}
        - {path: migrations/4_view.sql, code: "DROP TABLE shop.daily_mv;\nCREATE MATERIALIZED VIEW shop.daily_mv TO shop.daily AS SELECT 1;"}
        - {path: migrations/2_ROLLBACK_NOTES.sql, code: 'DROP TABLE notes;'}
        - {path: migrations/2_note.down.sql, code: 'DROP TABLE notes;'}
        - {path: migrations/3_copy.sql, code: "CREATE TABLE new_notes (id int);\nDROP TABLE notes;\nALTER TABLE new_notes RENAME TO notes;"}
        - {path: alembic/versions/a1_note.py, code: "def upgrade():\n    pass\n\ndef downgrade():\n    op.drop_table('notes')\n"}

red_flags:
  - id: backend.breaking-migration
    title: A migration breaks on existing rows or running code
    why: It passes on an empty development database and fails in production, halfway through a deploy.
    fix: Add a nullable column or give it a default, backfill it, then tighten. Rename or retype through a new column.
    keywords: [migration, rename column, not null, column type, required column, renommer une colonne, colonne obligatoire]
    match:
      check: migrations.breaking
      kinds: [source]
      files: *migrations
      exclude_roles: [archived]
      exclude: *not_forward
      trigger: '(?i)alter|rename|add_column'
    words:
      ways_back: *ways_back
      not_columns: *not_columns
      rename_calls: [rename_table, '[rR]ename(Table|Column)', 'Rename(Field|Model)']
      # A change to one of these is nearly always a widening, which costs nothing.
      text_types: [text, string, varchar, character]
    examples:
      bad:
        - {path: drizzle/0004_owner.sql, code: 'ALTER TABLE "orders" ADD COLUMN "owner_id" uuid NOT NULL;'}
        - {path: migrations/5_rename.sql, code: 'ALTER TABLE orders RENAME COLUMN note TO memo;'}
        - {path: migrations/6_type.sql, code: 'ALTER TABLE orders ALTER COLUMN total SET DATA TYPE integer;'}
        - {path: alembic/versions/b2_owner.py, code: "def upgrade():\n    op.add_column('orders', sa.Column('owner', sa.String(40), nullable=False))\n"}
        - {path: shop/migrations/0003_memo.py, code: "operations = [migrations.RenameField('order', 'note', 'memo')]\n"}
      good:
        - {path: drizzle/0004_total.sql, code: 'ALTER TABLE orders ADD COLUMN total numeric(10, 2) NOT NULL DEFAULT 0;'}
        - {path: drizzle/0004_new.sql, code: "CREATE TABLE tags (id int);\nALTER TABLE tags ADD COLUMN name text NOT NULL;"}
        - {path: migrations/5_check.sql, code: 'ALTER TABLE orders ADD CONSTRAINT paid CHECK (paid_at IS NOT NULL);'}
        - {path: alembic/versions/b2_key.py, code: "def upgrade():\n    op.drop_constraint('uq_name', 'tags', type_='unique')\n"}

  - id: backend.edited-migration
    title: An existing migration was edited
    why: A database that already ran it never gets the edit, so environments drift apart or the checksum fails the deploy.
    fix: Restore the file and put the change in a new migration, unless no database has been able to run this one.
    keywords: [migration, schema drift, checksum, fix migration, modifier une migration, dérive du schéma]
    match:
      check: migrations.edited
      kinds: [source]
      files:
        - '**/{migrations,migration,Migrations,migrate,drizzle}/**/{,V,Version}[0-9]*.{sql,py,ts,js,mjs,cjs,cs,php,rb}'
        - '**/migrations/*/{migration,up}.sql'
        - '**/{alembic,migrations}/versions/**/*.py'
        - 'V[0-9]*__*.sql'
      exclude_roles: [archived]
      exclude: *not_forward
    words:
      ways_back: *ways_back
      # An edit repairs a migration that could not run if it adds one of these guards, or a comment that says why it failed.
      guards: ['pg_(policies|trigger|constraint|type)', information_schema, duplicate_object, inspector, has_table]
      failure_notes:
        - 'already (exist|created|added)|duplicate (index|column|table)|created (by|in) '
        - "(does|did)( not|n't) (exist|have)|cannot|can't"
        - "existe d[ée]j[àa]|n'existe pas|ne peut pas"
    examples:
      bad:
        - path: prisma/migrations/0001_init/migration.sql
          was: "CREATE TABLE tags (id int);\n"
          code: "CREATE TABLE tags (id int, name text);\n"
        - path: supabase/migrations/001_tags.sql
          was: "CREATE TABLE tags (id int);\n"
          code: "CREATE TABLE tags (id int);\nCREATE INDEX ON tags (id);\n"
      note:
        - path: migrations/003_view.sql
          was: "CREATE VIEW days AS SELECT o.date FROM orders o;\n"
          code: "CREATE VIEW days AS SELECT o.placed_at FROM orders o;\n"
        - base: {migrations/1_tags.sql: 'CREATE TABLE tags (id int);'}
          files:
            migrations/1_tags.sql: 'CREATE TABLE tags (id int, name text);'
            migrations/2_names.sql: 'ALTER TABLE tags ADD COLUMN IF NOT EXISTS name text;'
        - path: supabase/migrations/002_colours.sql
          was: "INSERT INTO colours VALUES ('red') ON CONFLICT DO NOTHING;\n"
          code: "INSERT INTO colours VALUES ('red'), ('blue') ON CONFLICT DO NOTHING;\n"
        - path: alembic/versions/a1_tags.py
          was: "from typing import Union\nrevision: Union[str, None] = 'a1'\ndown_revision = 'a0'\n"
          code: "revision: str | None = \"a1\"\ndown_revision = \"b0\"\n"
      good:
        - {path: supabase/migrations/002_tags.sql, code: "CREATE TABLE tags (id int);\n"}
        - path: supabase/migrations/001_tags.sql
          was: "CREATE TABLE tags (id int);\n"
          code: "-- Labels of an order.\nCREATE TABLE tags (\n  id int\n);\n"
        - path: migrations/004_index.sql
          was: "CREATE INDEX tags_id ON tags (id);\n"
          code: "-- tags_id already exists since 001.\n"

  - id: backend.schema-sync
    title: The schema is pushed to the database without a migration
    why: To make the tables fit the models, the tool drops columns and their data without asking.
    fix: Generate a migration, review it, and apply that in every shared environment.
    keywords: [db push, synchronize, deploy database, schema sync, synchronisation du schéma, déploiement de la base]
    match:
      - languages: [typescript, javascript]
        kinds: [source]
        exclude: &one_off ['{scripts,seeds,seeders}/', '*{seed,test}*']
        trigger: 'synchronize: true|\.sync\(\{'
        regex: '\bsynchronize: true|\.sync\(\{\s*(?:force|alter): true'
        within: code
        unless_near: {regex: ':memory:|NODE_ENV', lines: 6}
      - files: ['Dockerfile*', '*entrypoint*', '*{deploy,release}*.{sh,yml,yaml}', Procfile, '{railway,render,fly,vercel}.*']
        trigger: 'accept-data-loss|force-reset|migrate reset|kit push'
        regex: 'db push.* --(?:accept-data-loss|force-reset)|prisma migrate reset|drizzle-kit push.* --force'
        within: code-and-strings
      - files: [package.json]
        trigger: 'accept-data-loss'
        regex: '"(?:start|build|deploy|postinstall|vercel-build)(?::prod)?":.*--accept-data-loss'
    examples:
      bad:
        - 'TypeOrmModule.forRoot({ type: "postgres", synchronize: true });'
        - {path: Dockerfile, code: 'CMD npx prisma db push --accept-data-loss && node dist/main.js'}
        - {path: package.json, code: '{"scripts": {"build": "prisma db push --accept-data-loss && next build"}}'}
      good:
        - 'new DataSource({ type: "sqlite", database: ":memory:", synchronize: true });'
        - {path: Dockerfile, code: 'CMD npx prisma migrate deploy && node dist/main.js'}

  - id: backend.float-money
    title: Money is stored as a float
    why: A binary float cannot hold 0.10, so totals drift from the sum of their lines.
    fix: Use a decimal column, or an integer of minor units.
    keywords: [price column, amount, balance, decimal, colonne de prix, montant, solde]
    match:
      - languages: [prisma, sql]
        exclude_roles: [archived]
        kinds: [source]
        # Prisma and Drizzle write these from a model, which is where the type is chosen.
        exclude: [migration.sql, '**/drizzle/**/*.sql']
        trigger: '(?i)float|real|double'
        regex: '(?i)(?:^|[(,]|COLUMN)[ \t]*["`]?\w*(?:price|amount|balance|fee|salary|prix|montant)["`]?[ \t]+(?:float[48]?|real|double)\b'
        within: code
        # An amount or a balance can also count points or litres.
        when_file: &about_money '(?i)price|prix|salary|currency|devise|payment|paiement|invoice|facture'
      - languages: [typescript, python]
        kinds: [source]
        trigger: '\breal\(|doublePrecision\(|\bFloat(?:Field)?\b'
        regex: '(?i:price|amount|balance|fee|salary|prix|montant)(?:: (?:real|doublePrecision)\(|(?::[^=\n]+)? = (?:models\.FloatField\(|(?:\w+\.)?(?:Column|mapped_column)\((?:\w+\.)?Float\b))'
        within: code
        when_file: *about_money
    examples:
      bad:
        - {path: prisma/schema.prisma, code: "model Line {\n  unitPrice Float\n}\n"}
        - {path: src/schema.ts, code: "const lines = pgTable('lines', { price: real('price') });"}
        - {path: shop/models.py, code: "class Line(models.Model):\n    price = models.FloatField()\n"}
      good:
        - {path: prisma/schema.prisma, code: "model Line {\n  unitPrice Decimal\n  weight Float\n  priceRatio Float\n}\n"}
        - {path: prisma/migrations/2_lines/migration.sql, code: 'CREATE TABLE "lines" ("price" REAL);'}
