import pytest
from ast_grep_py import SgRoot
from hypothesis import given, settings
from hypothesis import strategies as st

from leadtech_bmad_mcp.checks.table import CHECKS
from leadtech_bmad_mcp.project.project import Project
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.project.regexes import RegexSet
from leadtech_bmad_mcp.rulebook.examples import failing_examples
from leadtech_bmad_mcp.rulebook.loading import load_rulebook
from leadtech_bmad_mcp.rulebook.triggers import derive_triggers, required_words

# Each pattern with the tokens of code that it matches.
CASES = [
    ("console.log($$$A)", "console . log ( a )"),
    ("$DB.$queryRawUnsafe($$$A)", "db . $queryRawUnsafe ( a )"),
    ("$X as any", "x as any"),
    ("new Function($$$A)", "new Function ( a )"),
    ("export function $F() {}", "export async function f ( ) { }"),
    ("it.skip($$$A)", "it . skip ( 'a' , f )"),
    ("$A.innerHTML = $B", "a . innerHTML = b"),
    ("f({ secure: false })", "f ( { secure : false , } )"),
    ("eval($A)", "eval ( a )"),
]


@settings(derandomize=True, database=None, deadline=None, max_examples=600)
@given(
    st.sampled_from(CASES),
    st.lists(st.sampled_from(["", " ", " ", "\n  ", " /* é */ ", " // c\n", "\u00a0"]), min_size=12, max_size=12),
)
def test_a_derived_trigger_is_in_every_file_that_matches(case, gaps):
    pattern, tokens = case
    code = "".join(token + gap for token, gap in zip(tokens.split(), gaps, strict=False))
    triggers = derive_triggers({"pattern": pattern})
    assert triggers
    if SgRoot(code, "typescript").root().find(pattern=pattern):
        assert RegexSet(triggers).found_in(code) == set(triggers)


def test_triggers_keep_out_code_that_cannot_match():
    triggers = derive_triggers({"any": [{"pattern": "console.log($A)"}, {"pattern": "$X as any"}]})
    assert RegexSet(triggers).found_in("console.error(log); // as for any other") == set()
    assert RegexSet(derive_triggers({"pattern": "alert($A)"})).found_in('<p role="alert" />') == set()


def test_no_trigger_of_a_built_in_rule_hides_a_wrong_match(tmp_path):
    rulebook = load_rulebook(Project(tmp_path), CHECKS)
    for rule in rulebook.rules.values():
        # A syntax match must be right on its own: a file may hold the trigger for another reason.
        untriggered = [
            replace(found, triggers=()) if found.match.ast else found for found in rulebook.detectors_of(rule.id)
        ]
        assert list(failing_examples(rule, untriggered)) == []


@pytest.mark.parametrize(
    ("regex", "words"),
    [
        (r"\bconsole\.log\(", ("console",)),
        (r"(?i)\b(?:TODO|FIXME)\b", ("todo", "fixme")),
        (r"colou?rs*", ("colo",)),
        (r"(?:window\.)?eval\(|new Function", ("eval", "function")),
        (r"(?P<name>[]abc(|]+)\x41\pL{2}(?:long){0,3}id", ("id",)),
        (r"catch|\{\s*\}", ()),
        (r"\Qa|b\E", ()),
    ],
)
def test_the_words_that_a_regex_needs(regex, words):
    assert required_words(regex) == words
