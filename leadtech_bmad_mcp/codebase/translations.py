"""The keys of the project's locale files, and the keys that code and templates ask for."""

import posixpath
import re
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from leadtech_bmad_mcp.change.syntax import script_spans, span_of, without
from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.codebase.file_text import FileText
from leadtech_bmad_mcp.codebase.nodes import field_text, line_of, named_children
from leadtech_bmad_mcp.project.jsonc import parse_jsonc
from leadtech_bmad_mcp.project.text import HTML_COMMENT, line_number

if TYPE_CHECKING:
    from ast_grep_py import SgNode

_LOCALE_FOLDER = re.compile(r"(?:^|/)(?:locales?|messages|i18n|langs?|languages|translations|dictionaries)/")
_LANGUAGE = re.compile(r"(?:^|[/.])[a-z]{2}(?:[-_][A-Za-z]{2,4})?[/.]")
_LOCALE_ENDINGS = (".json", ".ts", ".js", ".mjs", ".yaml", ".yml")
# i18next picks among `item_one`, `item_other` and `friend_female` by the call's options.
_FORM = re.compile(r"(?:_(?:ordinal|zero|one|two|few|many|other|plural|male|female))+$")
_HOOKS = "useTranslations|getTranslations|useTranslation|useI18n"
_GLOBAL_TRANSLATOR = r"(?:this\.)?\$t|(?:i18n|i18next)(?:\.global)?\.t"
_KEY = r"[\w-]+(?:[.:][\w-]+)*"
_IN_TEMPLATE = re.compile(rf"""(?<![\w.$])(\$?t)\(\s*(["'])({_KEY})\2\s*(?:\)|,\s*[^"'\s])|keypath=(")({_KEY})\"""")
# After a `+`, the string is only the end of a key. One with no dot may be its own text.
_PIPED = re.compile(r"""(\+\s*)?["']([\w-]+(?:\.[\w-]+)+)["']\s*\|\s*translate\b""")
_IMPORTS_TRANSLATOR = re.compile(r"""[{,]\s*t\s*(?:,[\w\s,]*)?\}\s*from\s*["']i18next["']""")
_OWN_MESSAGES = re.compile(r"<i18n[\s>]|useI18n\(\s*\{[^)]*messages|\$t\s*\}\s*=")


class KeyUse(Struct, frozen=True):
    key: str
    """With the prefix that its translator was given."""
    line: int
    namespace: str = ""
    """i18next's. It names a file or a top-level key, and other namespaces may stand in for it."""


class _Translator(Struct, frozen=True):
    name: str
    block: tuple[int, int]
    prefix: str | None
    """None if it is computed."""
    namespace: str = ""


def is_locale_file(path: str) -> bool:
    folder = _LOCALE_FOLDER.search(path)
    if folder is None or not path.endswith(_LOCALE_ENDINGS):
        return False
    return _LANGUAGE.search(path, folder.end() - 1) is not None


def last_part(key: str) -> str:
    return key.rpartition(".")[2]


def read_locale_keys(file: FileText) -> frozenset[str] | None:
    """Return the dotted path of every text and of every group of texts in a JSON file."""
    try:
        keys = set(_paths_in(parse_jsonc(file.text), ""))
    except ValueError:
        return None
    return frozenset(keys | {_FORM.sub("", key) for key in keys})


def _paths_in(value: Any, prefix: str) -> Iterator[str]:
    if isinstance(value, list):
        value = dict(enumerate(value))
    if isinstance(value, dict):
        for key, inner in value.items():
            yield f"{prefix}{key}"
            yield from _paths_in(inner, f"{prefix}{key}.")


class Locales:
    """Get it with `codebase.view(Locales)`."""

    def __init__(self, codebase: Codebase) -> None:
        self._codebase = codebase

    @cached_property
    def paths(self) -> list[str]:
        paths: list[str] = []
        for folder, names in self._codebase.folders.items():
            if _LOCALE_FOLDER.search(f"{folder}/"):
                paths += filter(is_locale_file, (f"{folder}/{name}" for name in names))
        return sorted(path for path in paths if self._codebase.is_own(path) and self._codebase.role(path) != "test")

    def lacks(self, use: KeyUse) -> bool:
        """Tell whether the project has locale files, and none of them can hold the key."""
        if not self.paths or any(self._may_hold(path, use) for path in self.paths if path.endswith(".json")):
            return False
        # Texts that are written as code or YAML are searched only for the key's last word.
        word = last_part(use.key)
        holders = self._codebase.files_with(word, f"{word}_other")
        if any(path in self.paths and not path.endswith(".json") for path in holders):
            return False
        set_ups = ("createI18n messages", "defineI18nConfig", "addResourceBundle", "i18next resources")
        return not self._codebase.files_with(*(f"{word} {set_up}" for set_up in set_ups))

    def _may_hold(self, path: str, use: KeyUse) -> bool:
        keys = self._codebase.facts(read_locale_keys, path)
        if keys is None or use.key in keys or f"translation.{use.key}" in keys:
            return True
        # Where a language has several files, a file's name is often the start of its keys.
        stem = posixpath.basename(path).partition(".")[0]
        _, named_file, inside = f".{use.key}".lower().partition(f".{stem.lower()}.")
        if named_file and use.key[-len(inside) :] in keys:
            return True
        return f"{use.namespace}.{use.key}" in keys


def read_key_uses(file: FileText) -> list[KeyUse]:
    """A key that is computed, has a default text or is itself a sentence is left out."""
    if _OWN_MESSAGES.search(file.text):
        return []
    tree = file.whole_tree()
    translators = list(_translators(tree))
    if _IMPORTS_TRANSLATOR.search(file.text):
        translators.append(_Translator("t", (-1, len(file.text)), ""))
    names = "|".join([_GLOBAL_TRANSLATOR, *(re.escape(translator.name) for translator in translators)])
    uses = []
    callee = rf"^(?:{names})(?:\.(?:rich|markup|raw))?$"
    for call in tree.find_all(kind="call_expression", has={"field": "function", "regex": callee}):
        use = _use_in(call, translators)
        if use:
            uses.append(use)
    if "i18nKey" in file.text and file.language in ("tsx", "javascript"):
        uses += _uses_in_elements(tree)
    if file.language == "vue":
        uses += _uses_in_template(file.text, has_hook=any(translator.name == "t" for translator in translators))
    return uses


def read_piped_keys(file: FileText) -> list[KeyUse]:
    """Return the keys that an Angular template, in a file of its own or in its component, gives to `translate`."""
    template = without(file.text, [comment.span() for comment in HTML_COMMENT.finditer(file.text)])
    whole_keys = [found for found in _PIPED.finditer(template) if not found[1]]
    return [KeyUse(found[2], line_number(template, found.start())) for found in whole_keys]


def _translators(tree: "SgNode") -> Iterator[_Translator]:
    for call in tree.find_all(kind="call_expression", has={"field": "function", "regex": f"^(?:{_HOOKS})$"}):
        holders = [node for node in call.ancestors() if node.kind() != "await_expression"]
        if holders[0].kind() != "variable_declarator":
            continue
        name = field_text(holders[0], "name")
        picked = re.search(r"^\[\s*(\w+)|[{,]\s*t\s*:\s*(\w+)|[{,]\s*(t)\s*[,}]|^(\w+)$", name)
        if picked:
            local_name = next(filter(None, picked.groups()))
            yield _Translator(local_name, span_of(holders[2]), *_scope_of(call))


def _scope_of(hook: "SgNode") -> tuple[str | None, str]:
    """Return the prefix and the namespace that a hook's arguments give."""
    arguments = named_children(hook.field("arguments"))
    if not arguments:
        return "", ""
    if field_text(hook, "function") == "useTranslation":
        return _option(arguments[-1], "keyPrefix") if arguments[1:] else "", _literal(arguments[0]) or ""
    if arguments[0].kind() == "object":
        return _option(arguments[0], "namespace"), ""
    return _literal(arguments[0]), ""


def _option(options: "SgNode", name: str) -> str | None:
    """Return an option's text: empty if it is not given, and None if it is computed."""
    for entry in named_children(options):
        if field_text(entry, "key") == name:
            return _literal(entry.field("value"))
        if entry.text() == name or entry.kind() == "spread_element":
            return None
    return "" if options.kind() in ("object", "string") else None


def _literal(node: "SgNode | None") -> str | None:
    if node is None or node.kind() not in ("string", "template_string"):
        return None
    text = node.text()[1:-1]
    return text if re.fullmatch(_KEY, text) else None


def _use_in(call: "SgNode", translators: list[_Translator]) -> KeyUse | None:
    first, *options = named_children(call.field("arguments")) or [call]
    key = _literal(first)
    if key is None or any(option.kind() == "string" or "default" in option.text() for option in options):
        return None
    translator = _translator_of(call, translators)
    if translator is None or translator.prefix is None:
        return None
    namespace, _, key = key.rpartition(":")
    return KeyUse(f"{translator.prefix}.{key}".lstrip("."), line_of(call), namespace or translator.namespace)


def _translator_of(call: "SgNode", translators: list[_Translator]) -> _Translator | None:
    """Return the translator of the innermost block that declares one of the called name."""
    callee = field_text(call, "function")
    if re.fullmatch(_GLOBAL_TRANSLATOR, callee):
        return _Translator(callee, (0, 0), "")
    position = span_of(call)[0]
    named = [translator for translator in translators if translator.name == callee.partition(".")[0]]
    around = [translator for translator in named if translator.block[0] <= position < translator.block[1]]
    return max(around, key=lambda translator: translator.block[0], default=None)


def _uses_in_elements(tree: "SgNode") -> Iterator[KeyUse]:
    """Yield the key of each `<Trans i18nKey="..." />` that has no text and no translator of its own."""
    for element in tree.find_all(kind="jsx_self_closing_element", has={"field": "name", "regex": "^Trans$"}):
        attributes = [node.children() for node in element.children() if node.kind() == "jsx_attribute"]
        values = {parts[0].text(): _literal(parts[-1]) for parts in attributes}
        written = values.get("i18nKey")
        if written and values.keys().isdisjoint(("t", "defaults")):
            namespace, _, key = written.rpartition(":")
            yield KeyUse(key, line_of(element), namespace or values.get("ns") or "")


def _uses_in_template(component: str, has_hook: bool) -> Iterator[KeyUse]:
    comments = [comment.span() for comment in HTML_COMMENT.finditer(component)]
    template = without(component, [*script_spans(component), *comments])
    for number, line in enumerate(template.split("\n"), 1):
        for found in _IN_TEMPLATE.finditer(line):
            if has_hook or found[1] != "t":
                namespace, _, key = (found[3] or found[5]).rpartition(":")
                yield KeyUse(key, number, namespace)
