"""A translation key that no locale file has."""

import posixpath
import re
from collections.abc import Iterator

from leadtech_bmad_mcp.checks.between_files import Fault, new_faults
from leadtech_bmad_mcp.checks.references.reporting import one_block_for_each_cause
from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.codebase.modules.reader import ecosystem_of
from leadtech_bmad_mcp.codebase.sides import MappedChange
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.subjects import Patch

_MAY_TRANSLATE = re.compile(r"useTranslation|getTranslations|useI18n|i18n|\$t\(|\|\s*translate\b")


def missing_keys(patch: Patch) -> Iterator[Hit]:
    files = patch.change.files
    suspects = [file.path for file in files if file.kind == "source" and _MAY_TRANSLATE.search(file.after)]
    shrunk = [file.old_path or file.path for file in files if file.language == "json" and file.status != "added"]
    if not (suspects or shrunk) or patch.mapped is None:
        return
    for path in shrunk:
        suspects += _users_of_removed_keys(patch.mapped, path)
    yield from one_block_for_each_cause(new_faults(patch.mapped, suspects, _missing_in))


def _users_of_removed_keys(mapped: MappedChange, path: str) -> list[str]:
    from leadtech_bmad_mcp.codebase.translations import is_locale_file, last_part, read_locale_keys

    if not is_locale_file(path):
        return []
    before = mapped.before.facts(read_locale_keys, path) or frozenset()
    after = mapped.after.facts(read_locale_keys, path) or frozenset()
    return mapped.after.files_with(*map(last_part, before - after))


def _missing_in(codebase: Codebase, path: str) -> Iterator[Fault]:
    from leadtech_bmad_mcp.codebase.translations import Locales, read_key_uses, read_piped_keys

    is_script = ecosystem_of(path) == "npm"
    if not (is_script or path.endswith(".html")) or codebase.role(path) in ("test", "generated"):
        return
    locales = codebase.view(Locales)
    if not locales.paths:
        return
    uses = list(codebase.facts(read_piped_keys, path) or ())
    if is_script:
        uses += codebase.facts(read_key_uses, path) or ()
    for use in uses:
        if locales.lacks(use):
            nearest = max(locales.paths, key=lambda other: len(posixpath.commonprefix([other, path])))
            detail = f"the translation key `{use.key}` is not in `{nearest}`, nor in any other locale file"
            yield Fault(use.key, use.line, detail, certain=False)
