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
        trigger: ['["'']drizzle-orm["'']', '\) *&&\s+(?:eq|ne|isNull|gte?|lte?|inArray)\(|, null\)|\)\s*\.where\([^;]*\)\s*\.where\(']
        utils:
          condition: {kind: call_expression, has: {field: function, regex: '^(eq|ne|gte?|lte?|isNull|isNotNull|inArray|i?like)$'}}
        ast:
          any:
            - kind: binary_expression
              all: [{has: {field: left, matches: condition}}, {has: {field: right, matches: condition}}]
            - {kind: call_expression, regex: '^(eq|ne)\([\w.]+, null\)$'}
            - {pattern: $QUERY.where($FIRST).where($SECOND)}
      - languages: [typescript, tsx, javascript]
        kinds: [source]
        trigger: '\.n?eq\(["'']\w+["''], null\)'
        regex: '\.n?eq\(["'']\w+["''], null\)'
        within: code-and-strings
      - languages: [python]
        kinds: [source]
        trigger: ['\b(?:sqlalchemy|sqlmodel)\b', '\b[A-Z]\w+\.\w+ is (?:not )?(?:None|True|False)|\bnot [A-Z]\w+\.\w+|\b(?:and|or) [A-Z]\w+\.\w+ ']
        utils:
          column: {kind: attribute, regex: '^[A-Z]\w*[a-z]\w*\.[a-z_]+$'}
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
        - "from sqlalchemy import select\nselect(Cart).where(Cart.closed_at.is_(None))\n"

  - id: backend.reserved-attribute
    title: A SQLAlchemy model has a column attribute called `metadata`
    why: The declarative base keeps that name for itself, so importing the model raises an error.
    fix: Give the attribute another name, and pass "metadata" as the column's.
    keywords: [sqlalchemy, metadata, model, métadonnées, modèle]
    stack: [sqlalchemy]
    match:
      languages: [python]
      kinds: [source]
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
