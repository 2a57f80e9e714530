import pytest

from leadtech_bmad_mcp.checks.testing.cases import cases_of

# Each is the language, a file with «each test» marked, and the groups and name of each.
FILES = [
    (
        "tsx",
        "describe('cart', () => {\n  «it('shows a `', () => { render(<p>:) isn't empty</p>); })»;\n"
        "  «it.each([[1], [2]])('adds %i', (n) => { test.skip(); })»;\n});\n«test(`pays`, pay)»;\n",
        [("cart", "shows a `"), ("cart", "adds %i"), ("pays",)],
    ),
    ("typescript", "const ok = test(value);\n«it.each`\n a\n ${1}\n`('reads $a', () => /\\)/)»;\n", [("reads $a",)]),
    (
        "python",
        'class TestCart:\n    «@mark.parametrize("n", [1])\n    def test_adds(self, n):\n        run("""\nx\n""")»\n'
        "        # trailing\n\n@fixture\ndef test_cart(): ...\n\n«async def test_pays():\n    pay()»\n",
        [("TestCart", "test_adds"), ("test_pays",)],
    ),
    (
        "dart",
        "void main() {\n  group('cart', () {\n    «test('adds', () => add(')'))»;\n  });\n"
        "  «testWidgets('pays', (tester) async {}, skip: true)»;\n}\n",
        [("cart", "adds"), ("pays",)],
    ),
    ("go", "package a\n«func TestAdds(t *testing.T) { add(`}`) }»\nfunc helper() {}\n", [("TestAdds",)]),
    ("java", 'class A { «@ParameterizedTest @ValueSource(ints = {1}) void adds(int n) { f("}"); }» }', [("A", "adds")]),
    ("csharp", "class A { «[Fact] public void Adds() { F(); }» void Helper() {} }", [("A", "Adds")]),
    ("php", "<?php class A { «public function testAdds() { f(); }» }", [("A", "testAdds")]),
]


@pytest.mark.parametrize(("language", "marked", "names"), FILES)
def test_lists_each_test_with_its_exact_text(language, marked, names):
    cases = cases_of(marked.replace("«", "").replace("»", ""), language)
    assert [(*case.groups, case.name) for case in cases] == names
    assert [case.text for case in cases] == [part.partition("»")[0] for part in marked.split("«")[1:]]


def test_a_skipped_group_skips_only_its_own_tests():
    text = "describe.skip('a', () => { it('b', f); });\nit('c', f);\nxit('d', f);\n"
    assert [case.runs for case in cases_of(text, "javascript")] == [False, True, False]
