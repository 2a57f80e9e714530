"""The project's models, found by a name in the code or by their table."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from msgspec import Struct

from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.codebase.imports import Imports
from leadtech_bmad_mcp.codebase.modules.model import WHOLE_MODULE
from leadtech_bmad_mcp.codebase.schemas.model import Model
from leadtech_bmad_mcp.codebase.schemas.models import read_models
from leadtech_bmad_mcp.project.records import replace

# One of these stands in every file that gives a model a table.
_MODEL_WORDS = ("pgTable", "mysqlTable", "sqliteTable", "drizzle", "typeorm", "sqlalchemy", "__tablename__", "sqlmodel")


class PlacedModel(Struct, frozen=True):
    path: str
    model: Model


class ModelCatalogue:
    """Get it with `codebase.view(ModelCatalogue)`."""

    def __init__(self, codebase: Codebase) -> None:
        self._codebase = codebase
        self._named: dict[tuple[str, str], PlacedModel | None] = {}

    def in_files(self, paths: Iterable[str]) -> Iterator[PlacedModel]:
        for path, models in self._codebase.facts_by_path(read_models, paths).items():
            for model in models or ():
                yield PlacedModel(path, model)

    @cached_property
    def prisma_models(self) -> list[PlacedModel]:
        return list(self.in_files(self._codebase.files_ending(".prisma")))

    @cached_property
    def drizzle_models(self) -> list[PlacedModel]:
        models = self.in_files(self._codebase.files_with("drizzle orm core"))
        return [placed for placed in models if placed.model.orm == "drizzle"]

    def may_be_drizzle_alias(self, name: str) -> bool:
        """Tell whether a schema may give this name to a table that is declared in another way or under another name."""
        naming = re.compile(rf"\b(?:as|export const) {name}\b|\b{name}: [\w.]+\s*[,}}]")
        for path in self._codebase.files_with(name):
            text = self._codebase.text(path) or ""
            if ("schema" in path or "drizzle(" in text or "-core" in text) and naming.search(text):
                return True
        return False

    @cached_property
    def has_whole_schema(self) -> bool:
        """Whether there are models of Prisma or Drizzle, which describe a whole database."""
        return bool(self.prisma_models or self.drizzle_models)

    def with_table(self, table: str) -> list[PlacedModel]:
        """Return the models outside tests that declare this table, whatever its case."""
        word = table.replace("_", "")
        phrases = [f"{name} {marker}" for name in (table, word) for marker in _MODEL_WORDS]
        paths = [path for path in self._codebase.files_with(*phrases) if self._codebase.role(path) != "test"]
        models = [*self.in_files(paths), *self.prisma_models]
        return [placed for placed in models if placed.model.table.lower() == table.lower()]

    def named(self, path: str, name: str) -> PlacedModel | None:
        """Return the model that `name` or `module.name` stands for in a file, with what it inherits."""
        if (path, name) not in self._named:
            # This ends a ring of base classes.
            self._named[path, name] = None
            declared = self._declaration(path, name)
            self._named[path, name] = self.with_inherited(declared) if declared else None
        return self._named[path, name]

    def with_inherited(self, placed: PlacedModel) -> PlacedModel:
        model = placed.model
        for name in model.bases:
            base = self.named(placed.path, name)
            if base is None:
                model = replace(model, has_unknown_fields=True)
                continue
            own = {field.name for field in model.fields}
            inherited = [replace(field, line=model.line) for field in base.model.fields if field.name not in own]
            # A base with a table of its own stores its columns there.
            if base.model.table:
                inherited = [replace(field, column="") for field in inherited]
            model = replace(
                model,
                orm=model.orm or base.model.orm,
                fields=(*model.fields, *inherited),
                other_names=(*model.other_names, *base.model.other_names),
                has_unknown_fields=model.has_unknown_fields or base.model.has_unknown_fields,
            )
        return PlacedModel(placed.path, model)

    def may_be_given(self, attribute: str) -> bool:
        """Tell whether a relation or a Django manager may give a model an attribute that its class does not show."""
        if self._codebase.files_with(f"get_queryset annotate {attribute}", f"QuerySet annotate {attribute}"):
            return True
        word = attribute.removesuffix("_set")
        markers = ("backref", "ForeignKey", "OneToOneField", "ManyToManyField", "GenericRelation")
        paths = self._codebase.files_with(*(f"{name} {marker}" for name in (word, attribute) for marker in markers))
        return any(attribute in placed.model.reverse_names for placed in self.in_files(paths))

    def _declaration(self, path: str, name: str) -> PlacedModel | None:
        imports = self._codebase.view(Imports)
        first, _, member = name.partition(".")
        origin = imports.origin_of(path, first)
        if member:
            if origin.kind != "file" or origin.name != WHOLE_MODULE:
                return None
            origin = imports.exported(origin.place, member)
        if origin.kind != "file":
            return None
        declared = [placed for placed in self.in_files([origin.place]) if placed.model.name == origin.name]
        return declared[0] if len(declared) == 1 else None
