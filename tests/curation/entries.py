"""Appends to an inbox as an agent does: directly, with no lock."""


def append_entry(inbox, proposal, why="It cost us a day.", project="shop", target=""):
    with inbox.open("a", encoding="utf-8") as file:
        file.write(
            f"2027-01-02 — {project}\n\nFILE_UPDATE_PROPOSAL\nFichier cible : {target}\n\n"
            f"Pourquoi :\n{why}\n\nProposition :\n{proposal}\n\n"
        )


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and ".git" not in path.parts}


SECRET = "ghp_" + "k7Qm2Xw9Lp4Zt8Rb" * 2 + "Hd3v"
MISLEADING_LINES = [
    *("", "", "plain words", "  indented", "- a bullet", "1. a step", "> a quote", "---", "===", "Title"),
    *(
        "```",
        "```ts",
        "````",
        "~~~",
        "  ```",
        "- ```",
        "<!--",
        "-->",
        "<!-- bmad:context -->",
        "<!-- /bmad:context -->",
    ),
    *("FILE_UPDATE_PROPOSAL", "Pourquoi :", "Proposition : x", "**Why:** x", "Fichier cible : x", "Projet : other"),
    *("2027-01-02 — other", "## 2027-01-02", "- 2027-01-02 — other: x", "# Inbox", "## A heading", "### Example"),
    *("\\Pourquoi :", "\\\\```", "\\d+", "YYYY-MM-DD — project", "<reason>", "..."),
]
