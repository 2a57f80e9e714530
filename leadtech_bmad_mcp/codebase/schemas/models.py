"""The reader of a file's models, which picks the adapter for the file's language."""

from leadtech_bmad_mcp.codebase.file_text import FileText
from leadtech_bmad_mcp.codebase.schemas.model import EnumValue, Model


def read_models(file: FileText) -> list[Model] | None:
    # With every file's facts in the cache, a call needs none of these.
    from leadtech_bmad_mcp.codebase.schemas import drizzle, prisma, python_models, typeorm

    if file.language == "prisma":
        return prisma.models_in(file.text)
    if file.language == "python":
        return python_models.models_in(file.whole_tree(), file.text)
    if file.language in ("typescript", "tsx", "javascript"):
        tree = file.whole_tree()
        return drizzle.models_in(tree) + typeorm.models_in(tree, file.text)
    return None


def read_enum_values(file: FileText) -> list[EnumValue]:
    from leadtech_bmad_mcp.codebase.schemas import drizzle, prisma

    if file.language == "prisma":
        return list(prisma.enum_values_in(file.text))
    return list(drizzle.enum_values_in(file.whole_tree())) if "pgEnum" in file.text else []
