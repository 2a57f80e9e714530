import pytest

from leadtech_bmad_mcp.codebase.schemas.sql import read_sql

ADDITION = "ALTER TABLE riders ADD COLUMN phone text;\n"


@pytest.mark.parametrize(
    "above",
    [
        "# The rider's number\n",
        "SELECT 1; # it's needed\n",
        "ALTER TABLE riders COMMENT 'the rider\\'s card';\n",
        "UPDATE riders SET folder = 'C:\\', flags = flags # 4;\n",
        "UPDATE riders SET note = 'it''s';\n",
    ],
)
def test_a_quote_or_a_comment_hides_no_later_statement(above):
    migration = read_sql(above + ADDITION)
    assert [step.column for step in migration.steps] == ["phone"]
    assert not migration.has_unknown_steps


def test_what_follows_a_string_that_never_ends_is_unknown():
    assert read_sql("COMMENT ON TABLE riders IS $$the rider's$$;\n" + ADDITION).has_unknown_steps
