domain: common

red_flags:
  - id: common.assertionless-test
    title: A test asserts nothing
    why: It passes whatever the code returns, and counts as coverage.
    fix: Assert the result that the test's name promises.
    keywords: [assertion, unit test, coverage, test unitaire, couverture]
    match:
      languages: [typescript, tsx, javascript, python, dart, go, java, csharp, php]
      kinds: [test]
      exclude: [conftest.py, '*.setup.*', '*.teardown.*', 'benchmark{,s}/']
      check: assertions.missing
      # By its title, running to the end is what the test is about, or it is there to take a picture.
      note_when:
        - regex: '(?i)\A.*(?:\b|_)(?:accept\w*|allow\w*|pass(?:es)?|succeeds?|valid|idempotent|does[ _]nothing|can[ _]be[ _](?:instantiated|constructed)|ignores?|tolerates?|swallows?|graceful(?:ly)?|safe(?:ly)?|silent(?:ly)?|import(?:s|able)?|connect(?:s|ion)|can[ _](?:send|connect|call|run))(?:\b|_)'
        - regex: '\.screenshot\('
        # It makes something fail, so it fails itself if that error gets out.
        - regex: 'side_effect ?= ?[\w.]*(?:Error|Exception|Timeout)|mockRejectedValue|\.thenThrow\('
        # A comment may say that it only has to run, in a script that the word lists cannot read.
        - regex: '(?:#|//).*[\p{Han}\p{Hangul}\p{Hiragana}\p{Cyrillic}\p{Arabic}\p{Hebrew}\p{Thai}]'
        # It reports to a person: a script that someone runs and reads, or a notice that the real suite is off.
        - regex: '\b(?:print|stdout\.write|logger\.info)\(|\A.*=> \{\s*console\.\w+\((?:[^()]|\([^()]*\))*\);?\s*\}\)'
        # By its title, it prepares a serial suite or clears up after it.
        - regex: '(?i)\A\s*[\w.]+\(\s*["''`]\[?(?:set-?up|seed|tear-?down|clean-?up)\b'
    words:
      # What can fail a test. It is wide on purpose: a helper such as `verifyInvoice()`, or a query that throws, does as well.
      checks: &checks
        - '[aA]ssert|[eE]xpect'
        - '([sS]hould|[vV]erify|[eE]nsure|[cC]heck)\w*[(<.]'
        - '(\b|_)validate\w*\(|[sS]chema\.parse\('
        - '\b(fail|raises|warns|deprecated_call|benchmark|raise_for_status)\('
        - '\b(throw|raise|satisfies)\b|\bdone\(\w'
        # Testing Library, Cypress and Playwright.
        - '\bget(All)?By(Text|Role|LabelText|TestId)\([^()]*\) *(;|\n *[\w}])'
        - '\bfind(All)?By(Text|Role|LabelText|TestId)|\bcy\.(contains|get)\('
        # Visual tests, whose pictures a service compares.
        - '\b(percy_?[sS]napshot|argosScreenshot)\('
        # A wait for a state fails when the state does not come.
        - '\b(wait_?([fF]or|[uU]ntil)|poll)\w*\('
        # Go, NSubstitute and the AWS CDK.
        - '\bt\.\w+\(|[(,] ?t[,)]|\brequire\.[A-Z]'
        - '\.(DidNot)?Receive\w*\('
        - '\.(resourceCountIs|hasResource\w*|has_resource\w*)\('
      # What looks like one of `checks` and is not. It is taken out of the code first.
      not_checks: &not_checks
        - '([aA]ssert|[eE]xpect)ed'
        - '[cC]heck(out|er|box|list)|\.(Check|check[a-z]*\b)'
        - '= (await )?([vV]erify|[eE]nsure|[cC]heck)'
        - '(?i)wait_?for_?(timeout|load_?state)'
        - '\bt\.(Parallel|Log|Helper|Skip)'
      skips: &skips ['\b([sS]kip|xfail|fixme|skipTest|markTest\w+)\(']
      # How a test says that it only has to run.
      only_runs: &only_runs
        - '(?i)(not|n''?t|never|without|no)[ _]?(to[ _])?(throw|rais|crash|error|fail|panic|exception|cause|hang|levanta|lanza)'
        - '(?i)no[ _-]?op(\b|_)|smoke|contextLoads|compiles|type[ -]?check'
        - '(?i)sans (erreur|planter)|ne (l[eè]ve|plante)'
    examples:
      bad:
        - {path: cart.test.ts, code: "it('totals the cart', () => {\n  total(cart); // expect 42\n});\n"}
        - {path: cart.test.ts, code: "it.each([1, 2])('totals %i items', (count) => {\n  total(count);\n});\n"}
        - {path: cart.spec.ts, code: "test('pays', async ({ page }) => {\n  await page.getByRole('button').click();\n});\n"}
        - {path: test_cart.py, code: "def test_total():\n    \"\"\"We assert the total.\"\"\"\n    total(cart)\n"}
        - {path: test/cart_test.dart, code: "void main() {\n  test('totals the cart', () {\n    total(cart);\n  });\n}\n"}
        - {path: cart_test.go, code: "func TestTotal(t *testing.T) {\n\tTotal(cart)\n}\n"}
        - {path: CartTest.java, code: "class CartTest {\n  @Test\n  void totals() { cart.total(); }\n}\n"}
        - {path: src/shop.test.ts, code: "describe('a', () => { it('b', () => { f(); }); });\n"}
        - {path: src/shop.test.ts, code: "it('works', function () { const total = checkout(cart); });\n"}
        - {path: src/shop.test.ts, code: "it('creates', async () => {\n  await checkoutService.create(cart);\n});\n"}
        - {path: src/shop.test.ts, code: "it('verifies', () => {\n  const ok = verifyToken(token);\n});\n"}
        - {path: tests/test_shop.py, code: "def test_checkout():\n    result = checkout(cart)\n"}
      note:
        - {path: cart.spec.ts, code: "test('[setup] open an account', async ({ page }) => {\n  await register(page);\n});\n"}
        - {path: test_cart.py, code: "def test_clear_is_idempotent():\n    cart.clear()\n    cart.clear()\n"}
        - {path: tour.spec.ts, code: "test('home page', async ({ page }) => {\n  await page.screenshot({ path });\n});\n"}
        - {path: test_cart.py, code: "def test_bank_down(bank):\n    bank.pay.side_effect = OSError()\n    settle(cart)\n"}
        - {path: test_cart.py, code: "def test_clear():\n    cart.clear()  # без ошибок\n"}
        - {path: test_shop.py, code: "def test_stock():\n    print(f'{count_items()} items')\n"}
        - {path: cart.test.ts, code: "it('needs a database', () => {\n  console.warn('Set DATABASE_URL.');\n});\n"}
        - path: test_till.py
          code: "def test_guest():\n    with pytest.raises(Denied):\n        till.open(guest)\ndef test_clerk():\n    till.open(clerk)\n"
        - path: till.test.ts
          code: "it('guest', () => {\n  expect(() => till.open(guest)).toThrow();\n});\nit('clerk', () => {\n  till.open(clerk);\n});\n"
        - {path: test_db.py, code: "def test_database_connection():\n    db.execute(ping)\n"}
      good:
        - path: cart.test.ts
          code: "const pricing = (till) => (sum) => expect(till.total()).toBe(sum);\nconst costs = pricing(front);\nit('totals', () => {\n  costs(42);\n});\n"
        - {path: cart.spec.ts, code: "test.describe('fax', () => {\n  test.skip(true, 'Retired');\n  test('sends', () => { send(); });\n});\n"}
        - path: cart.spec.ts
          code: "test('pays', async ({\n  page,\n}) => {\n  await expect(page).toHaveURL('/paid');\n});\n"
        - {path: cart.test.ts, code: "it('lists', () => request(app).get('/carts').expect(200));\nit.todo('pays');\n"}
        - path: cart.test.ts
          code: "function costs(sum) {\n  expect(total()).toBe(sum);\n}\nit('totals', () => {\n  costs(42);\n});\n"
        - {path: cart.spec.ts, code: "test('is paid in the end', async () => {\n  await pollStatus(order, 'paid');\n});\n"}
        - {path: cart.spec.ts, code: "test('empty cart', async ({ page }) => {\n  await percySnapshot(page, 'cart');\n});\n"}
        - {path: cart.test.ts, code: "it('renders without crashing', () => {\n  render(cart);\n});\n"}
        - {path: stack.test.ts, code: "it('has a queue', () => {\n  template.resourceCountIs('AWS::SQS::Queue', 1);\n});\n"}
        - path: test/cart_test.dart
          code: "void main() {\n  void costs(int sum) => expect(total(), sum);\n  test('totals', () { costs(42); });\n}\n"
        - {path: test/cart_test.dart, code: "void main() {\n  group('fax', () { test('sends', () { send(); }); }, skip: 'Retired');\n}\n"}
        - {path: test_cart.py, code: "def test_empty():\n    with pytest.raises(ValueError):\n        total([])\n"}
        - {path: test_cart.py, code: "@pytest.fixture\ndef test_cart():\n    return Cart()\n"}
        - {path: src/shop.test.ts, code: "describe.skip('a', () => {\n  it('b', () => { f(); });\n});\n"}
        - {path: src/ShopTest.java, code: "class ATest {\n  @Disabled(\"x\")\n  @Test\n  void a() { }\n}\n"}
        - {path: src/ShopTest.java, code: "class ATest { @Test(expected = X.class)\n public void a() { f(); } }\n"}
        - {path: test_cart.py, code: "def test_export_fits():\n    Cart.model_validate(export(cart))\n"}
        - {path: test_cart.py, code: "def test_refund():\n    pytest.xfail('The bank has no refunds')\n"}
        - {path: test_cart.py, code: "def test_no_op_when_empty():\n    clear([])\n"}

  - id: common.removed-assertion
    title: An assertion is removed from a test
    why: The test keeps its name and its green mark, but no longer checks what it did.
    fix: Restore the assertion and mend the code, or assert the new behaviour in its place.
    keywords: [assertion, failing test, regression, test en échec, régression]
    match:
      changed: {check: lost_tests.assertions_removed}
    words:
      # The assertions that remain imply a wait, or that a value is not null.
      implied: [waitForURL, 'NotNull\(', toBeDefined, 'not\.toBeNull', is not None, isNotNull]
      # A test that is left with no check at all is reported by `common.assertionless-test`.
      checks: *checks
      not_checks: *not_checks
      skips: *skips
      only_runs: *only_runs
    examples:
      bad:
        - path: cart.test.ts
          was: "it('pays', () => {\n  expect(status).toBe(200);\n  expect(total).toBe(42);\n});\n"
          code: "it('pays', () => {\n  expect(status).toBe(200);\n});\n"
        - path: test/cart_test.dart
          was: "void main() {\n  test('pays', () {\n    expect(status, 200);\n    expect(total, 42);\n  });\n}\n"
          code: "void main() {\n  test('pays', () {\n    expect(status, 200);\n  });\n}\n"
        - path: cart.test.ts
          was: "it('pays', () => {\n  expect(status).toBe(200);\n  expect(total).toBe(42);\n});\n"
          code: "it('pays', () => {\n  // The check of the total kept failing in CI.\n  expect(status).toBe(200);\n});\n"
      good:
        - path: test_cart.py
          was: "def test_pay():\n    assert total == 42\n"
          code: "def test_pay():\n    assert total == 43\n"
        - base:
            cart.py: "coupon = 1\n"
            test_cart.py: "def test_pay():\n    assert cart.total\n    assert cart.coupon\n"
          files: {cart.py: "\n", test_cart.py: "def test_pay():\n    assert cart.total\n"}
        - base:
            form.py: "FIELDS = ['City', 'Fax']\nlog('no fax')\n"
            test_form.py: "def test_form():\n    assert 'City' in page\n    assert 'fax' in page\n"
          files: {form.py: "FIELDS = ['City']\nlog('no fax')\n", test_form.py: "def test_form():\n    assert 'City' in page\n"}

  - id: common.weakened-assertion
    title: An exact assertion is replaced by a vague one
    why: Almost any wrong value is defined, truthy or not null.
    fix: Keep the exact value, and mend the code or the expectation.
    keywords: [assertion, failing test, test en échec]
    match:
      changed: {check: lost_tests.assertions_weakened}
    words:
      # In each entry, the one capturing group is what the assertion is about. `toBe(true)` is not exact.
      exact:
        - 'expect\((.+)\)\.to(?:Be|Equal|StrictEqual|HaveLength|HaveText|MatchObject|HaveBeenCalledWith)\((?:$|[^t)]|t[^r]|tr[^u]|tru[^e]|true[^)])'
        - 'assert (.+?) == '
        - 'assertEqual\(([^,]+),'
        - 'expect\((.+), (?:(?:equals|hasLength)\(.*\)|[\d.]+|''[^'']*'')\);'
      vague:
        - 'expect\((.+)\)\.(?:toBeDefined|toBeTruthy|not\.toBe(?:Null|Undefined)|toHaveBeenCalled)\(\)'
        - 'expect\((.+)\)\.(?:toBeGreaterThan\(0\)|toBeInstanceOf\(|toEqual\(expect\.any)'
        - 'assert isinstance\((.+), [\w.]+\)$'
        - 'assert (.+?)(?: is not None| >=? 0)?$'
        - 'assert(?:IsNotNone|True)\((.+)\)'
        - 'expect\((.+), (?:isNotNull|isNotEmpty|anything|isA<\w+>\(\)|greaterThan\(0\))\);'
    examples:
      bad:
        - path: cart.test.ts
          was: "it('pays', () => {\n  expect(cart.total).toBe(42);\n});\n"
          code: "it('pays', () => {\n  expect(cart.total).toBeDefined();\n});\n"
        - path: test_cart.py
          was: "def test_pay():\n    assert cart.total == 42\n"
          code: "def test_pay():\n    assert cart.total is not None\n"
        - path: test_cart.py
          was: "def test_pay():\n    assert len(cart) == 3\n"
          code: "def test_pay():\n    assert len(cart) > 0\n"
        - path: test_cart.py
          was: "def test_pay():\n    assert cart.total == 42\n"
          code: "def test_pay():\n    assert isinstance(cart.total, int)\n"
        - path: cart.test.ts
          was: "it('pays', () => {\n  expect(cart.total).toBe(42);\n});\n"
          code: "it('pays', () => {\n  expect(cart.total).toBeGreaterThan(0);\n});\n"
        - path: test/cart_test.dart
          was: "void main() {\n  test('pays', () {\n    expect(cart.total, 42);\n  });\n}\n"
          code: "void main() {\n  test('pays', () {\n    expect(cart.total, isNotNull);\n  });\n}\n"
      note:
        - path: cart.test.ts
          was: "it('pays', () => {\n  expect(pay).toHaveBeenCalledWith(42);\n});\n"
          code: "it('pays', () => {\n  expect(pay).toHaveBeenCalled();\n  expect(pay.mock.lastCall[0]).toBe(42);\n});\n"
      good:
        - path: cart.test.ts
          was: "it('pays', () => {\n  expect(cart.total).toBe(42);\n});\n"
          code: "it('pays', () => {\n  expect(cart.total).toBe(43);\n  expect(cart.id).toBeDefined();\n});\n"

  - id: common.tautological-assertion
    title: An assertion cannot fail
    why: It makes a test look finished while it checks nothing.
    fix: Compare what the code under test returns with a value that you worked out yourself.
    keywords: [assertion, placeholder test, test factice]
    match:
      - languages: [typescript, tsx, javascript]
        kinds: [test]
        trigger: 'expect\((?:true|false)\)|assert(?:\.\w+)?\(true'
        check: assertions.constant
        note_when: &only_a_marker
          # It only marks the end of a test that has to run, or shows that the runner works.
          - regex: '(?i)(?:not|n''?t|no|without)[ _](?:throw|rais|crash|fail|error|exception)|(?:reach|get|got) here|should (?:complete|finish|succeed)|complete successfully|\bimports? (?:works|succe)|type-level|compiles|sanity|smoke|(?:vitest|jest|pytest|runner|set-?up) (?:works|runs|is )'
            lines: 3
          # The test says that it is there to record a fact.
          - {regex: '(?i)(?:\b(?:test|should|as|is) (?:be )?|// |[-—] \w+ |\bfor [\w ]*)document(?:s|ed|ing|ation)?(?:$|[ :])', lines: 3}
          # An idle lower bound on the heels of a real assertion hides nothing.
          - {regex: '(?:expect\(|assert ).*\n(?:\s*\n)*(?:.*\n)?.*(?:\) >= 0|OrEqual\(0\))', lines: 3, within: code}
      # These pass for a check of the value that they name.
      - languages: [typescript, tsx, javascript]
        kinds: [test]
        within: code
        trigger: '\|\| true\)|(?:length|size|count\(\))\)\.toBeGreaterThanOrEqual\(0\)'
        regex: '\bexpect\(.*\|\| true\)\.toBe(?:\(true|Truthy)|(?:\.length|\.size|\.count\(\))\)\.toBeGreaterThanOrEqual\(0\)'
        note_when: *only_a_marker
        # That the value exists is no real assertion.
        flag_when: {regex: 'toBeDefined\(\).*\n.*OrEqual\(0\)', lines: 1, within: code}
      - languages: [typescript, tsx, javascript]
        kinds: [test]
        trigger: 'expect\((?:[\w.]+|''[^''\n]*''|"[^"\n]*")\)\.to(?:Be|Equal|StrictEqual)\([\w''"]'
        check: assertions.compares_itself
        unless: &a_constant '^expect\((?:true|false)\)|^assert (?:1 ==|True is) '
        note_when: *only_a_marker
      - languages: [python]
        kinds: [test]
        trigger: 'assert (?:True|1|not False)\b|assertTrue\(True'
        check: assertions.constant
        note_when: *only_a_marker
      - languages: [python]
        kinds: [test]
        within: code
        trigger: 'or True\b|\) >= 0\b'
        regex: '^[ \t]*assert (?:.* or True|len\([^()]*\) >= 0) *(?:,|$)'
        note_when: *only_a_marker
      - languages: [python]
        kinds: [test]
        trigger: 'assert [\w.]+ (?:==|is) '
        check: assertions.compares_itself
        unless: *a_constant
        note_when: *only_a_marker
      - languages: [dart]
        kinds: [test]
        trigger: 'expect\([\w.]+, '
        check: assertions.compares_itself
        note_when: *only_a_marker
      - languages: [java, kotlin, csharp, php, go, dart]
        kinds: [test]
        within: code
        trigger: 'True\((?:t, )?true|(?:assertThat|expect)\(true'
        regex: '\b(?:assertTrue|Assert\.(?:Is)?True|(?:assert|require)\.True)\((?:t, )?true[,)]|\bassertThat\(true\)\.isTrue|\bexpect\(true, isTrue\b'
        note_when: *only_a_marker
      - languages: [typescript, tsx, javascript, python, java, kotlin, csharp, php, go]
        kinds: [test]
        trigger: '[aA]ssert\.?\w*(?:[eE]quals?|Same)\((?:t, )?[^(),]+, ?[^(),]+\)'
        check: assertions.compares_itself
        note_when: *only_a_marker
    words:
      constants:
        - '\bexpect\(true\)\.(?:to(?:Be|Equal|StrictEqual|\.equal)\(true\)|toBeTruthy|toBeDefined|to\.be\.true|not\.toBe(?:\(false|Falsy))'
        - '\bexpect\(false\)\.(?:to(?:Be|Equal|StrictEqual)\(false\)|toBeFalsy|not\.toBe(?:\(true|Truthy))'
        - '\bassert(?:\.ok|\.isTrue)?\(true[,)]|\bself\.assertTrue\(True[,)]'
        - '(?m)\bassert (?:True|1|1 == 1|not False|True is True) *(?:,|$)'
      # A class that defines equality is tested against itself on purpose. These are looked for in the lines above.
      about_equality: ['(?i)reflexiv|equality|_eq\b|__eq__|itself|comparison']
    examples:
      bad:
        - expect(true).toBe(true);
        - "it('lists', () => {\n  expect(list()).toEqual([]);\n});\nit('pays', () => {\n  expect(true).toBe(true);\n  expect(false).toBeFalsy();\n});"
        - expect(isVisible || true).toBeTruthy();
        - expect(rows.length).toBeGreaterThanOrEqual(0);
        - expect(total).toEqual(total);
        - expect("paid").toBe("paid");
        - "expect(rows).toBeDefined();\nexpect(rows.length).toBeGreaterThanOrEqual(0);"
        - {path: test_cart.py, code: "def test_total():\n    assert True  # later\n"}
        - {path: test_cart.py, code: "def test_total():\n    assert cart.total == cart.total\n"}
        - {path: test/cart_test.dart, code: "void main() {\n  expect(true, isTrue);\n}\n"}
        - {path: test/cart_test.dart, code: "void main() {\n  expect(cart.total, equals(cart.total));\n}\n"}
        - {path: CartTests.cs, code: "Assert.True(true, \"later\");\n"}
        - {path: src/shop.test.ts, code: "it('a', () => { expect(r.total).toBe(r.total); });\n"}
        - {path: src/shop.test.ts, code: "it('a', () => { assert.equal(1, 1); });\n"}
        - {path: src/shop.test.ts, code: "it('a', () => { expect(true).not.toBe(false); });\n"}
        - {path: tests/test_shop.py, code: "class T(TestCase):\n    def test_a(self):\n        self.assertEqual(1, 1)\n"}
        - {path: tests/test_shop.py, code: "class T(TestCase):\n    def test_a(self):\n        self.assertEqual(r, r)\n"}
        - {path: src/ShopTest.java, code: "class ATest { @Test void a() { assertEquals(1, 1); } }\n"}
        - {path: src/ShopTests.cs, code: "class A { [Fact] public void A() { Assert.Equal(1, 1); } }\n"}
        - {path: shop_test.go, code: "func TestA(t *testing.T) { assert.Equal(t, 1, 1) }\n"}
      note:
        - "expect(rows.length).toBeLessThan(3);\nexpect(rows.length).toBeGreaterThanOrEqual(0);"
        - "it('lists', () => {\n  expect(list()).toHaveLength(2);\n  expect(true).toBe(true);\n});"
        - "it.skip('refunds', () => {\n  expect(true).toBe(true);\n});"
        - "// This test documents that carts have no limit.\nexpect(true).toBe(true);"
        - "await close();\n// It did not throw.\nexpect(true).toBe(true);"
        - {path: test_cart.py, code: "def test_total():\n    if cart:\n        assert cart.total == 3\n    else:\n        assert True\n"}
      good:
        - expect(true).toBe(false); // not reached
        - expect(rows.indexOf(row)).toBeGreaterThanOrEqual(0);
        - expect(total).toEqual(totals);
        - expect(load()).toBe(load());
        - {path: test_cart.py, code: "def test_total():\n    assert True in flags\n    assert a == a.b\n"}

  - id: common.incomplete-assertion
    title: An assertion is never evaluated
    why: With no matcher call, or no `await`, the test ends green whatever the value is.
    fix: Call a matcher on it, and await the ones that return a promise.
    keywords: [assertion, async test, mock, test asynchrone]
    match:
      - languages: [typescript, tsx, javascript]
        kinds: [test]
        trigger: '(?:^|\{ )[ \t]*expect\((?:[^()\n]|\([^()\n]*\))*\)(?:;|(?:\.not)?\.to[A-Z]\w*;?$)'
        ast:
          kind: expression_statement
          any:
            - has: {pattern: expect($VALUE)}
            - has: {kind: member_expression, regex: '^expect\([\s\S]*\)(\.not)?\.to[A-Z]\w*$'}
      - languages: [typescript, tsx, javascript]
        kinds: [test]
        trigger: '(?:^|\{ )[ \t]*expect\((?:[^()\n]|\([^()\n]*\))*\)\.re(?:solve|ject)s\b'
        ast:
          kind: expression_statement
          has: {kind: call_expression, has: {field: function, regex: '^expect\([\s\S]*\)\s*\.re(solve|ject)s\.[\w.]+$'}}
          # Bun and Vitest keep track of such an assertion themselves.
          not: {inside: {stopBy: end, kind: program, regex: 'bun:test|from .vitest'}}
        unless_package: '"vitest"'
      - languages: [typescript, tsx, javascript]
        kinds: [test]
        within: code
        trigger: ['playwright', '^[ \t]*expect\(.*\.to(?:Be(?:Visible|Hidden|Enabled|Disabled|Checked)|Have(?:Text|URL|Count|Title)|ContainText)\(']
        when_file: 'from .@playwright/test'
        regex: '[;{]\s*\n[ \t]*expect\(.*\)(?:\.not)?\.to(?:Be(?:Visible|Hidden|Enabled|Disabled|Checked)|Have(?:Text|URL|Count|Title)|ContainText)\('
      - languages: [python]
        kinds: [test]
        within: code
        trigger: '\.assert_(?:not_)?(?:called|awaited)\w* *$|\.(?:called_once|called_with|not_called)'
        regex: '^[ \t]*[\w.]+\.assert_(?:not_)?(?:called|awaited)\w* *$|^[ \t]*(?:assert )?[\w.]+\.(?:called_once(?:_with)?|called_with|not_called)\b'
      - languages: [python]
        trigger: '\bassert ?\(.*, ["'']'
        ast: {kind: assert_statement, has: {kind: tuple, nthChild: 1}}
      # A finder searches nothing until `expect` is given it.
      - languages: [dart]
        kinds: [test]
        trigger: '^[ \t]*find\.\w+\(.*\);'
        ast: {kind: expression_statement, regex: '^find\.\w+\([^()]*\);$'}
    examples:
      bad:
        - expect(total === 42);
        - expect(save).toHaveBeenCalled;
        - expect(pay(order)).rejects.toThrow();
        - path: pay.spec.ts
          code: "import { expect } from '@playwright/test';\nexpect(page.getByText('Paid')).toBeVisible();\n"
        - {path: test_pay.py, code: "mailer.send.assert_called_once\n"}
        - {path: test_pay.py, code: "assert mailer.send.called_once_with(receipt)\n"}
        - {path: test/pay_test.dart, code: "void main() {\n  find.text('Paid');\n}\n"}
        - {path: test_pay.py, code: "assert (total == 42, 'wrong total')\n"}
      good:
        - await expect(pay(order)).rejects.toThrow();
        - "await Promise.all([\n  expect(pay(order)).resolves.toBe(1),\n]);"
        - expect(paid).to.be.true;
        - "import { expect } from 'vitest';\nexpect(pay(order)).rejects.toThrow();"
        - {path: pay.test.tsx, code: "render(page);\nexpect(screen.getByText('Paid')).toBeVisible();\n"}
        - {path: test_pay.py, code: "mailer.send.assert_called_once()\nassert (a, 'b') == pair\n"}

  - id: common.swallowed-assertion
    title: A failed assertion is caught and dropped
    why: The test passes whether or not the assertion holds.
    fix: Let the assertion fail the test. To expect an error, use `rejects`, `toThrow` or `pytest.raises`.
    keywords: [assertion, flaky, test instable]
    match:
      - languages: [typescript, tsx, javascript]
        kinds: [test]
        trigger: 'expect\(.*(?:\n.*)?\n\s*\} catch'
        # The catch says that the check is an extra.
        note_when: {regex: '(?i)\bcatch\b(?s:.*)(?:\b(?:soft|optional|acceptable|that.s (?:ok(?:ay)?|fine))\b|\(expected\)|, but )'}
        ast:
          kind: try_statement
          all:
            - has: {field: body, has: {kind: expression_statement, regex: '^(await )?expect\('}}
            - &in_a_test_that_runs
              not: {inside: {stopBy: end, kind: call_expression, has: {field: function, regex: '^x(it|test|describe)$|\.(skip|fixme)$'}}}
            - has: {kind: catch_clause, not: {regex: '\b(throw|expect|assert|fail|done|reject|skip|return)\b|\w = |\.push\('}}
          # A loop that stops once the assertion holds is trying again.
          not:
            has: {field: body, has: {any: [{kind: break_statement}, {kind: return_statement}]}}
            inside: {stopBy: end, any: [{kind: for_statement}, {kind: for_in_statement}, {kind: while_statement}, {kind: do_statement}]}
      - languages: [typescript, tsx, javascript]
        kinds: [test]
        trigger: 'expect\(.*\s*\.catch\('
        ast:
          <<: *in_a_test_that_runs
          kind: expression_statement
          regex: '^await expect\(.*\)\s*\.catch\(\(\) => (\{(\s|//.*|/\*.*\*/)*\}|null|undefined|false)\)'
        # With a short timeout, it is a wait for something that may not come.
        note_when: {regex: '\btimeout:'}
      - languages: [python]
        kinds: [test]
        trigger: 'assert .*\n(?:.*\n)?\s*except(?::| Exception| AssertionError)'
        ast:
          kind: try_statement
          all:
            - has: {field: body, has: {kind: assert_statement}}
            - has:
                kind: except_clause
                regex: '^except( (Exception|AssertionError)( as \w+)?)?:'
                not: {regex: '\b(raise|assert|fail|append|sleep|return)\b|\w \+?= '}
      - languages: [dart]
        kinds: [test]
        trigger: 'expect\(.*\n\s*\} catch'
        ast:
          kind: try_statement
          all:
            - has: {field: body, has: {kind: expression_statement, regex: '^expect\('}}
            - has: {kind: catch_clause, precedes: {not: {regex: '\b((re)?throw|expect|fail|return)\b|\w = |\.add\('}}}
          not: {has: {kind: type}}
    examples:
      bad:
        - "try {\n  expect(total).toBe(42);\n} catch (error) {\n  console.log(error);\n}"
        - await expect(toast).toBeVisible().catch(() => {});
        - {path: test/pay_test.dart, code: "void main() {\n  try {\n    expect(total, 42);\n  } catch (error) {\n    print(error);\n  }\n}\n"}
        - {path: test_pay.py, code: "try:\n    assert total == 42\nexcept Exception:\n    pass\n"}
      note:
        - "try {\n  await expect(banner).toBeVisible();\n} catch {\n  // The banner is optional.\n}"
        - 'await expect(toast).toBeVisible({ timeout: 500 }).catch(() => {});'
      good:
        - "test.skip('pays', async () => {\n  await expect(toast).toBeVisible().catch(() => {});\n});"
        - "while (tries--) {\n  try {\n    expect(door.open).toBe(true);\n    break;\n  } catch {\n    await knock();\n  }\n}"
        - "try {\n  expect(total).toBe(42);\n} catch (error) {\n  await screenshot();\n  throw error;\n}"
        - {path: test/pay_test.dart, code: "void main() {\n  try {\n    expect(total, 42);\n  } catch (error) {\n    rethrow;\n  }\n}\n"}
        - {path: test_pay.py, code: "try:\n    assert total == 42\nexcept TimeoutError:\n    pass\n"}
        - "for (const door of doors) {\n  try {\n    expect(door.open).toBe(true);\n    return;\n  } catch {}\n}"

  - id: common.fixed-wait
    title: A browser test waits for a fixed time
    why: The wait is too short on a slow machine and wasted on a fast one, so the test is flaky and slow.
    fix: Wait for the state itself, such as a visible element, a URL or a response.
    keywords: [e2e, end-to-end, playwright, cypress, flaky, bout en bout, test instable]
    match:
      - kinds: [test]
        languages: [typescript, tsx, javascript, python, java, csharp]
        within: code
        trigger: '[wW]ait(?:ForTimeout|_for_timeout)|cy\.wait\(\d'
        regex: '(?:\.[wW]ait(?:ForTimeout(?:Async)?|_for_timeout)|\bcy\.wait)\(\d[\d_][\d_]+'
        # Polling, a test of a delay, and a test that nothing happens have to let time pass.
        unless_near:
          regex: '\b(?:while|for) ?\(|Date\.now\(|performance\.now\(|(?://|#).*\b(?i:(?:must|should) (?:not|never)|nothing|ne doit pas)\b'
          lines: 3
          within: anywhere
        level: note
        # The wait stands for the answer to a payment or a sign-in, which is the slowest and the least regular.
        flag_when:
          regex: '(?i)\b(?:pay|checkout|refund|sign.?in|log.?in|payer|connexion)\b.*\.click\(\);?\n.*wait|\.click\(.*\b(?:pay|checkout|refund|sign.?in|log.?in|payer|connexion)\b.*\n.*wait'
          lines: 1
      # The strict form: a sleep in any test.
      - kinds: [test]
        languages: [typescript, tsx, javascript, python, dart, java, csharp]
        strict: true
        within: code
        trigger: '[sS]leep\(|setTimeout\(|Task\.Delay\(|\.delayed\('
        regex: '\b(?:(?:time|asyncio|Thread)\.[sS]leep|Task\.Delay|await sleep)\((?:[1-9]|0\.\d)|\bawait new Promise\(.*setTimeout\(\w+, [1-9]|\bawait Future(?:<void>)?\.delayed\((?:const )?Duration\('
    examples:
      bad:
        - "await page.getByRole('button', { name: 'Pay' }).click();\nawait page.waitForTimeout(2000);"
      note:
        - await page.waitForTimeout(300);
        - await page.waitForTimeout(2000);
        - cy.wait(500);
      strict:
        - await new Promise((resolve) => setTimeout(resolve, 500));
        - {path: tests/test_sync.py, code: "time.sleep(2)\n"}
        - {path: test/sync_test.dart, code: "void main() async {\n  await Future.delayed(const Duration(seconds: 2));\n}\n"}
      good:
        - await page.waitForURL("/orders");
        - cy.wait("@saveOrder");
        - "while (!(await isReady())) {\n  await page.waitForTimeout(200);\n}"
        - "// A second mail must not come.\nawait page.waitForTimeout(1000);"
