domain: backend

red_flags:
  - id: backend.lost-condition
    title: A condition of this query does not reach the database as it is written
    why: The language evaluates it first, or the builder replaces it, or SQL compares it with NULL. The query then matches other rows than were meant.
    fix: Join conditions with the builder's `and` in one `where`, and test for null with `isNull`, `.is()` or `.is_(None)`.
    keywords: [filter, where clause, query builder, filtre, requête]
    match:
      - languages: [typescript, tsx, javascript]
        kinds: [source]
        trigger: ['drizzle-orm', '\) *&&\s+(?:eq|ne|isNull|gte?|lte?|inArray)\(|, null\)|\)\s*\.where\([^;]*\)\s*\.where\(']
        utils:
          condition: {kind: call_expression, has: {field: function, regex: '^(eq|ne|gte?|lte?|isNull|isNotNull|inArray|i?like)$'}}
        ast:
          any:
            - kind: binary_expression
              all: [{has: {field: left, matches: condition}}, {has: {field: right, matches: condition}}]
            - {kind: call_expression, regex: '^(eq|ne)\([\w.]+, null\)$'}
            - {pattern: $QUERY.where($FIRST).where($SECOND)}
          # Around a syntax error, the parser joins calls that do not belong together.
          not: {has: {kind: ERROR, stopBy: end}}
      - languages: [typescript, tsx, javascript]
        kinds: [source]
        trigger: ', null\)'
        regex: '\.n?eq\(["'']\w+["''], null\)'
        within: code-and-strings
      - languages: [python]
        kinds: [source]
        trigger: ['\b(?:sqlalchemy|sqlmodel)\b', '\b[A-Z]\w+\.\w+ is (?:not )?(?:None|True|False)|\bnot [A-Z]\w+\.\w+|\b(?:and|or) [A-Z]\w+\.\w+ ']
        utils:
          column: {kind: attribute, regex: '^[A-Z]\w*[a-z]\w*\.[a-z_]+$', not: {regex: '(Settings|Config)\.'}}
          comparison: {kind: comparison_operator, has: {nthChild: 1, matches: column}}
        ast:
          any:
            - {matches: comparison, regex: '^\S+ is '}
            - {kind: not_operator, has: {matches: column}}
            - {kind: boolean_operator, all: [{has: {field: left, matches: comparison}}, {has: {field: right, matches: comparison}}]}
          inside: {kind: argument_list, inside: {kind: call, has: {field: function, regex: '(\.where|\.filter|^and_|^or_)$'}}}
    examples:
      bad:
        - "import { eq } from 'drizzle-orm';\ndb.select().from(carts).where(eq(carts.id, id) && eq(carts.owner, owner));"
        - "import { eq } from 'drizzle-orm';\ndb.select().from(carts).where(eq(carts.id, id)).where(eq(carts.owner, owner));"
        - "supabase.from('carts').select().eq('closed_at', null);"
        - "from sqlalchemy import select\nselect(Cart).where(Cart.closed_at is None)\n"
        - "from sqlalchemy import select\nselect(Cart).where(not Cart.closed)\n"
      good:
        - "import { and, eq } from 'drizzle-orm';\ndb.select().from(carts).where(and(eq(carts.id, id), owner && eq(carts.owner, owner)));"
        - "import { eq } from 'drizzle-orm';\ndb.select().from(carts).where(mine).where(eq(carts.id, id) total: 0);"
        - "from sqlalchemy import select\nselect(Cart).where(Cart.closed_at.is_(None))\n"
        - "from sqlalchemy import select\nselect(Cart).where(not Settings.is_closed)\n"

  - id: backend.reserved-attribute
    title: A SQLAlchemy model has a column attribute called `metadata`
    why: The declarative base keeps that name for itself, so importing the model raises an error.
    fix: Give the attribute another name, and pass "metadata" as the column's.
    keywords: [sqlalchemy, metadata, model, métadonnées, modèle]
    stack: [sqlalchemy]
    match:
      languages: [python]
      kinds: [source]
      trigger: '    metadata'
      regex: '^    metadata(?:: [^=\n]+)? = (?:\w+\.)?(?:Column|mapped_column)\('
    examples:
      bad: ["class Order(Base):\n    metadata = Column(JSON)\n"]
      good: ["class Order(Base):\n    details = Column('metadata', JSON)\n"]

  - id: backend.type-only-injection
    title: NestJS needs this class at run time, and it is imported only as a type
    why: The compiler erases the import, so the injector cannot resolve the parameter and the application does not start.
    fix: Import the class without `type`.
    keywords: [nestjs, dependency injection, import type, injection de dépendances]
    stack: [nestjs]
    match:
      languages: [typescript]
      kinds: [source]
      trigger: ['@(?:Injectable|Controller)\(', '^import type .*(?:Service|Repository|Reflector)\b']
      ast:
        kind: required_parameter
        not: {has: {kind: decorator}}
        has: {field: type, has: {kind: type_identifier, pattern: $CLASS, regex: '^([A-Z][a-z]\w*(Service|Repository)|Reflector)$'}}
        inside:
          inside:
            kind: method_definition
            has: {field: name, regex: '^constructor$'}
            inside:
              kind: export_statement
              stopBy: end
              regex: '^@(Injectable|Controller)\('
              follows: {kind: import_statement, regex: '^import type ', stopBy: end, has: {stopBy: end, kind: identifier, pattern: $CLASS}}
    examples:
      bad: ["import type { TaxService } from './tax';\n@Injectable()\nexport class Cart { constructor(private tax: TaxService) {} }"]
      good:
        - "import { TaxService } from './tax';\n@Injectable()\nexport class Cart { constructor(private tax: TaxService) {} }"
        - "import type { TaxService } from './tax';\n@Injectable()\nexport class Cart { constructor(@Inject(TAX) private tax: TaxService) {} }"

  - id: backend.unscoped-query
    title: A query lacks the filter that the others on its table have
    why: Without it, the query reaches another tenant's rows, or rows that users have deleted.
    fix: Add the filter. If the query must see every row, say so in a comment or in its function's name.
    keywords: [tenant, multi-tenant, soft delete, workspace, locataire, suppression logique]
    match:
      changed: {check: conventions.unscoped_queries}
      trigger: '\.(?:find(?:Many|First|Unique)\w*|count|(?:update|delete)Many|from|where|query|filter_by)\(|\bselect\(|\bwhere:|\b(?:FROM|UPDATE|WHERE|AND)\s|\.find(?:One)?By\(|\b(?:eq|withTenant)\(|_id == |\n *(?:tenant|workspace|organi[sz]ation|org|company)Id[,:]'
    words:
      # Plain names in snake case. Code may spell them in camel case.
      tenant_columns: [tenant_id, with_tenant, workspace_id, organization_id, organisation_id, org_id, company_id, client_id, family_id, household_id]
      # These count only where a change removes them from a filter.
      owner_columns: [user_id, owner_id]
      deletion_columns: [deleted_at, is_deleted, deleted]
      # A deleted row still holds its unique values.
      unique_columns: [slug, email, key, code, name, number]
      # Files, functions and lines that work across tenants, or on deleted rows.
      unscoped_places:
        - '(?i)cron|schedul|inngest|\bjobs?\b|webhook|seed|migrat|super.?admin|admin.?db|platform|unscoped|all.?tenants|auth|login|token|invit|member'
        - '(?i)purge|restore|clean.?up|trash|deleted|\b(last|max|next)\w+ ='
      # A comment above a query that says so.
      unscoped_comments: ['\b(global(ly)?|(across|all|any|every) (the )?(tenant|workspace|organi|compan)\w*|cross.tenant|includ\w+ (soft.)?deleted|tous les tenants)\b']
    examples:
      bad:
        - base: &scoped
            src/invoices.ts: |
              export const list = (tenantId) => prisma.invoice.findMany({ where: { tenantId } });
              export const count = (tenantId) => prisma.invoice.count({ where: { tenantId } });
              export const find = (tenantId, id) => prisma.invoice.findFirst({ where: { tenantId, id } });
          files: {src/overdue.ts: 'export const overdue = (tenantId) => prisma.invoice.findMany({ where: { paid: false } });'}
        - base:
            src/notes.ts: |
              export const list = (userId) => prisma.note.findMany({ where: { userId } });
              export const find = (userId, id) => prisma.note.findFirst({ where: { id, userId } });
          files:
            src/notes.ts: |
              export const list = (userId) => prisma.note.findMany({ where: { userId } });
              export const find = (userId, id) => prisma.note.findFirst({ where: { id } });
        - base:
            src/bills.ts: |
              const list = (tenantId) => billRepository.find({ where: { tenantId } });
              const count = (tenantId) => billRepository.countBy({ tenantId });
              const find = (tenantId, id) => billRepository.findOneBy({ tenantId, id });
          files: {src/open.ts: 'const open = (tenantId) => billRepository.find({ where: { paid: false } });'}
      good:
        - base:
            prisma/schema.prisma: "model Hall {\n  id Int @id\n  shows Show[]\n}\n"
            src/halls.ts: |
              const list = () => prisma.hall.findMany({ where: { shows: { some: { deletedAt: null } } } });
              const count = () => prisma.hall.count({ where: { shows: { some: { deletedAt: null } } } });
              const first = () => prisma.hall.findFirst({ where: { shows: { some: { deletedAt: null } } } });
          files: {src/hall.ts: 'const find = (id) => prisma.hall.findUnique({ where: { id } });'}
        - base: *scoped
          files:
            src/numbers.ts: |
              // A reference is unique across all tenants.
              export const isTaken = (tenantId, reference) => prisma.invoice.count({ where: { reference } });
        - base: *scoped
          files: {src/overdue.ts: 'const overdue = (tenantId) => inTenant(tenantId, (tx) => tx.invoice.findMany({ where: { paid: false } }));'}
        - base: *scoped
          files: {src/overdue.ts: 'export const overdue = (tenantId) => prisma.invoice.findMany({ where: { tenantId, paid: false } });'}
