"""Reads which names a file uses, and which paths it names."""

import re
from collections import Counter

from leadtech_bmad_mcp.change.languages import COMPONENT_LANGUAGES, JAVASCRIPT_LANGUAGES, PROGRAM_LANGUAGES
from leadtech_bmad_mcp.change.masks import masks_of
from leadtech_bmad_mcp.change.syntax import Span, nodes_of, span_of, tree_of, without
from leadtech_bmad_mcp.codebase.file_text import FileText

_WORD = r"[A-Za-z_$][\w$]*"
# A string that is one name may be looked up, as `getattr` or a registry does. A sentence is only a message.
_QUOTED_NAME = r"""["'`]([\w$.:/\[\]]+)["'`]"""
_LIST_OF_EXPORTS = r"export (?:type )?[{*]|export default \w+;?$|module\.exports = \{[\w\s,]*\};?$"


def read_uses(file: FileText) -> dict[str, int]:
    """Return how often each name stands in the code. A declaration counts once.

    Comments, imports and lists of exports do not count, since they name a thing without using it.
    """
    if file.language in JAVASCRIPT_LANGUAGES or file.language == "python":
        masks = masks_of(file.text, file.language)
        listings = _listings(file)
        code = without(masks.view("code"), listings)
        quoted = re.findall(_QUOTED_NAME, without(masks.view("code-and-strings"), listings))
        return dict(Counter(re.findall(_WORD, " ".join([code, *quoted]))))
    # A template uses names inside quotes, and spells them in its own way, so here an import counts as a use.
    text = file.text
    if file.language not in (None, "markdown", *COMPONENT_LANGUAGES):
        text = masks_of(text, file.language).view("code-and-strings")
    return dict(Counter(re.findall(_WORD, text.replace("$", " $ ") if file.language == "dart" else text)))


def read_bare_names(file: FileText) -> frozenset[str] | None:
    """Return the names that a script uses as a whole, and not only to take a member, as it does in `cart.total`."""
    if file.language not in JAVASCRIPT_LANGUAGES:
        return None
    code = without(masks_of(file.text, file.language).view("code"), _listings(file))
    words = re.findall(rf"({_WORD})\s*(\.|= *(?:require|await import)\()?", code)
    return frozenset(word for word, following in words if not following)


def read_named_paths(file: FileText) -> frozenset[str]:
    """Return what may be the path of a file or of a Python module. In code, that is in strings other than imports."""
    text = file.text
    if file.language in PROGRAM_LANGUAGES:
        code = masks_of(text, file.language).view("code-and-strings")
        text = " ".join(re.findall(r"""(?<=["'`])[\w@~./:-]+(?=["'`?])""", without(code, _imports(file))))
    tokens = re.findall(r"[\w@~./:-]{3,200}", text)
    # `/api/orders` is an address, and `/src/main.ts` is a file.
    return frozenset(token for token in tokens if "." in token or re.match(r"[^/]+[/:]\w", token))


def _imports(file: FileText) -> list[Span]:
    tree = tree_of(file.text, file.language)
    if file.language == "python":
        nodes = nodes_of(tree, "import_statement", "import_from_statement")
    elif file.language == "dart":
        nodes = nodes_of(tree, "import_or_export", "part_directive", "part_of_directive")
    else:
        nodes = [node for node in tree.children() if node.field("source")]
        nodes += tree.find_all(kind="call_expression", has={"field": "function", "regex": "^(?:require|import)$"})
    return list(map(span_of, nodes))


def _listings(file: FileText) -> list[Span]:
    """Return the statements that only list what the file imports or exports."""
    tree = tree_of(file.text, file.language)
    if file.language == "python":
        exports = [node for node in tree.children() if node.text().startswith("__all__")]
        return _imports(file) + list(map(span_of, exports))
    listings = []
    for node in tree.children():
        if node.kind() == "import_statement" or re.match(_LIST_OF_EXPORTS, node.text()):
            listings.append(span_of(node))
    return listings


def read_replaced_classes(file: FileText) -> frozenset[str]:
    """Return the classes that a test replaces with a stand-in, although it imports them."""
    replacements = (
        r"provide:\s*(\w+),\s*use(?:Value|Factory|Class)",
        r"override(?:Provider|Guard|Interceptor)\((\w+)\)",
        r"(?:\bspec=|create_autospec\()(\w+)",
        r"extends (?:Mock|Fake) implements (\w+)",
    )
    return frozenset(name for pattern in replacements for name in re.findall(pattern, file.text))
