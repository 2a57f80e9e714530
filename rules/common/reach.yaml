domain: common

red_flags:
  - id: common.unwired-code
    title: No product code reaches this
    why: Its tests can pass and its task can be ticked, while no user ever gets the behaviour.
    fix: Import, mount or register it where the story needs it, or delete it. If a later story will, say which in this one.
    keywords: [wire, wiring, mount, register, integrate, brancher, monter, integrer]
    match:
      - changed: {check: reach.unwired_code}
      - changed: {check: reach.unread_limits}
      - changed: {check: reach.last_use_removed}
      - changed: {check: reach.unregistered_providers}
      - changed: {check: reach.unmounted_providers}
      - changed: {check: reach.unincluded_urls}
      - changed: {check: reach.unincluded_tasks}
      - changed: {check: routes.shut_out}
    words:
      # The paths of routes whose callers have no session.
      sessionless_paths: ['/(web-?hooks?/[a-z]|[\w-]*webhook/|cron/|unsubscribe/|health\w*/)']
      # In a line of the story that names the code.
      later:
        - '\b(later|future|subsequent|upcoming|next (stor|epic|sprint|phase|step|iteration)\w*|follow-?up|downstream)\b'
        - '\b(not yet|deferred|out of scope|will be (used|wired|called|consumed|mounted|integrated))\b'
        - '\b(plus tard|futur\w*|ulterieur\w*|prochaine?s?|(stor\w+|epics?) suivant\w*|a venir|pas encore|sera (utilise|branche|appele))'
      # In the comment above the code.
      promised:
        - '\b(later|future|upcoming|next) (stor(y|ies)|epic|phase)\b|\bwill be (used|wired|called|mounted) (by|in|from)\b'
        - '\b(prochaine|future) (story|phase)\b|\bsera (utilise|branche|appele)'
      # In the name of a constant, split into words.
      limits: ['\b(max|maximum|min|minimum|limit|threshold|timeout|ttl|quota|cap|retries|attempts|expiry)\b']
      # In the story's title.
      foundations:
        - '\b(foundations?|scaffold\w*|bootstrap\w*|skeleton|set ?up|initiali[sz]\w+|infrastructure|design system)\b'
        - '\b(reusable|reutilisables?|utilities|utilitaires)\b'
        - '\b(fondations?|socle|squelette|mise en place|fundacao|monorepo|library|bibliotheque|primitives)\b'
      # In the story's title, or in a line that names the code.
      wiring: ['\b(wir(e|ed|es|ing)|integr\w+|mount\w*|regist(er|ered)|hook(ed)? up|call(s|ed)|branch[ea]\w*|appel\w+)\b']
      # In a line of the story that speaks of its new code without a name.
      unnamed:
        - '\b(wires?|mounts?|registers?|calls?) (it|them)\b|\b(it|they) (will be|is|are) (wired|mounted|registered)|^\W*wiring\b'
        - '\b(th(is|ese)|the new) (helper|function|module|component|hook|service|utilit|class|code)\w* (will be|is|are) (wired|mounted|registered|used|called|consumed|integrated)'
        - '\b(wire|mount|register|use|call|consume|integrate)s? th(is|ese) (helper|function|module|component|hook|service|utilit|class|code)'
        - '\b(ce|cet|cette|ces) (helper|fonction|module|composant|hook|service|utilitaire|classe|code)s? (sera|seront) (branch|utilis|appel|integr|consomm)'
      # The paths of parts that are kept in stock.
      kits: ['(^|/)(ui|design-system|primitives|icons|sdk|decorators)/', '/use-(mobile|toast)\.', 'test-?(utils|helpers)|\.example\.']
      # A file that holds one of these is started, not imported.
      programs:
        - '\A#!'
        - '^if __name__ *=='
        - 'require\.main *===|import\.meta\.main'
        - '^(Future<void>|void) main\('
        - '\b(Deno|Bun)\.serve\(|^serve\(|\b(app|server|fastify)\.listen\('
        - '^\w+ = (FastAPI|Flask|Celery|typer\.Typer)\('
        - '^export (const|(async )?function) handler\b|^(async )?def (lambda_)?handler\(|^(module\.)?exports\.handler\b'
        - '^export default (async )?function handler\(|^class handler\(|\bVercelRequest\b|^export const onRequest'
      # The first line of what does nothing until it is included somewhere.
      routers: ['= *(new )?(\w+\.)?(APIRouter|Router|Blueprint|Hono|OpenAPIHono)\b', '@(Module|Controller)\(']
      # The words in the name of a guard or a limiter, which protects nothing until it is called.
      protections:
        - '^(require|ensure|assert|enforce|verify|check)( \w+)? (auth\w*|user|login|session|admin|owner\w*|member\w*|roles?|permissions?|access|csrf|signature|api key)\b'
        - '^(with auth|authenticate|authori[sz]e|protect)\b|\b(guard|limiter|auth middleware|(login|auth|admin) required)$'
        - '^((enforce|check|apply|assert|with) (\w+ )?)?rate ?limit( middleware)?$'
      # Any other decorator may register what it decorates.
      plain_decorators:
        - '@(\w+\.)?(dataclass|staticmethod|classmethod|lru_cache|cache|(async)?contextmanager|Injectable)\b'
      # Names that the language, a library or only a test is meant to call.
      called_unseen:
        - '^(_|constructor$|toJSON$|toString$|main$|on(Module|Application)[A-Z]|afterInit$|handle(Connection|Disconnect)$)'
        - '(?i)for_?test|^(reset|clear|mock)|seam$'
    examples:
      bad:
        - base: {src/main.tsx: 'render(<h1>Shop</h1>);'}
          files:
            src/Banner.tsx: 'export function Banner() { return <p>Sale</p>; }'
      good:
        - base: {src/main.tsx: 'render(<h1>Shop</h1>);'}
          files:
            src/Banner.tsx: 'export function Banner() { return <p>Sale</p>; }'
            src/main.tsx: "import { Banner } from './Banner';\nrender(<Banner />);"

  - id: common.untested-module
    title: A new module has no test, unlike its siblings
    why: The suite stays green whatever this code does, in a place where the team expects it to be tested.
    fix: Add a test that imports the module and checks its branches. A test that mocks it does not count.
    keywords: [untested, coverage, couverture]
    match:
      - changed: {check: reach.untested_modules}
    examples:
      bad:
        - base: &tested
            src/tax.ts: 'export function tax(net) { if (net < 0) { return 0; } return net / 5; }'
            src/tax.test.ts: "import { tax } from './tax';\ntest('tax', () => expect(tax(5)).toBe(1));"
          files:
            src/fee.ts: &fee 'export function fee(net) { if (net > 50) { return 0; } return 4; }'
      good:
        - base: *tested
          files:
            src/fee.ts: *fee
            src/prices.test.ts: "import { fee } from './fee';\ntest('fee', () => expect(fee(5)).toBe(4));"

  - id: common.copied-code
    title: The project already has this code
    why: The next fix reaches one copy and misses the other.
    fix: Import the one that exists. If it is private or out of reach, move it to a module that both can import.
    keywords: [duplicate, duplication, reuse, helper, reutiliser]
    match:
      - changed: {check: copies.copied_code}
    words:
      # A migration must not change with the code around it, and a tool's folder shares nothing with the product.
      # A router asks for an error and a loading screen in each folder. Samples and public scripts are not built with the product.
      stand_alone_files:
        - '(^|/)(migrations?|versions)/|\.d\.ts$|(^|/)\.\w+/'
        - '(^|/)app/(.*/)?(loading|error|global-error|not-found)\.[jt]sx$'
        - '^docs?/|(^|/)public/[^/]+\.js$'
      # Each file needs its own, or they say too little to share.
      required_names:
        - 'constructor|__\w+__|(\w*Props|Params|PageParams|RouteContext|RouteParams)|GET|POST|PUT|PATCH|DELETE|OPTIONS'
        - 'Loading|\w*Layout|\w*Page|generate(Metadata|StaticParams)'
        - 'metadata|viewport|config|__all__|\w*(?i:styles?)'
    examples:
      bad:
        - base:
            src/colours.ts: &shade |
              export function shade(hex: string) {
                const value = parseInt(hex.slice(1), 16);
                return value > 0x7fffff ? "#000000" : "#ffffff";
              }
          files: {src/badge.ts: *shade}
        - base:
            src/sizes.ts: |
              export function sizeOf(kilos) {
                if (kilos >= 30 && kilos <= 90) return "pallet";
                switch (kilos % 4) { case 1: return "bag"; case 2: return "box"; case 3: return "tub"; default: return "crate"; }
              }
          files:
            src/label.ts: |
              function sizeOf(kilos) {
                if (kilos > 29 && kilos <= 90) return "pallet";
                switch (kilos % 4) { case 1: return "bag"; case 2: return "box"; case 3: return "tub"; default: return "crate"; }
              }
      good:
        - base: {src/colours.ts: *shade}
          files: {src/colours.ts: ~, src/badge.ts: *shade}
