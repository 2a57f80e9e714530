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
