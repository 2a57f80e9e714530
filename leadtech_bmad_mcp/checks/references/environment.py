"""A required environment variable that the project's sample or schema lacks."""

import functools
import posixpath
import re
from collections.abc import Iterator

from leadtech_bmad_mcp.checks.between_files import Fault, new_faults
from leadtech_bmad_mcp.checks.references.reporting import one_for_each_file, was_wrong_elsewhere, with_others
from leadtech_bmad_mcp.codebase.codebase import Codebase, folders_above
from leadtech_bmad_mcp.codebase.environment.declarations import Environment
from leadtech_bmad_mcp.codebase.environment.model import Variable, strongest
from leadtech_bmad_mcp.codebase.environment.readers import is_compose_file, is_configuration, is_sample, read_sample
from leadtech_bmad_mcp.codebase.imports import Imports
from leadtech_bmad_mcp.codebase.sides import MappedChange
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.project.regexes import compiled
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.subjects import Patch
from leadtech_bmad_mcp.rulebook.words import Words

_MAY_READ = (
    r"\benv\b|environ|getenv|Env|envSchema|BaseSettings|\bsettings\.|Joi\.|\.get(?:OrThrow|<|\(.[A-Z_]{3})|config\("
)
_DEFAULTS = {"blank": "is empty unless it is set", "stand-in": "falls back to a stand-in"}
_MISNAMED = "misnamed"
_EDGE_FUNCTIONS = "supabase/functions/"


def undeclared_variables(patch: Patch, words: Words) -> Iterator[Hit]:
    files = patch.change.files
    products = [file for file in files if file.role == "product"]
    code = [file for file in products if compiled(_MAY_READ).search(file.after + file.removed_text)]
    suspects = [file.path for file in code] + [file.path for file in files if is_configuration(file.path)]
    shrunk = [file.path for file in files if file.removed_text and (is_sample(file.path) or file in code)]
    if not (suspects or shrunk) or patch.mapped is None:
        return
    mapped = patch.mapped
    for path in shrunk:
        suspects += _users_of_removed_variables(mapped, path)
    find = functools.partial(_undeclared_in, words)
    # One line in the sample mends every read of a variable.
    by_detail: dict[str, Hit] = {}
    for hit in new_faults(mapped, suspects, find):
        if hit.detail not in by_detail and not was_wrong_elsewhere(mapped, hit, find):
            by_detail[hit.detail] = replace(hit, note=hit.note or _is_note(mapped, hit, words))
    hits = sorted(by_detail.values(), key=lambda hit: hit.note)
    in_changed_files = [hit for hit in hits if hit.path in mapped.change.by_path]
    yield from one_for_each_file(hit for hit in in_changed_files if hit.kind == _MISNAMED)
    yield from one_for_each_file(hit for hit in in_changed_files if hit.kind != _MISNAMED)
    # The other files are broken by one edit to a sample or a schema.
    broken = [hit for hit in hits if hit.path not in mapped.change.by_path]
    if broken:
        yield with_others(broken[0], [f"`{hit.text}` in `{hit.path}`" for hit in broken[1:]])


def _is_note(mapped: MappedChange, hit: Hit, words: Words) -> bool:
    """Tell whether those who set the project up learn of the variable in another way."""
    path = hit.path or ""
    if _is_deployed_apart(mapped.before, path, words):
        return True
    if hit.kind == _MISNAMED:
        return False
    codebase = mapped.after
    if is_compose_file(path):
        workflows = [other for other in codebase.paths if other.startswith(".github/workflows/")]
        guides = [other for other in codebase.paths if words.regex("guides").search(other)]
        guides = [guide for guide in guides if codebase.role(guide) == "docs"]
        texts = [codebase.text(other) or "" for other in workflows + guides]
    elif (codebase.text(path) or "").startswith("#!") or words.regex("deployments").search(path):
        return True
    else:
        documents = [file for file in mapped.change.files if file.role == "docs"]
        texts = [file.added_text for file in documents if words.regex("guides").search(file.path)]
    return any(re.search(rf"\b{re.escape(hit.text)}\b", text) for text in texts)


def _is_deployed_apart(codebase: Codebase, path: str, words: Words) -> bool:
    """Tell whether it is an edge function, and the samples serve an application and no such function."""
    if _EDGE_FUNCTIONS not in path or not codebase.files_with("process env", "import meta env"):
        return False
    environment = codebase.view(Environment)
    functions = [other for other in codebase.files_with("Deno env") if _EDGE_FUNCTIONS in other]
    for function in functions:
        for variable in _required(words, function, environment.facts(function).reads):
            if environment.is_in_sample(variable.name, function):
                return False
    return True


def _is_set_by_the_build(codebase: Codebase, name: str, words: Words) -> bool:
    """Tell whether a framework's configuration gives the variable a value, and does not just hand it on."""
    setting = rf"""\b{re.escape(name)}["']?\s*:(?!.*\b{re.escape(name)}\b)"""
    paths = [path for path in codebase.files_with(name) if words.regex("build_configurations").search(path)]
    return any(re.search(setting, codebase.text(path) or "") for path in paths)


def _users_of_removed_variables(mapped: MappedChange, path: str) -> list[str]:
    removed = _declared_in(mapped.before, mapped.path_before(path)) - _declared_in(mapped.after, path)
    if not removed:
        return []
    # A setting's field may lack the prefix that its variable has.
    fields = [f"settings {name.partition('_')[2] or name}" for name in removed]
    return mapped.after.files_with(*removed, *fields, "BaseSettings")


def _declared_in(codebase: Codebase, path: str) -> frozenset[str]:
    if is_sample(path):
        return codebase.facts(read_sample, path) or frozenset()
    return frozenset(entry.name for entry in codebase.view(Environment).facts(path).schema)


def _undeclared_in(words: Words, codebase: Codebase, path: str) -> Iterator[Fault]:
    if codebase.role(path) not in ("product", "config"):
        return
    environment = codebase.view(Environment)
    facts = environment.facts(path)
    entries = {entry.name for entry in facts.schema}
    for variable in _required(words, path, [*facts.schema, *facts.reads]):
        if environment.is_in_sample(variable.name, path):
            continue
        if not _is_set_by_the_build(codebase, variable.name, words):
            yield from _undeclared(words, codebase, path, variable, is_entry=variable.name in entries)
    yield from _misnamed(words, environment, path)
    if facts.schema_reads:
        yield from _not_in_imported_schema(codebase, path, facts.schema_reads)


def _misnamed(words: Words, environment: Environment, path: str) -> Iterator[Fault]:
    """A default hides that the code reads one name while the team sets another."""
    reads = environment.facts(path).reads
    names = {read.name for read in reads}
    for read in reads:
        if words.regex("set_by_the_platform").fullmatch(read.name) or environment.is_in_sample(read.name, path):
            continue
        twin = environment.twin_in_sample(read.name, path)
        # Code that reads both names takes either.
        if twin and twin[1] not in names:
            detail = f"`{read.name}` is read, and `{twin[0]}` has only `{twin[1]}`"
            yield Fault(read.name, read.line, detail, certain=False, kind=_MISNAMED)


def _required(words: Words, path: str, variables: list[Variable]) -> Iterator[Variable]:
    """Yield the first mention of each variable that the file cannot do without, and that someone must set."""
    by_name: dict[str, list[Variable]] = {}
    for variable in variables:
        by_name.setdefault(variable.name, []).append(variable)
    for name, mentions in by_name.items():
        need = strongest(mention.need for mention in mentions)
        # A key's default serves only a developer's machine.
        if need == "optional" or (need in _DEFAULTS and not words.regex("credentials").search(name)):
            continue
        # A build's configuration hands values on to options that may stay unset.
        if need != "demanded" and words.regex("build_configurations").search(path):
            continue
        is_edge_function = _EDGE_FUNCTIONS in path
        if is_edge_function and words.regex("set_by_supabase").fullmatch(name):
            continue
        if not words.regex("set_by_the_platform").fullmatch(name):
            yield replace(mentions[0], need=need)


def _undeclared(words: Words, codebase: Codebase, path: str, variable: Variable, is_entry: bool) -> Iterator[Fault]:
    """Where a schema has the variable, the schema says whether it is required, and is the place of the fault."""
    environment = codebase.view(Environment)
    name = variable.name
    schemas = [] if is_entry else environment.schemas_of(path)
    if any(entry.name == name for schema in schemas for entry in environment.facts(schema).schema):
        return
    whole_schemas = [schema for schema in schemas if not environment.facts(schema).has_open_schema]
    lacking = environment.samples_of(path) or whole_schemas
    if lacking:
        default = _DEFAULTS.get(variable.need, "has no default")
        if variable.need in ("argument", "passed on"):
            default = "is passed on with no default in this file"
        detail = f"`{name}` {default}, and `{lacking[0]}` lacks it"
        # The code that is handed the value may do without it, and a sample in another folder may serve other code.
        is_apart = is_sample(lacking[0]) and posixpath.dirname(lacking[0]) not in folders_above(path)
        may_be_optional = variable.need == "passed on" and not words.regex("connections").search(name)
        is_note = may_be_optional or (is_apart and not is_compose_file(path))
        yield Fault(name, variable.line, detail, certain=variable.need == "demanded", note=is_note)


def _not_in_imported_schema(codebase: Codebase, path: str, reads: list[Variable]) -> Iterator[Fault]:
    holder = "settings" if path.endswith(".py") else "env"
    origin = codebase.view(Imports).origin_of(path, holder)
    # FastAPI's guide keeps the settings behind this function.
    if "settings = get_settings()" in (codebase.text(path) or ""):
        origin = codebase.view(Imports).origin_of(path, "get_settings")
    if origin.kind != "file" or origin.place == path:
        return
    facts = codebase.view(Environment).facts(origin.place)
    if not facts.schema or facts.has_open_schema:
        return
    for read in reads:
        if origin.place not in codebase.files_with(read.name):
            yield Fault(read.name, read.line, f"`{read.name}` is read from `{holder}`, and `{origin.place}` lacks it")
