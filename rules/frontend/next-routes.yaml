domain: frontend

red_flags:
  - id: frontend.invalid-route-export
    title: A route file exports what Next.js does not accept there
    why: Next.js checks the exports of each page, layout and route handler. The build fails on one that it does not know, or the route answers 405.
    fix: Export only the page or the HTTP methods, and the segment's options. Move helpers and schemas to a file beside it.
    keywords: [route handler, app router, page, route API]
    stack: [nextjs]
    match:
      # From version 16, the default bundler lets other exports pass.
      - &extra_export
        languages: [typescript, tsx]
        kinds: [source]
        files: ['**/app/**/route.{ts,tsx}']
        exclude: &no_routes ['**/app/**/_*/', '**/{components,pages}/**/app/']
        trigger: ['export ', '^export (?:async )?(?:const|function|class) (?:[a-z_]|[A-Z]+[a-z_])']
        regex: '^export (?:async )?(?:const|let|function|class|enum) \w+'
        within: code
        unless: '^export [a-z ]+ (?:GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|config|dynamic(?:Params)?|revalidate|fetchCache|runtime|preferredRegion|maxDuration|generateStaticParams)\b'
        when_package: '"next":\s*"\D*1[345]\b'
        unless_package: 'next build --turbo'
      - <<: *extra_export
        files: ['**/app/**/{page,layout}.tsx']
        unless: '^export [a-z ]+ (?:metadata|viewport|generate\w+|config|dynamic(?:Params)?|revalidate|fetchCache|runtime|preferredRegion|maxDuration|(?:experimental|unstable)_\w+)\b'
      - languages: &scripts [typescript, tsx, javascript]
        kinds: [source]
        files: ['**/app/**/route.*']
        exclude: *no_routes
        trigger: 'export '
        regex: '^export (?:default async function\b|async function (?:get|post|put|patch)\()'
        when_package: '"next":'
      - languages: *scripts
        kinds: [source]
        files: ['**/app/**/{page,layout}.*']
        exclude: *no_routes
        trigger: 'export '
        regex: '^export .*\bget(?:ServerSideProps|StaticProps|StaticPaths)\b|^import .*\buseRouter\b.* from ["'']next/router["'']'
    examples:
      bad:
        - base: {package.json: '{"dependencies": {"next": "^15.1.0"}}'}
          files: {app/api/orders/route.ts: "export const orderSchema = z.object({});\nexport async function POST() {}"}
        - base: {package.json: '{"dependencies": {"next": "16.0.0"}}'}
          files: {app/api/orders/route.ts: 'export default async function handler(request, response) {}'}
        - {path: app/cart/page.tsx, code: 'export async function getServerSideProps() { return { props: {} }; }'}
      good:
        - base: {package.json: '{"dependencies": {"next": "^15.1.0"}}'}
          files: {app/api/orders/route.ts: "export const maxDuration = 30;\nexport type Order = {};\nexport async function POST() {}"}
        - base: {package.json: '{"dependencies": {"next": "^15.1.0"}}'}
          files:
            app/_parts/page.tsx: 'export function Frame() {}'
            components/app/layout.tsx: 'export function Shell() {}'
            pages/app/cart/page.tsx: 'export async function getServerSideProps() { return { props: {} }; }'

  - id: frontend.unawaited-request-data
    title: The request's data is used without `await`
    why: From Next.js 15, `params`, `searchParams`, `cookies()` and `headers()` are promises. The build fails on the old form, or the value is undefined.
    fix: Type `params` as a `Promise`, and `await` it. A client component reads it with `use(params)`.
    keywords: [params, searchParams, cookies, dynamic route, route dynamique]
    stack: [nextjs]
    match:
      - languages: *scripts
        kinds: [source]
        files: ['**/app/**/{page,layout,route}.*']
        trigger: 'export '
        when_file: '\b(?:params|searchParams)\??\.|\} = (?:params|searchParams)\b'
        when_package: &next_15 '"next":\s*"(?:\D*(?:1[5-9]|[2-9]\d)\b|latest|canary)'
        utils:
          entry:
            kind: export_statement
            regex: '^export (default (async )?function|(async )?function (GET|POST|PUT|PATCH|DELETE|generateMetadata)\b)'
          promise: {kind: identifier, regex: '^(params|searchParams)$'}
        # One hit for each function, on its parameters.
        ast:
          kind: shorthand_property_identifier_pattern
          pattern: $NAME
          regex: '^(params|searchParams)$'
          # The request's URL has `searchParams` too, which is no promise.
          not: {inside: {inside: {kind: pair_pattern}}}
          inside:
            kind: formal_parameters
            stopBy: end
            inside:
              kind: function_declaration
              inside: {matches: entry}
              not:
                has:
                  stopBy: end
                  any: [{pattern: await $NAME}, {pattern: $USE($NAME), regex: '\buse\(|resolve\('}, {pattern: $NAME.then}]
              has:
                field: body
                has:
                  stopBy: end
                  any:
                    - {kind: member_expression, has: {field: object, matches: promise, pattern: $NAME}}
                    - {kind: variable_declarator, regex: '^\{', has: {field: value, matches: promise, pattern: $NAME}}
      - languages: *scripts
        kinds: [source]
        trigger: ['next/headers', '(?:[^t] |[(!])(?:cookies|headers|draftMode)\(\)']
        when_package: *next_15
        ast:
          kind: call_expression
          regex: '^(cookies|headers|draftMode)\(\)$'
          any:
            - inside: {kind: member_expression, not: {regex: '\.(then|catch)$'}}
            - inside:
                kind: variable_declarator
                has: {field: name, pattern: $STORE}
                inside: {precedes: {stopBy: end, has: {stopBy: end, pattern: $STORE.$METHOD, not: {regex: '\.then$'}}}}
    examples:
      bad:
        - base: {package.json: '{"dependencies": {"next": "16.0.0"}}'}
          files: {'app/api/orders/[id]/route.ts': 'export async function GET(request, { params }: { params: { id: string } }) { return find(params.id); }'}
        - base: {package.json: '{"dependencies": {"next": "^15.1.0"}}'}
          files: {'app/orders/[id]/page.tsx': 'export default function Order({ params }: Props) { const { id } = params; return <p>{id}</p>; }'}
        - base: {package.json: '{"dependencies": {"next": "^15.1.0"}}'}
          files: {lib/theme.ts: "import { cookies } from 'next/headers';\nexport function theme() { const jar = cookies(); return jar.get('theme'); }"}
      good:
        - base: {package.json: '{"dependencies": {"next": "14.2.5"}}'}
          files: {'app/api/orders/[id]/route.ts': 'export async function GET(request, { params }: { params: { id: string } }) { return find(params.id); }'}
        - base: {package.json: '{"dependencies": {"next": "16.0.0"}}'}
          files:
            'app/api/orders/[id]/route.ts': 'export async function GET(request, { params }) { const { id } = await params; return find(id); }'
            app/api/search/route.ts: 'export async function GET({ nextUrl: { searchParams } }) { return find(searchParams.get("q")); }'
            lib/theme.ts: "import { cookies } from 'next/headers';\nexport async function theme() { return (await cookies()).get('theme'); }"
