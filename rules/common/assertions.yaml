domain: common

red_flags:
  - id: common.assertionless-test
    title: A test asserts nothing
    why: It passes whatever the code returns, and counts as coverage.
    fix: Assert the result that the test's name promises.
    keywords: [assertion, unit test, coverage, test unitaire, couverture]
    match:
      languages: [typescript, tsx, javascript, python, go, java, csharp, php]
      kinds: [test]
      exclude: [conftest.py, '*.setup.*', '*.teardown.*']
      check: assertions.missing
    examples:
      bad:
        - {path: cart.test.ts, code: "it('totals the cart', () => {\n  total(cart); // expect 42\n});\n"}
        - {path: cart.test.ts, code: "it.each([1, 2])('totals %i items', (count) => {\n  total(count);\n});\n"}
        - {path: cart.spec.ts, code: "test('pays', async ({ page }) => {\n  await page.getByRole('button').click();\n});\n"}
        - {path: test_cart.py, code: "def test_total():\n    \"\"\"We assert the total.\"\"\"\n    total(cart)\n"}
        - {path: cart_test.go, code: "func TestTotal(t *testing.T) {\n\tTotal(cart)\n}\n"}
        - {path: CartTest.java, code: "class CartTest {\n  @Test\n  void totals() { cart.total(); }\n}\n"}
      good:
        - path: cart.spec.ts
          code: "test('pays', async ({\n  page,\n}) => {\n  await expect(page).toHaveURL('/paid');\n});\n"
        - {path: cart.test.ts, code: "it('lists', () => request(app).get('/carts').expect(200));\nit.todo('pays');\n"}
        - path: cart.test.ts
          code: "function costs(sum) {\n  expect(total()).toBe(sum);\n}\nit('totals', () => {\n  costs(42);\n});\n"
        - {path: cart.test.ts, code: "it('renders without crashing', () => {\n  render(cart);\n});\n"}
        - {path: test_cart.py, code: "def test_empty():\n    with pytest.raises(ValueError):\n        total([])\n"}
        - {path: test_cart.py, code: "@pytest.fixture\ndef test_cart():\n    return Cart()\n"}

  - id: common.removed-assertion
    title: An assertion is removed from a test
    why: The test keeps its name and its green mark, but no longer checks what it did.
    fix: Restore the assertion and mend the code, or assert the new behaviour in its place.
    keywords: [assertion, failing test, regression, test en échec, régression]
    match:
      changed: {check: lost_tests.assertions_removed}
    examples:
      bad:
        - path: cart.test.ts
          was: "it('pays', () => {\n  expect(status).toBe(200);\n  expect(total).toBe(42);\n});\n"
          code: "it('pays', () => {\n  expect(status).toBe(200);\n});\n"
      good:
        - path: test_cart.py
          was: "def test_pay():\n    assert total == 42\n"
          code: "def test_pay():\n    assert total == 43\n"
        - base:
            cart.py: "coupon = 1\n"
            test_cart.py: "def test_pay():\n    assert cart.total\n    assert cart.coupon\n"
          files: {cart.py: "\n", test_cart.py: "def test_pay():\n    assert cart.total\n"}

  - id: common.weakened-assertion
    title: An exact assertion is replaced by a vague one
    why: Almost any wrong value is defined, truthy or not null.
    fix: Keep the exact value, and mend the code or the expectation.
    keywords: [assertion, failing test, test en échec]
    match:
      changed: {check: lost_tests.assertions_weakened}
    examples:
      bad:
        - path: cart.test.ts
          was: "it('pays', () => {\n  expect(cart.total).toBe(42);\n});\n"
          code: "it('pays', () => {\n  expect(cart.total).toBeDefined();\n});\n"
        - path: test_cart.py
          was: "def test_pay():\n    assert cart.total == 42\n"
          code: "def test_pay():\n    assert cart.total is not None\n"
      good:
        - path: cart.test.ts
          was: "it('pays', () => {\n  expect(cart.total).toBe(42);\n});\n"
          code: "it('pays', () => {\n  expect(cart.total).toBe(43);\n  expect(cart.id).toBeDefined();\n});\n"
