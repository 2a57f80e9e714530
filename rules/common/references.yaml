domain: common

blocking_rules:
  - id: common.dangling-reference
    title: The code refers to something that does not exist
    why: It fails when that line is built or run, which is often after the merge, and in a file that nobody opened.
    fix: Correct the reference, or add what it refers to. If the change removes it, update the code that still uses it.
    phase: 3
    keywords: [import, export, rename, translation, renommer, traduction]
    match:
      - changed: {check: references.imports}
      - changed: {check: references.names}
      - changed: {check: references.methods}
      - changed: {check: references.translations}
      - changed: {check: references.commands}
      - {changed: {check: routes.dead_links}, certain: false}
    words:
      # In a line of the story that names the path of a link.
      later: ['\b(later|future|subsequent|upcoming|not yet|deferred|out of scope|plus tard|futur\w*|ulterieur\w*|pas encore|a venir)\b']
      # What JavaScript's runtimes and compilers give every file.
      javascript_globals:
        - '[$_].*|globalThis|global|window|self|document|navigator|console|process|module|exports|require|eval'
        - (set|clear)(Timeout|Interval|Immediate)|(request|cancel)(AnimationFrame|IdleCallback)|queueMicrotask
        - parse(Int|Float)|is(NaN|Finite|SecureContext)|(en|de)codeURI(Component)?|(un)?escape|atob|btoa|structuredClone
        - fetch|alert|confirm|prompt|print|open|close|closed|focus|blur|stop|postMessage|reportError|importScripts
        - (add|remove)EventListener|dispatchEvent|get(ComputedStyle|Selection)|matchMedia|createImageBitmap|skipWaiting
        - (scroll|move|resize)(To|By|X|Y)?|show\w+Picker|(inner|outer)(Width|Height)|page[XY]Offset|devicePixelRatio
        - location|history|name|event|top|parent|opener|origin|length|frames|external|navigation|scheduler
        - (local|session)Storage|indexedDB|caches|clients|registration|cookieStore|crypto|performance|customElements
        - speechSynthesis|visualViewport|chrome|browser|google|gc|jQuery|awslambda|Deno|Bun|EdgeRuntime|Supabase
        - define(Props|Emits|Expose|Options|Slots|Model|Page)|withDefaults
        - Object|Function|Array|String|Number|Boolean|Symbol|BigInt|Date|RegExp|Math|JSON|Intl|Temporal|Reflect|Proxy
        - Promise|(Weak)?(Map|Set|Ref)|Iterator|Atomics|WebAssembly|NaN|Infinity|Buffer|DataView|\w*(\d\d?|Clamped)Array
        - (Shared)?ArrayBuffer|(Type|Range|Syntax|Reference|Eval|URI|Aggregate)?Error|URL(SearchParams|Pattern)?
        - Request|Response|Headers|FormData|Blob|File(List|Reader)?|Abort(Controller|Signal)|WebSocket|XMLHttpRequest
        - Text(En|De)coder(Stream)?|(Readable|Writable|Transform|Compression|Decompression)Stream|(Shared|Service)?Worker
        - \w*(Event|Observer)|Event(Target|Source)|Message(Channel|Port)|BroadcastChannel|Crypto(Key)?|Performance\w*
        - (HTML|SVG|DOM|CSS|RTC|IDB|WebGL|Media|Audio|Speech|Canvas|Offscreen|Clipboard|Geolocation|Push|XML)\w*
        - Node(List|Filter)?|Element|Document(Fragment)?|Window|Text|Comment|Range|Selection|Image(Data|Bitmap)?|Option
        - Notification|Storage|Cache|Location|History|Navigator|Screen|Animation|Touch|Path2D|FontFace|DataTransfer
        - ShadowRoot|PaymentRequest|PublicKeyCredential|BarcodeDetector
        # The types of TypeScript's own libraries.
        - Record|Partial|Required|Readonly(Array|Map|Set)?|Pick|Omit|Exclude|Extract|NonNullable|Awaited|NoInfer|bigint
        - (Return|Instance|This)Type|(Constructor)?Parameters|(Async)?(Iterable|Iterator|Generator)\w*|(Promise|Array)Like
        - Property(Key|Descriptor|Decorator)|(Class|Method|Parameter)Decorator|(Request|Response|Headers|Body)(Init|Info)
        - Body|Report|Plugin|Lock|Permissions?(State|Status|Name)?|Credential|Attr|Keyframe|Transformer|Transferable|Client
      # A browser has these too, but they cannot stand in for an import of that name which the change removes.
      unrelated_globals: [screen, status, find]
      test_globals:
        - '[fx]?(describe|it|test)|suite|context|specify|expect|assert|(before|after)(Each|All)?|fail|pending|spyOn'
        - jest|vi|vitest|jasmine|chai|cy|Cypress|device|element|by|waitFor|page|driver|expectTypeOf|onTest\w+
      python_globals: [_, __\w+__, display, get_ipython, reveal_type, PythonFinalizationError, unicode, basestring]
      # With one of these packages or its configuration file, code uses names that it does not import.
      auto_importers: [nuxt, nitro, nitropack, wxt, unimport, unplugin-auto-import, '@vue-macros/.*', meteor-node-stubs]
    examples:
      bad:
        - files:
            src/checkout.ts: 'import { total } from "./cart";'
        - base:
            src/cart.ts: "export const total = 0;\nexport const lines = [];\n"
            src/checkout.ts: 'import { total } from "./cart";'
          files:
            src/cart.ts: "export const lines = [];\n"
        - files:
            shop/prices.py: "def net(price):\n    return Decimal(price)\n"
        - base: {src/money.ts: 'export const euros = (cents) => cents / 100;'}
          files: {src/checkout.ts: 'export const total = euros(250);'}
        - base: {messages/en.json: '{"Cart": {"title": "Cart"}}'}
          files: {src/cart.ts: "const t = useTranslations('Cart');\nconst label = t('empty');\n"}
        - base: {src/Cart.tsx: 'export const Cart = () => null;'}
          files: {src/App.tsx: "import { lazy } from 'react';\nconst Cart = lazy(() => import('./Cart'));\n"}
        - base: {src/assets/i18n/en.json: '{"cart": {"title": "Cart"}}'}
          files: {src/app/cart.html: "<p>{{ 'cart.empty' | translate }}</p>"}
        - base: {app/cart/page.tsx: 'export default function Cart() {}'}
          files: {app/page.tsx: 'export default () => <a href="/basket">Cart</a>;'}
      note:
        - base: {src/cart.ts: export const total = 0;}
          files:
            src/tax.ts: export const rate = 1;
            src/cart.test.ts: "import { total, Line } from './cart';\nimport type { Rate } from './rates';\nconst line: Line = total;"
      good:
        - files: {src/filter.ts: "interface Headers { sort: string }\nexport function ask() {\n  const sent = new Headers();\n  sent.set('a', 'b');\n}"}
        - base: {src/cart.ts: "export interface Cart {\n  size: number;\n\nexport interface Line {\n  price: number;\n}\n"}
          files: {src/checkout.ts: 'import type { Line } from "./cart";'}
        - files: {src/Title.tsx: 'export const Title = () => <h2>Rooms & Suites</h2>;'}
        - base: {src/cart.ts: export const total = 0;}
          files:
            src/checkout.ts: 'import { total } from "./cart";'

red_flags:
  - id: common.broken-syntax
    title: A file does not parse
    why: Whatever loads it fails at once, and the checks between files cannot read it.
    fix: Mend the syntax at that line. A quote or a bracket that is left open may lie further up.
    keywords: [syntax error, invalid json, erreur de syntaxe]
    match:
      changed: {check: references.syntax}
    examples:
      bad:
        - {path: shop/tax.py, was: "def rate():\n    return 2\n", code: "def rate():\n    try:\n        return 2\n"}
        - {path: src/tax.ts, was: "export function rate() {}\n", code: "export function rate() {\n  return 2;\n"}
        - {path: rates.json, was: '{"low": 1}', code: '{"low": 1 "high": 2}'}
      good:
        - {path: shop/tax.py, was: "Rate = int\n", code: "type Rate = int\n"}
        - {path: tsconfig.json, was: '{}', code: '{"files": [], /* None yet. */}'}
