"""Tells SQL from a sentence. In the text of a string, `?` stands for each value that is joined into it."""

from leadtech_bmad_mcp.project.regexes import compiled

_NAME = r"[\w.\"`\[\]?{}%$]+"
_COMPARED = rf"\(*{_NAME}\s*(?:[=<>]|!=|(?i:(?:not )?(?:i?like|in|between)\s*['(?%{{]))"
_STATEMENT = (
    rf"(?:SELECT\s(?s:.*)\bFROM\s|INSERT\s+(?:OR \w+ )?INTO\s|UPDATE\s+{_NAME}\s+(?:\w+\s+)?SET\s|DELETE\s+FROM\s"
    rf"|WITH\s(?s:.*)\bAS\s*\(|SET\s+(?:LOCAL\s+)?[\w.]+\s*(?:=|TO\s)|(?:WHERE|HAVING)\s+\?"
    rf"|(?:WHERE|AND|OR)\s+{_COMPARED}|(?:ORDER|GROUP) BY\s|(?:LIMIT|OFFSET) \?)"
)
# Without capitals it may be a sentence, "Select a plan from the list", so it must have the shape of a query too.
_LOWER_CASE_STATEMENT = (
    rf"(?i:select\s+(?:\*|count\(|{_NAME},)(?s:.*)\bfrom\s|select\s(?s:.*)\bfrom\s(?s:.*)\bwhere\s+{_COMPARED}"
    rf"|insert\s+into\s+{_NAME}\s*(?:\(|values\b)|update\s+{_NAME}\s+set\s+(?:{_NAME}\s*=|\?)"
    rf"|delete\s+from\s+{_NAME}\s+where\s)|select {_NAME} from {_NAME}(?: where \?|;)"
)
_SQL = rf"\A[\s(]*(?:--.*\n\s*)*(?:{_STATEMENT}|{_LOWER_CASE_STATEMENT})"
_BARE_STATEMENT = r"(?i)\A\s*(?:select\s+(?:\S+,\s*)*\S+\s+from\s|(?:drop|truncate)\s+table\s)"


def is_statement(text: str) -> bool:
    """Return whether the text starts as a statement or one of its clauses does."""
    return compiled(_SQL).search(text) is not None


def is_condition(text: str) -> bool:
    return compiled(rf"\A\s*{_COMPARED}").search(text) is not None


def may_be_statement(text: str) -> bool:
    """Return whether the text is one of the short statements that could as well be a sentence."""
    return compiled(_BARE_STATEMENT).search(text) is not None
