"""What a sentence of advice says of code: what it bans, what it prescribes, and what it only speaks of."""

import re
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct, field

from leadtech_bmad_mcp.knowledge.quotes import MENTION, Quote, is_path, quote_of, quote_of_code, without_code
from leadtech_bmad_mcp.knowledge.scope import Scope
from leadtech_bmad_mcp.knowledge.terms import terms, terms_of_list
from leadtech_bmad_mcp.knowledge.vocabulary import phrases, vocabulary
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.project.text import fold
from leadtech_bmad_mcp.story.paths import is_file_name

DONT_SIGNS = ("❌", "🚫", "⛔")
_CODE_SPAN = re.compile(r"`[^`]*+`")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_CLAUSE_END = re.compile(
    r"[;—–]|\. |(?<!exception)(?<!exceptions): | - |(?=[→✅])"
    r"|,(?= (?:use|only|prefer|always|utilis|toujours))|(?=\(not )|(?<!\()\)"
)
_LIST_OF_WORDS = re.compile(r"[\w-]++(?:(?:,| or| ou| and| et) ++[\w-]++)*+")
_IN_A_LIST = re.compile(r"\W*+(?:(?:n?or|and|ou|ni|et|или|и)\W*+)?")
_WORDS_BEFORE_A_BANNED_NAME = 4
# With more words before it, a ban has conditions that no quote can show.
_WORDS_BEFORE_A_BAN = 8
_WORDS_OF_A_SUBJECT = 3
_SCOPED_PACKAGE = re.compile(r"@[\w-]++/[\w-]++")
_FOLDER_OR_MODULE = re.compile(r"(?:[@~]/?)?((?:[\w.()\[\]-]++/)++(?:[\w-]++)?)")
_FROM_A_MODULE = re.compile(r"from `[@~]/?([^`]++)`")
_SPAN_OR_WORD = re.compile(r"`([^`]++)`|([\w@~.*/-]*[\w/])")


class Statement(Struct, frozen=True):
    banned: list[Quote] = []
    prescribed: list[Quote] = []
    subjects: list[Quote] = []
    """The code that it quotes otherwise."""
    prescribed_words: set[str] = set()
    """The terms of the plain words that say what to use."""
    subject_words: set[str] = set()
    """The terms of its other plain words, which say what it is about."""
    is_firm: bool = False
    """It says "must", "always" or "never"."""
    is_universal: bool = False
    """It says "every" or "each"."""
    is_conditional: bool = False
    """It is for a case that only a reader can tell: "every action that changes cached data"."""
    scope: Scope = field(default_factory=Scope)


class _Part(Struct, frozen=True):
    stance: Literal["subject", "place", "ban", "prescription", "exception"]
    text: str


def read_statement(text: str) -> Statement:
    words = _blanked(text)
    statement = Statement(
        is_firm=phrases("firm_orders").search(words) is not None,
        is_universal=phrases("every").search(words) is not None,
        is_conditional=phrases("conditions").search(words) is not None,
    )
    for part in _parts(text):
        if part.stance == "ban":
            _add_ban(statement, part.text)
        elif part.stance == "place":
            _add_place(statement.scope, part.text)
        elif part.stance == "subject":
            statement.subjects.extend(_telling_quotes(part.text))
            statement.subject_words.update(terms(without_code(part.text)))
            statement.scope.homes.extend(path for path in _paths(part.text) if "/" in path)
        else:
            _add_prescription(statement, part)
    return statement


def blamed_quotes(finding: str) -> list[Quote]:
    """Return the code that a review's finding quotes, other than the mend and what it says was missing."""
    return [quote for part in _parts(finding) if part.stance == "subject" for quote in _telling_quotes(part.text)]


def _telling_quotes(text: str) -> list[Quote]:
    quotes = map(quote_of, MENTION.finditer(text))
    return [quote for quote in quotes if quote and not quote.is_everyday]


def _paths(text: str) -> list[str]:
    """Return the folders and the files that a text names, without their extensions and wildcards."""
    paths = []
    for span, word in _SPAN_OR_WORD.findall(text):
        if is_path(span or word) or _FOLDER_OR_MODULE.fullmatch(span):
            paths.extend(_modules(span or word))
    return paths


def _modules(span: str) -> list[str]:
    found = _FOLDER_OR_MODULE.match(span)
    if found is None:
        stem = span.rpartition("/")[2].rpartition(".")[0].lstrip("*.")
        return [stem] if stem and is_file_name(span) else []
    module = found[1].removeprefix("./").rstrip("/")
    # The package `@shop/theme` is a folder `theme`.
    return [module, module.partition("/")[2]] if _SCOPED_PACKAGE.fullmatch(span) else [module]


def _add_prescription(statement: Statement, part: _Part) -> None:
    statement.prescribed.extend(_telling_quotes(part.text))
    statement.prescribed_words.update(terms(part.text))
    statement.scope.homes.extend(_paths(part.text))
    if part.stance == "exception":
        # "Never outside billing" names a folder.
        statement.scope.homes.extend(re.findall(r"[\w-]++", without_code(part.text).lower()))


def _add_place(scope: Scope, text: str) -> None:
    # "Never import `db` from `@/lib/db`" says what stands on the same line, and names no file of the change.
    scope.enclosing.extend(filter(None, map(quote_of_code, _FROM_A_MODULE.findall(text))))
    text = _FROM_A_MODULE.sub("", text)
    paths = _paths(text)
    quotes = [quote for quote in map(quote_of, MENTION.finditer(text)) if quote]
    words = terms(phrases("placing").sub(" ", _blanked(text)))
    if paths:
        scope.paths.extend(paths)
    elif _names_a_sort(text):
        scope.sorts.update(words)
    elif phrases("everywhere").search(_blanked(text)):
        return
    elif quotes:
        scope.enclosing.extend(quotes)
    else:
        scope.other_places.update(words)


def _add_ban(statement: Statement, text: str) -> None:
    words = _blanked(text)
    rest = phrases("fillers").sub(" ", words.replace(".js", ""))
    if _LIST_OF_WORDS.fullmatch(rest.strip(" .")):
        # "Never use moment" quotes a package or a function without marking it as code.
        for quote in map(quote_of_code, re.findall(r"[\w-]++", rest)):
            if quote and not quote.is_everyday:
                statement.banned.append(replace(quote, is_only_as_a_call=True))
    statement.banned.extend(_banned_quotes(text))


def _banned_quotes(text: str) -> Iterator[Quote]:
    # "Never `moment`" bans a name. "Never `useState` for server data" bans only one use of it.
    is_qualified = len(re.findall(r"\w+", text.rpartition("`")[2])) > 1
    for mention in MENTION.finditer(text):
        quote = quote_of(mention)
        if quote is None or not _is_what_is_banned(text[: mention.start()]):
            continue
        # "Never use FastAPI's async handlers" does not ban FastAPI.
        if is_qualified and mention[0][0].isupper() and quote.size == 1 and text[mention.end() :].strip(" ."):
            continue
        if quote.name in vocabulary().bannable_names.split():
            # `z.enum()` and `{ enum: [] }` do not use the keyword.
            yield replace(quote, pattern=rf"(?<!\.){quote.pattern}(?!:)")
        elif not quote.is_everyday:
            yield replace(quote, is_only_as_a_call=is_qualified and quote.size == 1)
        elif not is_qualified:
            yield replace(quote, is_only_as_a_call=True)


def _is_what_is_banned(before: str) -> bool:
    """Tell by the words before a quote whether it is the thing that is banned, or a member of a list of them."""
    opening, *between = _CODE_SPAN.split(before)
    return len(opening.split()) <= _WORDS_BEFORE_A_BANNED_NAME and all(map(_IN_A_LIST.fullmatch, between))


def _parts(text: str) -> Iterator[_Part]:
    """Yield each clause, cut where a ban or a prescription starts."""
    start = 0
    for end in [*(found.span() for found in _CLAUSE_END.finditer(_blanked(text))), (len(text), len(text))]:
        yield from _parts_of_clause(text[start : end[0]].strip())
        start = end[1]


def _parts_of_clause(clause: str) -> Iterator[_Part]:
    words = _blanked(clause)
    ban = phrases("forbidding").search(words)
    verdict = phrases("condemning").search(words)
    if words.lstrip("( ").startswith("except"):
        yield _Part("exception", clause)
        return
    if verdict:
        yield from _ban_and_place(clause[: verdict.start()])
        yield from _unbanned(clause[verdict.end() :])
        return
    if ban:
        start, end = ban.span()
    elif clause.startswith(DONT_SIGNS):
        start, end = 0, 1
    else:
        yield from _unbanned(clause)
        return
    yield from _unbanned(clause[:start])
    if _is_a_place(clause[:start]):
        yield _Part("place", clause[:start])
    if len(words[:start].split()) > _WORDS_BEFORE_A_BAN:
        yield _Part("subject", clause[end:])
        return
    # "Never query without `scope()`" prescribes `scope()`.
    exception = phrases("excepting").search(words, end)
    if exception is None:
        yield from _ban_and_place(clause[end:])
        return
    yield from _ban_and_place(clause[end : exception.start()])
    yield _Part("exception", clause[exception.end() :])


def _is_a_place(opening: str) -> bool:
    """Tell whether what stands before a ban says where it holds: "In tests, never", "Controllers must not"."""
    words = _blanked(opening).strip()
    if phrases("placing").match(words):
        return True
    if words.endswith(",") or len(words.split()) > _WORDS_OF_A_SUBJECT or phrases("prescribing").search(words):
        return False
    return bool(_paths(opening)) or _names_a_sort(opening)


def _names_a_sort(text: str) -> bool:
    return not terms_of_list(vocabulary().places).isdisjoint(terms(_blanked(text)))


def _ban_and_place(text: str) -> Iterator[_Part]:
    for found in phrases("placing").finditer(_blanked(text)):
        banned, place = text[: found.start()], text[found.start() :]
        if _is_where(banned, place):
            yield _Part("ban", banned)
            yield _Part("place", place)
            return
    yield _Part("ban", text)


def _is_where(banned: str, phrase: str) -> bool:
    """Tell whether a phrase such as "in ..." says where a ban holds, and not what it bans."""
    if _telling_quotes(banned) and "`" in phrase:
        return True
    # "Never import from `lodash`" and "never keep tokens in localStorage" ban what follows.
    words = _blanked(banned)
    has_no_object = not phrases("fillers").sub("", words).strip()
    if has_no_object or (phrases("keeping").search(words) and not _telling_quotes(banned)):
        return False
    if phrases("loosely_placing").match(_blanked(phrase)):
        return bool(_paths(phrase)) or _names_a_sort(phrase)
    return True


def _unbanned(text: str) -> Iterator[_Part]:
    if text.startswith(("→", "✅")):
        yield _Part("prescription", text)
        return
    order = phrases("prescribing").search(_blanked(text))
    if order is None:
        yield _Part("subject", text)
        return
    yield _Part("subject", text[: order.start()])
    yield _Part("prescription", text[order.end() :])


def _blanked(text: str) -> str:
    """Return the text folded and with its code spans blanked. Positions stay as they are."""
    folded = _NOT_ASCII.sub(lambda sign: fold(sign[0])[:1] or " ", text).lower()
    return _CODE_SPAN.sub(lambda span: f"`{'_' * (len(span[0]) - 2)}`", folded)
