domain: common

blocking_rules:
  - id: common.conflict-marker
    phase: 3
    title: A merge conflict is left in a file
    why: The file holds both versions and usually no longer parses.
    fix: Resolve the conflict and remove the markers.
    keywords: [merge conflict, rebase, conflit de fusion]
    match:
      - kinds: [source, config, foreign]
        trigger: '^<<<<<<< '
        regex: &conflict '^<<<<<<< .*\n(?s:.*?)^=======\n(?s:.*?)^>>>>>>> '
        # Prompts for coding models borrow the markers for an edit.
        unless: &edit_block '\A<{7} (?:SEARCH|ORIGINAL)\b'
      # Prose and tests can show a conflict on purpose.
      - kinds: [test, docs, artefact]
        trigger: '^<<<<<<< '
        regex: *conflict
        unless: *edit_block
        certain: false
        unless_near: {regex: '^(?:```|~~~)', lines: 1, within: anywhere}
      # What a half-done resolution leaves.
      - kinds: [source, config]
        trigger: '^(?:<{7}|>{7}) '
        regex: '^(?:<{7}|>{7}) \S'
        unless_file: *conflict
        certain: false
    examples:
      bad:
        - {path: src/tax.ts, code: "<<<<<<< HEAD\nconst rate = 20;\n=======\nconst rate = 21;\n>>>>>>> main\n"}
        - {path: src/shop.ts, code: "a();\n>>>>>>> feature/x\n"}
        - {path: app/shop.py, code: "<<<<<<< HEAD\na()\n"}
      good:
        - {path: docs/tax.rst, code: "Taxes\n=======\n"}
        - {path: docs/git.md, code: "```\n<<<<<<< HEAD\nours\n=======\ntheirs\n>>>>>>> main\n```\n"}
        - {path: app/prompt.py, code: "FORM = \"\"\"\n<<<<<<< SEARCH\nold\n=======\nnew\n>>>>>>> REPLACE\n\"\"\"\n"}

red_flags:
  - id: common.stub
    title: A stub stands in for the implementation
    why: The story looks done, while this path does nothing or answers with an invented value.
    fix: Implement it, or leave its task open and say in the story what is missing.
    keywords: [stub, placeholder, not implemented, TODO, bouchon, non implémenté]
    match:
      - kinds: [source]
        exclude: &not_shipped
          - '*{mock,Mock,fake,Fake,stub,Stub,seed,Seed,fixture,testing,benchmark}*'
          - '{scripts,docs,demo,demos,examples,storybook,.storybook}/'
          - '{demo,*Demo,*_demo,*-demo,*dev-server,*.example}.*'
        within: comments
        trigger: '(?i)in (?:a )?real|would |todo|fixme|placeholder|for now|mock |stub'
        regex: '(?i)\bin (?:a )?real(?:-world)? (?:implementation|app|application|system|scenario)\b|\bin production,? (?:this|we|you|it) would\b|\b(?:todo|fixme)\b(?:\([^)]*\))?:? *(?:implement|impl[ée]menter|auto-generated method|replace (?:this )?with (?:an? |the )?(?:real|actual)|call (?:the )?(?:real|actual))|(?:[/#*(:.-]|\bis (?:just |only )?a|\b(?:simple|temporary|basic)) *(?:placeholder|mock) implementation\b|\bfor now,? (?:just |we(?:.ll)? )?(?:simulate|return (?:an? )?(?:mock|fake|dummy|placeholder|hardcoded))|\b(?:(?:mock|fake|dummy) (?:data|response|values?)|hard-?coded) for now\b|(?://|#) *stub(?::| implementation| *$)'
        unless: '(?i)non-goal|out of scope|hors p[ée]rim'
        # The next matches report the statement itself.
        unless_near: {regex: '(?i)\b(?:throw|raise|panic)\b.*(?:not (?:yet )?implemented(?: yet)?\.?["''`]|NotImplementedException\(\)|UnimplementedError)', lines: 1}
        exclude_roles: [script, mock, scaffold]
        # The comment alone may be a wish. It counts beside code that stands in, or where a check of rights is missing.
        level: note
        flag_when:
          - {regex: '(?i)mock|simulat|\bfake|dummy|placeholder|hard-?coded|\bstub|\bauth\w*|permission', lines: 1}
          - regex: '(?i)\b(?:return|pass)(?: (?:null|none|undefined|true|false|\d+|\[\]|\{(?: *\}|.*: *(?:["''\d\[]|true|false|null|none).*)?|["''].*))?;? *$|\b(?:setTimeout|alert|toast\.success)\(|(?:\)(?:: [^{\n]+)?|=>)\s*\{\s*\}'
            lines: 2
            within: code
          - {regex: '(?://|#) *(?:await|const \w+ =|\w+ = await) ', lines: 2}
        note_when:
          # Work that is given to another story, or that waits for other work, is a plan, and not a claim.
          - &planned {regex: '(?i)\b(?:story|stories|epic|épic|phase|sprint|task) ?#?\d|\b(?:future|later|next|follow-up) (?:story|epic|release|sprint|iteration)|\b(?:post-)?MVP\b|\b(?:until|from|in|see|after) (?-i:[A-Z]\pL*)[- ]\d|\bwhen (?:needed|(?:\S+ ){1,3}is (?:ready|available|implemented|connected))', lines: 2}
          # It stands in a branch that only a mock mode takes.
          - {regex: &mock_switch '(?i)\b\w*(?:(?:use|enable)_?mocks?(?:_?(?:data|api))?|mock\w*enabled|(?:mock|demo)_?mode)\b', lines: 3, within: code}
          # Advice on a better way, beside code that does its job.
          - {regex: '(?i)\bin (?:a )?real.*\b(?:might|could|may|consider|probably|better|more)\b|\bdemo\b'}
          # The head of the file announces it as a stub for a stage of the product.
          - {regex: '(?i)\A(?:.*\n){0,5}.*(?:\bstub\b.*\b(?:MVP|(?:story|epic|phase) ?\d)|\bMVP\b.*\bstub\b)', whole_file: true}
        # A task that builds a stand-in, and not one that replaces it or tests with it. Or the story accepts one for a time.
        note_asked: &asked '^\W*(?:[\w.]+ ?[\d.]*: )?(?:(?:create|add|implement|return|use|creer|ajouter|retourner|utiliser) (?:\S+ (?:with|as|avec) )?(?:(?:an?|the|une?|des) )?)?(?:stub|placeholder|mock (?:data|response|implementation)|bouchon|donnees fictives)|(?P<any_file>\b(?:uses?|returns?|with|utiliser?) (?:(?:mock|fake|placeholder|stub|hard-?coded) (?:data|responses?)|des donnees fictives)\b.*\b(?:for now|until|todo|future|initially|mvp|pour l.instant|en attendant))'
        note_uncalled: true
      - languages: [typescript, tsx, javascript, python]
        kinds: [source]
        exclude: *not_shipped
        trigger: [TODO, '(?:pass|return \S+) +(?://|#) *TODO|\{\s*// TODO\s*\}']
        regex: '^[ \t]*(?:pass|return (?:\[\]|\{\}|null|None|[tT]rue);?) +(?://|#) *TODO\b|\bfunction \w+\(.*\{\s*// TODO\s*\}'
        exclude_roles: [script, mock, scaffold]
        note_when: *planned
        note_asked: *asked
        note_uncalled: true
      - languages: [typescript, tsx, javascript, go, java, kotlin, php, python]
        kinds: [source]
        exclude: *not_shipped
        within: code-and-strings
        trigger: '(?i)not (?:yet )?implemented|unimplemented|\(.todo'
        regex: '(?:\bthrow new [\w\\]+|\bpanic|\braise \w+|errors\.New)\(\s*["''`](?i:(?:\w+:? (?:is )?)?(?:not (?:yet )?implemented|unimplemented)(?: yet)?(?:\.?["''`]|: \w)|todo\b)'
        unless_near: {regex: 'abstract|Protocol|\bdefault:|\b(?:function|def) not_?[iI]mplemented\(', lines: 4}
        exclude_roles: [script, mock, scaffold]
        note_when:
          - *planned
          # A file in which function after function refuses is a skeleton, and nobody takes it for finished work.
          - {regex: '(?s)(?:.*?\b(?:throw|raise) [^\n]*(?i:not (?:yet )?implemented|todo)){3}', whole_file: true, within: code-and-strings}
        note_asked: *asked
        note_uncalled: true
      - languages: [csharp, typescript, java]
        kinds: [source]
        exclude: *not_shipped
        within: code
        trigger: NotImplementedException
        regex: '\bthrow new NotImplementedException\(\)'
        exclude_roles: [script, mock, scaffold]
        note_when: *planned
        note_asked: *asked
        note_uncalled: true
      - languages: [python]
        kinds: [source]
        exclude: *not_shipped
        trigger: 'raise NotImplementedError'
        # In a class it is how an abstract method is written.
        ast:
          kind: raise_statement
          regex: '^raise NotImplementedError'
          inside: {kind: block, inside: {kind: function_definition}}
          not:
            any:
              - inside: {stopBy: end, kind: class_definition}
              - inside: {stopBy: end, kind: decorated_definition, regex: '^@[\w.]*(singledispatch|overload)'}
              - follows: {stopBy: end, regex: '^(if|match|for|try)\b'}
              # A migration that cannot be undone says so in this way.
              - inside: {stopBy: end, kind: function_definition, regex: '^def (downgrade|backwards?|reverse)'}
        exclude_roles: [script, mock, scaffold]
        level: note
        # With a message of another kind, it refuses a case on purpose.
        flag_when: {regex: '(?im)NotImplementedError(?:\(\))? *(?:#.*)?$|implement(?:ed|é)\b|\b(?:implement|todo|yet|stub|later|soon)\b'}
        note_when: *planned
        note_asked: *asked
        note_uncalled: true
      - languages: [dart]
        kinds: [source]
        exclude: *not_shipped
        trigger: 'throw UnimplementedError'
        # It is also how a provider waits to be overridden, and how a platform's interface is written.
        ast:
          kind: throw_expression
          regex: '^throw UnimplementedError\('
          not:
            inside:
              stopBy: end
              any:
                - {kind: function_expression}
                - {kind: class_declaration, regex: '^abstract '}
                - {kind: function_declaration, regex: '^@[rR]iverpod'}
                - {kind: if_statement}
                - {kind: switch_statement}
                - {kind: switch_expression}
        exclude_roles: [script, mock, scaffold]
        note_when: *planned
        note_asked: *asked
      # The strict form: work that is put off, with no story or ticket to bring it back.
      - kinds: [source]
        exclude: *not_shipped
        exclude_roles: [script, mock, scaffold]
        strict: true
        within: comments
        trigger: 'TODO|FIXME'
        regex: '\b(?:TODO|FIXME)\b'
        unless: '#\d|\b[A-Z]+-\d|\d[.-]\d|https?://'
    examples:
      bad:
        - "// TODO: implement the refund\nreturn true;"
        - "// In a real implementation, this would call the bank.\nreturn { paid: true };"
        - throw new Error("Not implemented");
        - {path: refund.py, code: "def refund(order):\n    raise NotImplementedError\n"}
        - {path: lib/refund.dart, code: "class Bank {\n  Future<void> refund() {\n    // TODO: implement refund\n    throw UnimplementedError();\n  }\n}\n"}
        - {path: Refund.cs, code: "void Refund() { throw new NotImplementedException(); }\n"}
        - {path: src/shop.ts, code: "export function f() { throw new Error('Not implemented: refund'); }\n"}
        - {path: src/shop.ts, code: "export function f() { throw new Error('refund is not implemented'); }\n"}
        - {path: src/shop.ts, code: "export function f() { throw new NotImplementedException(); }\n"}
        - {path: src/shop.ts, code: "export function f() {\n  // stub: always succeeds\n  return true;\n}\n"}
        - {path: src/shop.ts, code: "export function f() {\n  return []; // TODO: fetch from the database\n}\n"}
        - {path: src/shop.ts, code: "export function f() {\n  // Return mock data for now\n  return [{ id: 1 }];\n}\n"}
        - {path: src/shop.ts, code: "export function f() {\n  // hardcoded for now\n  return 42;\n}\n"}
        - {path: app/shop.py, code: "def f():\n    pass  # TODO\n"}
        - {path: src/Shop.php, code: "<?php\nfunction f() { throw new \\Exception('Not implemented'); }\n"}
        - {path: src/shop.ts, code: "export async function send() {\n  // TODO\n}\n"}
        - {path: src/Shop.java, code: "class A { int f() { // TODO Auto-generated method stub\n return 0; } }\n"}
      note:
        - "function sendReceipt(order) {\n  // In a real app, this would send a mail.\n  console.log(order);\n}"
        - "// TODO: implement the refund in story 4.2\nreturn null;"
        - {path: src/Refunds.tsx, code: "const tab = (\n  <div>\n    Coming soon\n    {/* TODO: implement the table */}\n  </div>\n);\n"}
        - "// TODO: replace with the real rates when the feed is available\nreturn [];"
        - "const entry = measure(query);\n\n// In production, this would go to a collector.\nconsole.log(entry);"
        - "// TODO: implement the export in Milestone 3\nreturn null;"
        - "if (USE_MOCK) {\n  // TODO: implement paging\n  return [];\n}"
        - "const pages = rows.length; // In a real app, the database would count them.\nreturn { rows, pages };"
        - "export const fax = {\n  dial() { throw new Error('Not implemented'); },\n  send() { throw new Error('Not implemented'); },\n  end() { throw new Error('Not implemented'); },\n};"
        - "class Fax {\n  dial() { throw new Error('Not implemented'); }\n  send() { throw new Error('Not implemented'); }\n  end() { throw new Error('Not implemented'); }\n}"
        - "// In a real app, you might page these rows.\nreturn listOrders();"
        - "// In a real app, the ranking would weigh distance too.\nreturn shops.sort(byRating);"
        - {path: search.py, code: "def refuse(name):\n    raise NotImplementedError(f'{name} needs a real database')\n"}
        - {path: events.py, code: "def fallback(event):\n    raise NotImplementedError('No handler for this event')\n"}
      strict:
        - "// TODO: rename after the next release"
      good:
        - "// TODO(#42): rename after the next release"
        - const input = <input placeholder="Not implemented" />;
        - "/** Sends a receipt. The mock implementation keeps it in a list. */\ninterface Mailer { send(): void }"
        - {path: lib/store.dart, code: "final store = Provider<Store>((ref) => throw UnimplementedError());\n"}
        - {path: gateway.py, code: "class Gateway:\n    def refund(self):\n        raise NotImplementedError\n"}
        - {path: src/fakeBank.ts, code: "throw new Error('Not implemented');\n"}
        - {path: db/versions/2_drop.py, code: "def downgrade():\n    raise NotImplementedError('Restore a backup')\n"}

  - id: common.mock-data
    title: Production code holds mock data
    why: The screen or the endpoint looks as if it works, and shows invented values to real users.
    fix: Read the data from its real source, and keep mocks in tests.
    keywords: [mock data, fake data, hard-coded, données fictives, données factices, en dur]
    match:
      - languages: [typescript, tsx, javascript, vue, svelte, python]
        kinds: [source]
        exclude: *not_shipped
        within: code
        trigger: '\b(?:mock|fake|dummy)[A-Z_]|\b(?:MOCK|FAKE|DUMMY)_'
        regex: '^[ \t]*(?:export )?(?:const |let )?(?:(?:mock|fake|dummy)[A-Z_]|(?:MOCK|FAKE|DUMMY)_)\w+(?: ?:[^=\n(]+)? = [\[{]'
        # A list that is computed, or filled with one number, holds no invented records. Nor does an event for a handler.
        unless: ' for \w+(?:, \w+)* in | = \[[\d.]+\] ?\*|(?:fake|dummy)\w*Event\b'
        # An object of methods is a client.
        unless_near: {regex: '(?i:mock|fake|dummy)\w+[^=\n]* = \{\s*(?:async )?\w+\(', lines: 1}
        exclude_roles: [script, mock, scaffold]
        # The name alone shows nothing. It must hold made-up values, which its own file serves in place of a query.
        level: note
        flag_when: {regex: '^[ \t]*(?:const |let )?(?i:mock|fake|dummy)\w+[^=\n]* = (?:[\[{][^;}]*?[:=,(]|\[)\s*["''`\d]', lines: 6, within: code-and-strings}
        note_when:
          - *planned
          - &behind_a_switch {regex: *mock_switch, whole_file: true, within: code}
        note_asked: *asked
      # A shared module of samples is how a team builds its screens ahead of their server.
      - languages: [typescript, tsx, javascript, vue, svelte]
        kinds: [source]
        exclude: *not_shipped
        level: note
        within: code-and-strings
        trigger: 'from .*(?i:mock)'
        regex: '^import [^;\n]*\bfrom ["''](?:\.|@/|~/)[^"''\n]*(?:__mocks__/|/mocks/|/(?i:mock[-_]?data)\b)'
        # A mock server is started on purpose, behind a switch.
        unless: '^import type|mocks/(?:browser|server|node|handlers)'
        exclude_roles: [script, mock, scaffold]
        # The server is there, and when it fails the samples pass for its answer.
        flag_when: {regex: '\bcatch\b[^{\n]*\{(?:.*\n){0,4}?.*\b(?:MOCK_|mock[A-Z])', whole_file: true, within: code}
        note_when: *behind_a_switch
      - languages: [dart]
        kinds: [source]
        exclude: *not_shipped
        within: code
        trigger: '(?:\b|_)(?:mock|fake|dummy)[A-Z]'
        regex: '^[ \t]*(?:static )?(?:final|const|var) (?:\S.* )?_?(?:mock|fake|dummy)[A-Z]\w+ = (?:const )?(?:<.*>)?[\[{]'
        exclude_roles: [script, mock, scaffold]
        note_when: [*planned, *behind_a_switch]
        note_asked: *asked
      - languages: [python]
        kinds: [source]
        exclude: *not_shipped
        within: code
        trigger: 'unittest\.mock'
        regex: '^from unittest\.mock import '
        exclude_roles: [script, mock, scaffold]
    examples:
      bad:
        - 'const mockOrders: Order[] = [{ id: 1, total: 42 }];'
        - "import { MOCK_ORDERS } from './mockData';\ntry { show(await load()); } catch { show(MOCK_ORDERS); }"
        - {path: app/orders.py, code: "FAKE_ORDERS = [{'id': 1}]\n"}
        - {path: app/shop.py, code: "from unittest.mock import MagicMock\n"}
        - {path: lib/orders.dart, code: "final List<Order> _mockOrders = [Order(1)];\n"}
      note:
        - {path: src/shop.ts, code: "import { users } from './mocks/users';\n"}
        - import { orders } from "../data/mockData";
        - "const mockReply = { body }\nsend(mockReply, 'now')"
        - 'export const MOCK_ORDERS = [{ id: 1, total: 42 }];'
        - "const mockOrders = [{ id: 1 }];\nexport const orders = USE_MOCK_DATA ? mockOrders : await load();"
      good:
        - {path: app/search.py, code: "dummy_weights = [0] * size\n"}
        - 'export const mockMailer = { async compose(order) { return draftOf(order); } };'
        - {path: src/Search.tsx, code: 'const fakeChangeEvent = { target: { value } };'}
        - const mockupUrl = design.url;
        - const DUMMY_HASH = await hash(randomUUID());
        - {path: src/orders.test.ts, code: "const mockOrders = [{ id: 1 }];\n"}
        - {path: src/mocks/handlers.ts, code: "const mockOrders = [{ id: 1 }];\n"}

  - id: common.elided-code
    title: The placeholder of an abridged answer is left in the code
    why: An abridged answer was written into the file, so the code that the comment stands for may be gone.
    fix: Compare the file with git, restore any code that is missing, and remove the comment.
    keywords: [refactor, rewrite, refonte, réécriture]
    match:
      kinds: [source, test]
      within: comments
      trigger: '(?:\.\.\.|…) ?\(?(?i:existing|rest|remaining|previous|keep|reste|code)|(?i:rest of (?:the )?\w+ (?:remains|stays|unchanged))'
      regex: '(?i)^[ \t]*(?://|#|/\*) *(?:(?:\.\.\.|…) ?\(?(?:(?:keep )?existing (?:code|imports|methods)|(?:rest of|remaining|previous) (?:the )?(?:code|file|component|implementation|methods)|reste du (?:code|fichier)|code existant)|rest of (?:the )?\w+ (?:remains|stays|unchanged))'
    examples:
      bad:
        - // ... existing code ...
        - {path: cart.py, code: "# Rest of the file remains the same\n"}
      good:
        - const { id, ...rest } = order; // the rest of the fields are optional
        - "/**\n * @example\n * // ... existing code\n */"

  - id: common.breakpoint
    title: A breakpoint is left in the code
    why: It halts the program, or hangs the test run, on someone else's machine.
    fix: Remove it.
    keywords: [debugger, breakpoint, débogage, point d'arrêt]
    match:
      - languages: [typescript, tsx, javascript, vue, svelte]
        within: code
        trigger: '\bdebugger\b|(?:page|cy)\.pause\('
        regex: '(?:^|[;{)])[ \t]*debugger *(?:[;}]|$)|^[ \t]*(?:await page|cy)\.pause\(\)'
      - languages: [python]
        within: code
        trigger: 'breakpoint\(|set_trace\('
        regex: '(?:^|[;:])[ \t]*(?:breakpoint|(?:i?pdb|pudb)\.set_trace)\(\)'
      - languages: [dart]
        within: code
        trigger: '\bdebugger\('
        regex: '^[ \t]*(?:developer\.)?debugger\(\);'
      - languages: [php]
        within: code
        trigger: '\bdd\('
        regex: '^[ \t]*dd\('
    examples:
      bad:
        - debugger;
        - await page.pause();
        - {path: lib/pay.dart, code: "void pay() {\n  debugger();\n}\n"}
        - {path: pay.py, code: "import pdb; pdb.set_trace()\n"}
      good:
        - "video.pause(); // debugger;"
        - {path: layout.py, code: "width = theme.breakpoint()\n"}

  - id: common.leftover-file
    title: A backup copy is committed
    why: It goes stale at once, and the next reader or agent may edit it in place of the real file.
    fix: Delete it. Git keeps the old version.
    keywords: [clean up, backup file, nettoyage]
    match:
      changed:
        any: ['*.{bak,orig,rej,swp}', '*.{ts,tsx,js,jsx,vue,py,dart,cs,java,go,php,json,yml,yaml}.{old,backup,broken,tmp,disabled,skip}', '*.{bak,backup,old}.{ts,tsx,js,jsx,vue,py,dart}']
        status: [added, renamed]
      kinds: [source, test, config]
    examples:
      bad: [src/cart.ts.bak, src/cart.old.tsx, lib/cart.old.dart]
      good: [src/backup.ts, src/services/backup/restore.ts]

  - id: common.machine-path
    title: A path on one developer's machine is written in the code
    why: It works there and nowhere else.
    fix: Build the path from the project's root, or read it from the configuration.
    keywords: [file path, absolute path, chemin absolu]
    match:
      languages: [typescript, tsx, javascript, python, dart, go, java, csharp, php, bash]
      kinds: [source]
      within: code-and-strings
      trigger: '/Users/|/home/\w+/|:\\+Users'
      regex: '(?:["''`=]|\bcd )(?:(?:[A-Za-z]:)?/Users/[\w.-]+/|[A-Za-z]:\\+Users\\+[\w.-]+\\|/home/[\w.-]+/(?i:projects?|dev|code|work\w*|repos?|src|documents|desktop|downloads)/)'
      unless: '(?i)Users[/\\]+(?:me|you|user(?:name)?|name|shared|public|example)\b|/home/(?:user|runner|node|app|ubuntu|vscode)/|placeholder'
      note_roles: [script, mock, scaffold]
    examples:
      bad:
        - const root = "/Users/dev1/shop/data";
        - {path: lib/load.dart, code: "const root = '/Users/dev1/shop/data';\n"}
        - {path: load.py, code: "ROOT = r'C:\\Users\\dev1\\shop'\n"}
      note:
        - {path: scripts/load.sh, code: "cd /Users/dev1/shop/data\n"}
      good:
        - router.push("/home/orders/new");
        - const root = path.join(os.homedir(), ".shop");
