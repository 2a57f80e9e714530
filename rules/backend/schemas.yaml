domain: backend

blocking_rules:
  - id: backend.migration-graph
    phase: 3
    title: The migrations cannot be run in one order
    why: The tool refuses to migrate or skips a step, and that is first seen on the database that is being deployed.
    fix: Give the new migration an id of its own and put it after the latest one, or merge the heads. Keep a migration that another names.
    keywords: [migration, alembic, revision, migration number, merge heads, numéro de migration]
    match:
      changed: {check: schemas.migration_graph}
    examples:
      bad:
        - base: {supabase/migrations/007_tags.sql: 'CREATE TABLE tags (id int);'}
          files: {supabase/migrations/007_notes.sql: 'CREATE TABLE notes (id int);'}
        - base:
            alembic/versions/a1.py: "revision = 'a1'\ndown_revision = None\n"
            alembic/versions/b2.py: "revision = 'b2'\ndown_revision = 'a1'\n"
          files:
            alembic/versions/c3.py: "revision = 'c3'\ndown_revision = 'a1'\n"
      good:
        - base: {supabase/migrations/007_tags.sql: 'CREATE TABLE tags (id int);'}
          files: {supabase/migrations/008_notes.sql: 'CREATE TABLE notes (id int);'}

red_flags:
  - id: backend.schema-without-migration
    title: A model changed and no migration makes the change
    why: The tests build their database from the models and pass. A deployed database keeps the old shape, and its first query fails.
    fix: Generate the migration, read it, and commit it with the model.
    keywords: [data model, add column, new table, schema change, migration, modèle de données, nouvelle table, colonne]
    applies_when: [migrations]
    match:
      changed: {check: schemas.without_migration}
    examples:
      bad:
        - base: &tags
            prisma/schema.prisma: "model Tag {\n  id Int @id\n}\n"
            prisma/migrations/1_tags/migration.sql: 'CREATE TABLE "Tag" ("id" INTEGER);'
          files:
            prisma/schema.prisma: &coloured_tags "model Tag {\n  id Int @id\n  colour String?\n}\n"
      good:
        - base: *tags
          files:
            prisma/schema.prisma: *coloured_tags
            prisma/migrations/2_colour/migration.sql: 'ALTER TABLE "Tag" ADD COLUMN "colour" TEXT;'

  - id: backend.unknown-column
    title: A query names a table or a column that the schema lacks
    why: A mocked database accepts any name. The real one refuses the query when a user first reaches it.
    fix: Use the name that the schema has, or add it with a migration. If the change removes it, update the queries that still use it.
    keywords: [query, column, table, rename column, drop column, requête, colonne]
    match:
      changed: {check: schemas.unknown_columns}
    words:
      # The tables that a database, an extension or a tool makes by itself.
      system_tables:
        - '(pg|sqlite|django|auth|knex|flyway|typeorm|spatial|geometry|timescaledb)_\w+'
        - '_\w+|\w*migrations?|alembic_version|dual'
    examples:
      bad:
        - base: &notes {supabase/migrations/1_notes.sql: 'CREATE TABLE notes (id int, body text);'}
          files: {src/notes.ts: 'await supabase.from("notes").select("id, title");'}
        - base:
            supabase/migrations/1_notes.sql: 'CREATE TABLE notes (id int, body text);'
            src/notes.ts: 'await supabase.from("notes").select("id, body");'
          files: {supabase/migrations/2_trim.sql: 'ALTER TABLE notes DROP COLUMN body;'}
      good:
        - base: *notes
          files: {src/notes.ts: 'await supabase.from("notes").select("id, body");'}
        - base: *notes
          files: {src/notes.ts: 'await db.query(`WITH mine AS (SELECT id FROM notes), ${ranking} SELECT * FROM ranked`);'}

  - id: backend.non-atomic-writes
    title: Writes that depend on each other are not in one transaction
    why: When the second write fails the first one stays, and nothing puts the data right again.
    fix: Make the writes in one transaction, or in one database function where the client has no transactions.
    keywords: [transaction, atomic, transfer, balance, stock, atomique, virement, solde]
    match:
      changed: {check: schemas.non_atomic_writes}
    words:
      # What must add up. Each is looked for in lower case, with spaces between the words of a name.
      amounts: ['\b(balances?|stocks?|inventory|credits?|points|wallets?|seats|quantity|solde|saldo)\b']
      # A mark that one row has, and that a write takes from it so that another can get it.
      unset_marks: ['(?i)\b(?:is_?)?(?:default|primary|current)\s*[:=]\s*false']
      # The tables whose rows a system can do without.
      side_records: ['(^|[_.])(audits?|logs?|events?|history|activity|activities|notifications?|alerts?|analytics|metrics|caches?|tokens?|sessions?|codes?|otps?)($|_)', '^(email_)?verifications?$|password_reset|rate_limit']
      # A filter on a list of the rows' own ids, or on their age.
      chosen_rows: ['\.in_?\(\s*["'']id["'']|\bid: \{\s*in:|inArray\(\w+\.id,|\.id\.in_\(|\b(?:id|pk)__in=', '\blte?[:(]|__lte?=|\s<=?\s']
      # The functions and the files that compute rows from other data, so that another run puts them right.
      deriving: ['(^|_)((re)?(compute|calculate|generate)|rebuild|reindex|refresh)($|_)']
      # The functions that make a row only where it is missing, so a second attempt finds it.
      find_or_make: [_or_create, '^ensure_']
      # The functions and the files that only make up data.
      not_product_functions: ['(^|_)(seed|demo|fixtures?|simulator|test)($|_)']
    examples:
      bad:
        - files:
            src/transfer.ts: |
              export async function transfer(from, to, amount) {
                await prisma.account.update({ where: { id: from }, data: { balance: { decrement: amount } } });
                await prisma.account.update({ where: { id: to }, data: { balance: { increment: amount } } });
              }
      good:
        - files:
            src/transfer.ts: |
              export async function transfer(from, to, amount) {
                await prisma.$transaction([
                  prisma.account.update({ where: { id: from }, data: { balance: { decrement: amount } } }),
                  prisma.account.update({ where: { id: to }, data: { balance: { increment: amount } } }),
                ]);
              }
