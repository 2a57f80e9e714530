domain: common

blocking_rules:
  - id: common.focused-test
    phase: 3
    title: A focused test switches off the others
    why: The run stays green while the rest of the file, or of the suite, does not run.
    fix: Remove the focus, and pick tests on the command line instead.
    keywords: [focused test, test suite, test isolé, suite de tests]
    stack: [javascript]
    match:
      - languages: [typescript, tsx, javascript]
        kinds: [test]
        trigger: '\.only\b|\[.only.\]'
        ast:
          kind: call_expression
          has:
            field: function
            regex: '^(it|test|describe|context|suite|specify|bench|\w+Test|(test|describe)[A-Z]\w*)(\s*\.\w+)*(\s*\.only|\[.only.\])(\s*\.\w+)*$'
      - languages: [typescript, tsx, javascript]
        kinds: [test]
        within: code
        trigger: '\bf(?:it|describe)[(.]'
        regex: '(?:^|[{;])[ \t]*(?:fdescribe[(.]|fit\.(?:each|failing)\b|fit\(\s*["''`] *["''`],\s*(?:async|function|\(|\w+ =>))|^fit\('
      - languages: [typescript, tsx, javascript]
        kinds: [test]
        within: code
        trigger: '\bonly: true'
        regex: '^[ \t]*(?:it|test|describe|suite)\(\s*["''`] *["''`],\s*\{[^{}]*\bonly: true'
      - languages: [dart]
        kinds: [test]
        trigger: '\bsolo: true'
        ast:
          kind: named_argument
          regex: '^solo: true$'
          inside: {inside: {kind: call_expression, regex: '^(test|group)\('}}
    examples:
      bad:
        - it.only("totals the cart", () => {});
        - test.describe.serial.only("checkout", () => {});
        - describe.only.each([1, 2])("with %i items", (count) => {});
        - it["only"]("totals the cart", () => {});
        - {path: test/cart_test.dart, code: "void main() {\n  test('totals the cart', () {}, solo: true);\n}\n"}
        - fit("totals the cart", () => {});
        - 'test("totals the cart", { only: true }, () => {});'
        - {path: src/shop.test.ts, code: "describe('a', () => { fit('b', () => { expect(f()).toBe(1); }); });\n"}
      good:
        - '// it.only("totals the cart", () => {});'
        - it("warns about test.only(...)", () => {});
        - const child = Children.only(children);
        - "it('resizes', () => {\n  fit(terminal);\n});"

red_flags:
  - id: common.skipped-test
    title: A test is skipped
    why: A skipped test proves nothing, and the suite still reports success.
    fix: Make it pass. If it needs something that may be absent, skip on that condition.
    keywords: [skip, disabled test, failing test, flaky, test ignoré, test désactivé, test instable]
    match:
      - languages: [typescript, tsx, javascript]
        kinds: [test]
        trigger: '\.(?:skip|fixme)(?:\.|\(\s*(?:["''`)]|true|[\w.]+,\s*(?:async|function|\()))|\[.skip.\]|(?:it|describe)\.skip\(|If\((?:true|false)\)|\bx(?:it|test|describe|context)\b|\bpending\(|^\s*skip\(\)|(?:^|[^.\w])(?:it|test)\(["''][^"''\n]*["'']\)|\bskip: (?:true|["''])'
        utils:
          skip:
            regex: '^(it|test|describe|context|suite|specify|this|ctx|t|testInfo|\w+Test)(\s*\.\w+)*(\s*\.(skip|fixme)|\[.skip.\])(\s*\.\w+)*$'
        ast:
          kind: call_expression
          any:
            - has: {field: function, regex: '^x(it|test|describe|context)(\.\w+)*$'}
            - any: [{pattern: pending($$$WHY)}, {pattern: skip()}]
              inside: {kind: expression_statement}
              # A helper of the file may have that name.
              not: {inside: {stopBy: end, kind: program, regex: '\b(function|const|let) (pending|skip)\b'}}
            - has: {field: function, regex: '^(it|(test\.)?describe)\.skip$'}
            - regex: '^(it|test|describe)\.(skipIf\(true|runIf\(false)\)$'
            # With a title and no body, Mocha and Vitest leave the test pending.
            - all:
                - has: {field: function, regex: '^(it|test)$'}
                - has: {field: arguments, regex: '^\(["''][^"'']*["'']\)$'}
            # Playwright's `test.skip(condition, why)` has neither a title nor a table first.
            - all:
                - has: {field: function, matches: skip}
                - has: {field: arguments, regex: '^(`|\(\s*(["''`)\[]|true\s*[,)]|[\w.]+,\s*(async|function|\()))'}
            - all:
                - has: {field: function, regex: '^(it|test|describe|suite)$'}
                - has: {field: arguments, has: {kind: object, has: {kind: pair, regex: '^skip: (true|["''])'}}}
          not:
            any:
              - inside:
                  stopBy: end
                  any: [{kind: if_statement}, {kind: catch_clause}, {kind: ternary_expression}, {kind: switch_case}]
              - inside: {kind: binary_expression}
              - inside: {kind: expression_statement, follows: {kind: if_statement, regex: '\breturn\b'}}
              - inside: {stopBy: end, kind: arguments, follows: {regex: '\.catch$'}}
        # A skip with its reason is a decision. So are tests that are written ahead of their story.
        note_when:
          - &red_phase {regex: '(?i)red[ -]phase|phase rouge|\bATDD\b', whole_file: true}
          - {regex: '(?i)\b(?:(?:un-?)?skip|once|disabled|requires?|needs?|would|until|because|désactiv|activer|ignoré|(?:in|with|after) (?:story|epics?)[ -]\d)', lines: 2, within: comments}
          # In any language, a sentence just above the skip, or a labelled one that opens its body, is about the skip.
          - {regex: '\A\s*(?://|/?\*).*\pL.{15}|\A(?:.*\n){2,5}\s*// (?:TODO|SKIP\w*):.{10}', lines: 1}
          # The title gives the reason, or the priority that BMAD's test architect puts on a test that it writes ahead.
          - {regex: '\A.*(?:\[P[0-3]\]|\(.(?i:retired|obsolete|deprecated)\b)'}
          - {regex: '\.(?:skip|fixme)\(true, ["'']|\bskip: ["'']'}
          # A body of comments alone is a plan for a test, and so is a group of empty tests.
          - {regex: '=> \{\s*(?://.*\s*)+\}\);?\z'}
          - {regex: '\A.*describe.*\{(?:\s*(?:it|test)\(.*\{\s*\}\);?)+\s*\}\);?\s*\z', within: code}
        # A few words that only say that the test fails, or put it off, are no reason. Comments further down are about its steps.
        flag_when: &failing
          regex: '(?im)\A(?:.*\n){0,2}.*(?://|#|(?:reason ?=|skip ?[=:]|(?:mark|pytest|\bt)\.skip\(|Disabled\(|\(true,)\s*["''])[^"''\n]{0,30}\b(?:flaky|broken|failing|fails|fixme|for now|later|todo\W+(?:fix|repair|re-?enable)|investigat|temporar|not work|instable|cassé)[^"''\n]{0,35}(?:["'']|$)|(?:[=:(]|true,)\s*["''](?:todo|fixme)\b[^"''\n]{0,30}["'']'
          lines: 1
      - languages: [python]
        trigger: '\bmark\.(?:skip|xfail)\b|@(?:unittest\.)?(?:skip|expectedFailure)\b|(?i:skipif)\(\s*True|pytest\.(?:skip|xfail)\(|\.skipTest\(|\bSkipTest\b'
        ast:
          any:
            - kind: decorator
              regex: '^@((\w+\.)?mark\.skip\b|(unittest\.)?(skip|expectedFailure)\b|[\w.]*skip[iI]f\(\s*True\b)'
            - kind: decorator
              regex: '^@(pytest\.)?mark\.xfail($|\(\s*(\)|reason|run|strict|raises))'
              not: {regex: 'strict\s*=\s*True|condition\s*='}
            - kind: attribute
              regex: '^pytest\.mark\.skip$'
              inside:
                stopBy: end
                any: [{kind: assignment, regex: '^pytestmark\b'}, {kind: keyword_argument, regex: '^marks\b'}]
            - kind: call
              has: {field: function, regex: '^(pytest\.(skip|xfail)|self\.skipTest|(unittest\.)?SkipTest)$'}
              # In a helper or a fixture, an earlier `return` is the condition.
              not: {inside: {stopBy: end, kind: function_definition, not: {has: {field: name, regex: '^(test|setUp)'}}}}
          not:
            inside:
              stopBy: end
              any:
                - {kind: if_statement}
                - {kind: else_clause}
                - {kind: except_clause}
                - {kind: case_clause}
                - {kind: conditional_expression}
                - {kind: expression_statement, follows: {kind: if_statement, regex: '\breturn\b'}}
        note_when: &reason_given [*red_phase, {regex: '["''][^"''\n]+ [^"''\n]+["'']|\($'}]
        flag_when: *failing
      - languages: [go]
        kinds: [test]
        trigger: '\bt\.Skip'
        ast:
          kind: call_expression
          regex: '^t\.Skip(f|Now)?\('
          inside: {stopBy: end, kind: function_declaration, regex: '^func Test'}
          not: {inside: {stopBy: end, any: [{kind: if_statement}, {kind: expression_case}, {kind: default_case}]}}
        note_when: *reason_given
        flag_when: *failing
      - languages: [java, kotlin]
        within: code
        trigger: '@(?:Disabled|Ignore)\b|enabled ?= ?false'
        kinds: [test]
        regex: '@(?:Disabled|Ignore)\b|@Test\([^)]*enabled ?= ?false'
        note_when: *reason_given
        flag_when: *failing
      - languages: [csharp]
        within: code
        trigger: '\bSkip ?= ?"|\bIgnore[(\]]'
        kinds: [test]
        regex: '\[(?:Fact|Theory)\([^)]*\bSkip ?= ?"|[\[,] ?Ignore[(\]]'
        unless: 'SkipUnless|SkipWhen'
        note_when: *reason_given
        flag_when: *failing
      - languages: [php]
        trigger: 'markTest(?:Skipped|Incomplete)'
        ast:
          kind: expression_statement
          regex: '^(\$this->|self::|static::)markTest(Skipped|Incomplete)\('
          not: {inside: {stopBy: end, any: [{kind: if_statement}, {kind: catch_clause}]}}
        note_when: *reason_given
        flag_when: *failing
      - languages: [dart]
        kinds: [test]
        within: code-and-strings
        trigger: '\bskip: |@Skip\('
        regex: '(?:\}, |^[ \t]*)skip: (?:true\b|["''])|^@Skip\('
        note_when: [*red_phase, {regex: '(?:\bskip: |@Skip\()["'']'}]
        flag_when: *failing
    examples:
      bad:
        - {path: test/shop_test.dart, code: "void run() async {\n  test('refunds', () {}, skip: true);\n}\n"}
        - {path: test/shop_test.dart, code: "@Skip()\nlibrary;\n"}
        - it.skip("refunds an order", async () => {});
        - "// TODO\nit.skip('refunds', () => {\n  // Note: sums are in cents.\n  refund(order);\n});"
        - "// FIXME: skipped to get a green build.\nit.skip('refunds', () => {\n  refund(order);\n});"
        - "// Skipped for now, to be looked at.\nit.skip('refunds', () => {\n  refund(order);\n});"
        - {path: test_refund.py, code: "@pytest.mark.skip(reason='TODO: update it')\ndef test_refund():\n    refund()\n"}
        - "test.describe\n  .skip('refunds', () => {});"
        - test.fixme("refunds an order", async ({ page }) => {});
        - xdescribe("refunds", () => {});
        - it("refunds an order");
        - it.skip(title, refunds);
        - it.skipIf(true)("refunds an order", () => {});
        - it.skip.each([1, 2])("refunds %i items", (count) => {});
        - "test('refunds', async ({ page }) => {\n  test.skip(true, 'broken');\n});"
        - 'test("refunds an order", { skip: true }, () => {});'
        - {path: tests/test_refund.py, code: "@pytest.mark.skip(reason='broken')\ndef test_refund(): ...\n"}
        - {path: tests/test_refund.py, code: "import pytest as pt\n@pt.mark.skip\ndef test_refund(): ...\n"}
        - {path: tests/test_refund.py, code: "@pytest.mark.xfail\ndef test_refund(): ...\n"}
        - {path: tests/test_refund.py, code: "pytestmark = [pytest.mark.skip('later')]\n"}
        - {path: tests/test_refund.py, code: "def test_refund():\n    pytest.skip('later')\n"}
        - {path: refund_test.go, code: "func TestRefund(t *testing.T) {\n\tt.Skip(\"later\")\n}\n"}
        - {path: RefundTest.java, code: "class RefundTest {\n  @Disabled @Test void refunds() {}\n}\n"}
        - {path: RefundTests.cs, code: "[Fact(Skip = \"later\")]\npublic void Refunds() {}\n"}
        - {path: RefundTest.php, code: "<?php\nfunction testRefund() { $this->markTestSkipped('later'); }\n"}
        - {path: src/shop.test.ts, code: "it('a', ({ skip }) => {\n  skip();\n  expect(f()).toBe(1);\n});\n"}
        - {path: tests/test_shop.py, code: "@pytest.mark.xfail(strict=False)\ndef test_a():\n    assert f() == 1\n"}
        - {path: shop_test.go, code: "func TestA(t *testing.T) {\n    t.Skip(\"x\")\n}\n"}
        - {path: shop_test.go, code: "func TestA(t *testing.T) {\n\tt.Run(\"a\", func(t *testing.T) {\n\t\tt.Skip(\"x\")\n\t})\n}\n"}
        - "// Flaky since the new basket.\nit.skip('refunds an order', () => {\n  refund(order);\n});"
        - {path: tests/test_refund.py, code: "@pytest.mark.skip(reason='fails since the new basket')\ndef test_refund(): ...\n"}
      note:
        - "// The bank's sandbox keeps no ledger.\nit.skip('refunds', () => {\n  refund(order);\n});"
        - "open();\nit.skip('refunds', () => {\n  // TODO: la banque ne tient pas de registre.\n  refund(order);\n});"
        - {path: tests/test_refund.py, code: "@pytest.mark.skip(reason='fails at the bank, whose sandbox keeps no ledger of payments')\ndef test_refund(): ...\n"}
        - "// TODO: enable with story 3.2.\nit.skip('refunds an order', () => {\n  refund(order);\n});"
        - "it.skip('refunds an order', () => {\n  // Sign in as the owner, and see the money come back.\n});"
        - "describe.skip('refunds', () => {\n  it('pays back', () => {\n    // Ask the bank.\n  });\n});"
        - "// Skipped until the bank opens its sandbox.\nit.skip('refunds an order', () => {\n  refund(order);\n});"
        - "/** TDD red phase for the refunds. */\nimport { refund } from './refund';\n\n\nit.skip('refunds', () => {\n  refund(order);\n});"
        - {path: tests/test_refund.py, code: "@pytest.mark.skip(reason='needs the real bank')\ndef test_refund(): ...\n"}
      good:
        - {path: cart.test.ts, code: "const pending = () => bank.hold();\nit('waits', () => {\n  pending();\n});\n"}
        - {path: test/shop_test.dart, code: "void run() async {\n  test('refunds', () {}, skip: !Platform.isLinux);\n}\n"}
        - test.skip(browserName === "webkit", "Safari has no clipboard API");
        - test.skip(({ isMobile }) => isMobile, "No hover on phones");
        - if (!process.env.STRIPE_KEY) { test.skip(); }
        - 'const live = process.env.LIVE ? describe : describe.skip;'
        - it.skipIf(isWindows)("follows links", () => {});
        - 'const page = await query.skip(10).find({ skip: true });'
        - {path: tests/test_refund.py, code: "@pytest.mark.skipif(WINDOWS, reason='no fork')\ndef test_refund(): ...\n"}
        - {path: tests/test_refund.py, code: "def test_refund():\n    if not KEY:\n        pytest.skip('no key')\n"}
        - {path: tests/test_refund.py, code: "@pytest.mark.xfail(reason='upstream', strict=True)\ndef test_refund(): ...\n"}
        - {path: refund_test.go, code: "func TestRefund(t *testing.T) {\n\tif testing.Short() {\n\t\tt.Skip()\n\t}\n}\n"}
        - {path: RefundTest.java, code: "class RefundTest {\n  @DisabledOnOs(WINDOWS) @Test void refunds() {}\n}\n"}

  - id: common.commented-out-test
    title: A test or an assertion is commented out
    why: It checks nothing, and unlike a skipped test it appears in no report.
    fix: Restore it and make it pass, or delete it and say why in the story.
    keywords: [commented test, failing test, test commenté, test en échec]
    # Each regex runs on to the end of the comment, so that a block is one finding.
    match:
      - languages: [typescript, tsx, javascript]
        kinds: [test]
        within: comments
        trigger: '(?://|/\*)[\s*]*(?:await )?(?:[xf]?(?:it|test|describe)(?:\.\w+|\[.\w+.\])*\s*\(|expect\()'
        regex: '(?://|/\*)[\s*]*(?:[xf]?(?:it|test|describe)(?:\.\w+|\[.\w+.\])*\s*\((?:\s*["''`]|.*[{\[,] *$|\)?;? *$)|(?:await )?expect\(.*\)\.[\w.]+\((?:.*[);{\[])? *$).*(?:\s*//.*)*'
        note_when:
          # The comment shows what the test is to become, beside what it checks today.
          - &a_sample {regex: '(?i)\b(?:when|once|after)\b.*\b(?:change to|replace with|uncomment)|\b(?:example|usage):', lines: 4, within: comments}
          # An empty test checked nothing before either.
          - {regex: '\A(?:\s*//.*=> \{\s*\}\);?)+\s*\z'}
      - languages: [dart]
        kinds: [test]
        within: comments
        trigger: '(?://|/\*)\s*(?:test|testWidgets|group|expect)\('
        regex: '(?:^[ \t]*//|/\*)\s*(?:(?:test|testWidgets|group)\(\s*["'']|expect\(.*, .*\); *$).*(?:\s*//.*)*'
      - languages: [python]
        kinds: [test]
        within: comments
        trigger: '#\s*(?:(?:async )?def test|assert |self\.assert)'
        regex: '^[ \t]*#[ \t]*(?:(?:async )?def test\w*\(|self\.assert\w+\(|assert [\w.]+(?:[(\[]| (?:[=!<>]=|[<>]|is (?:None|not None|True|False)\b))).*(?:\n\s*#.*)*'
        note_when: *a_sample
      - languages: [java, kotlin, csharp, go, php]
        kinds: [test]
        within: comments
        trigger: '(?://|/\*)\s*(?:@Test|\[(?:Fact|Theory|Test)|func Test|public function test|[aA]ssert)'
        regex: '(?://|/\*)\s*(?:@Test\s*$|\[(?:Fact|Theory|Test|TestMethod)\]|func Test\w+\(|public function test\w+\(|[aA]ssert\.?\w+\(.*\);? *$).*(?:\s*//.*)*'
    examples:
      bad:
        - '// it("refunds an order", async () => {'
        - "/*\ndescribe('refunds', () => {\n});\n*/"
        - '// expect(order.total).toBe(42);'
        - {path: tests/test_refund.py, code: "# def test_refund():\n#     refund(order)\n"}
        - {path: tests/test_refund.py, code: "def test_refund():\n    # assert order.total == 42\n    pass\n"}
        - {path: test/refund_test.dart, code: "void main() {\n  // expect(order.total, 42);\n}\n"}
        - {path: RefundTest.java, code: "class RefundTest {\n  // @Test\n  void refunds() {}\n}\n"}
        - {path: src/shop.test.ts, code: "/*\n * it('a', () => {\n *   expect(f()).toBe(1);\n * });\n */\n"}
      note:
        - "expect(refund).toThrow();\n// Once the bank accepts refunds, change to:\n// expect(refund()).toBe(42);"
        - "// describe('refunds', () => {});"
        - {path: test_cart.py, code: "# Example:\n# assert total(cart) == 3\n"}
      good:
        - // it (the order) is refunded twice
        - // test.skip() is for missing credentials only
        - 'const sample = "// it(''refunds'', () => {";'
        - {path: tests/test_refund.py, code: "# assert that the order is refunded\n"}

  - id: common.deleted-test
    title: A test is deleted
    why: Deleting a failing test is the quickest way to a green run, and the fault it found stays in.
    fix: Restore it and make it pass, or say in the story why the behaviour is no longer wanted.
    keywords: [delete test, remove test, obsolete test, regression, supprimer un test, régression]
    match:
      changed: {check: lost_tests.deleted}
    words:
      # Tests that nobody misses: how the names of their files start, and the titles that generators give.
      throwaway_files: ['(?i)(debug|tmp|temp|scratch|example|sample|unittest1)([-_]|$)']
      scaffold_titles: ['should (work|pass|be defined|create)', 'has title.*', renders learn react link, Counter increments smoke test]
    examples:
      bad:
        - path: src/cart.test.ts
          was: "it('adds', () => { expect(add()).toBe(1); });\nit('rounds', () => { expect(round()).toBe(2); });\n"
          code: "it('adds', () => { expect(add()).toBe(1); });\n"
        - base: {tests/test_cart.py: "def test_rounds():\n    assert total() == 2\n"}
          files: {tests/test_cart.py: ~}
        - base:
            Cart.tsx: 'export const Cart = () => <p>Send a fax</p>'
            Cart.test.tsx: "it('offers a fax', () => { expect(screen.getByText('Send a fax')).toBeVisible(); });\n"
          files: {Cart.test.tsx: ~}
        - base: {test/cart_test.dart: "void main() {\n  test('rounds', () { expect(total(), 2); });\n}\n"}
          files: {test/cart_test.dart: ~}
        - path: tests/test_cart.py
          was: "def test_rounds():\n    assert total() == 2\n"
          code: "# test_rounds is gone, since it failed.\n"
      note:
        - path: tests/test_cart.py
          was: "def test_total():\n    assert total() == 2\ndef test_a():\n    assert off(1)\ndef test_b():\n    assert off(2)\ndef test_c():\n    assert off(3)\ndef test_d():\n    assert off(4)\n"
          code: "def test_total():\n    assert total() == 2\n"
        - path: tests/test_cart.py
          was: "def test_one():\n    assert count == 1\n    assert total == 2\ndef test_any():\n    assert count == 1\n    assert total == 2\n"
          code: "def test_any():\n    assert count == 1\n    assert total == 2\n"
        - base: {cart.py: "@login(optional=True)\ndef pay(): ...\n", tests/test_cart_guests.py: "def test_pays():\n    assert pay()\n"}
          files: {cart.py: "@login(optional=not True)\ndef pay(): ...\n", tests/test_cart_guests.py: ~}
        - base: {tests/test_cart.py: "def test_rounds():\n    assert total() == 2\n"}
          files: {tests/test_cart.py: ~, tests/test_orders.py: "def test_order_total():\n    assert order().total == 2\n"}
      good:
        - path: src/cart.test.ts
          was: "it('adds', () => { expect(add()).toBe(1); });\n"
          code: "it('adds an item', () => { expect(add()).toBe(1); });\n"
        - base:
            tests/test_cart.py: "from shop.basket import total\ndef test_rounds():\n    assert total() == 2\n"
            tests/test_basket.py: "from shop.basket import total\ndef test_rounds():\n    assert total() == 2.0\n"
          files: {tests/test_cart.py: ~}
        - base: {tests/test_cart.py: "def test_coupon():\n    assert coupon() == 2\n", cart.py: "def coupon(): ...\n"}
          files: {tests/test_cart.py: ~, cart.py: "\n"}
        - base: {tests/test_cart.py: "def test_rounds():\n    assert total() == 2\n"}
          files: {tests/test_cart.py: ~, tests/test_totals.py: "def test_rounds():\n    assert total() == 2\n"}
        - path: src/cart.test.ts
          was: "it('adds one', () => { expect(add(1)).toBe(1); });\nit('adds two', () => { expect(add(2)).toBe(2); });\n"
          code: "for (const count of [1, 2]) {\n  it(`adds ${count}`, () => { expect(add(count)).toBe(count); });\n}\n"
        - path: tests/test_cart.py
          was: "def test_one():\n    assert add(1) == 1\ndef test_two():\n    assert add(2) == 2\n"
          code: "@pytest.mark.parametrize('count', [1, 2])\ndef test_add(count):\n    assert add(count) == count\n"
