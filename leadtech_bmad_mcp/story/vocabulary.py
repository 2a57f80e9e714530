"""The words of a story, as regular expressions over folded text: lower case, no accents.

English and French first; a few other languages where BMAD's own headings get translated.
"""

import re
from typing import Literal

StoryStatus = Literal["draft", "ready", "in-progress", "review", "done"]
SectionRole = Literal[
    "top", "notes", "status", "intent", "criteria", "tasks", "deferred", "questions", "excluded",
    "record", "files", "review", "follow-up", "guidance", "gate-records", "checklist",
]  # fmt: skip

# Each must match a whole title, once its numbering, emoji, brackets and any suffix after a colon or dash are gone.
TITLES: dict[SectionRole, list[str]] = {
    "gate-records": [r"lead[ _-]?tech mcp gates?", r"validate_(plan|patch)\b.*"],
    "guidance": ["patterns? a appliquer", "risques? a eviter", "gates? de validation"],
    "checklist": [r"leadtech\b.*"],
    "status": ["(story )?status", "statut", "etat", "статус", "状态", "상태"],
    "intent": ["(user )?story( statement)?", "intent", "recit( utilisateur)?", "histoire( utilisateur)?"],
    "criteria": [
        r"((functional|technical|additional|bdd|detailed) )?acceptance criteri(a|on)( (bdd|gherkin|checklist))?",
        "acceptance( tests| scenarios)?",
        "acs?",
        r"criteres? d[' ]? ?accept(ation|ance)( \w+)?",
        "criteres? de (recette|validation)",
        "criterios de (aceite|aceitacao|aceptacion)",
        "akzeptanzkriterien",
        "критерии приемки",
        "验收标准",
        "(인수|수락|수용) ?(기준|조건)",
    ],
    "tasks": [
        r"((technical|implementation|development|dev|remaining) )?tasks?( ?(/|&|and) ?(sub-?tasks|acceptance))?",
        "task (list|breakdown)",
        "sub-?tasks",
        "execution",
        r"taches?( ?(/|&|et) ?sous[- ]taches)?( techniques| d'implementation| a realiser)?",
        "tarefas( ?/ ?subtarefas)?",
        "tareas( ?/ ?subtareas)?",
        "задачи( ?/ ?подзадачи)?",
        "任务( ?/ ?子任务|列表|分解)?",
        "(작업|태스크)( ?/ ?(하위 ?작업|서브태스크))?",
    ],
    "files": [
        "files? list",
        "list of files",
        r"files (changed|modified|created|touched|added)( ?(/|&|and|or) ?(changed|modified|created|updated))?",
        "(changed|touched) files",
        "liste des fichiers( modifies)?",
        r"fichiers (modifies|touches|crees)( ?(/|&|et|ou) ?(modifies|crees))?",
        "lista de (arquivos|archivos)",
        "список фаилов",
        "文件(列表|清单)",
        "(파일|변경 파일) 목록",
    ],
    "record": [
        r"dev(eloper)? agent record\b.*",
        "(journal|compte[- ]rendu|enregistrement) de l'agent.*",
        "agent model used",
        "debug logs?( references)?",
        "completion (notes?( list)?|status|summary)",
        "notes? de completion",
        "implementation summary",
        "changements effectues",
    ],
    "follow-up": [r".{0,30}\bfollow[- ]?ups?\b.*", "(review )?action items", "review findings.*", "suivis? de revue.*"],
    "review": [
        r"(senior (developer|dev) |code |adversarial (code )?|post-implementation )review\b.*",
        "review( (notes|record|results?|triage log|outcome|history))?",
        "suggested review order",
        "qa (results?|review|gate|notes)",
        "(spec )?change ?log",
        "revue( de code| senior).*",
        "resultats? qa",
        "(journal|historique) des (modifications|changements)",
    ],
    "deferred": [r"(deferred|postponed|optional|future|stretch|reportee?s?|differee?s?)\b.*"],
    "questions": [
        r"(open|unresolved|outstanding|pending) (questions?|points?|decisions?)\b.*",
        "questions",
        r"(questions?|points?) (ouverte?s?|en suspens|a trancher)\b.*",
    ],
    "excluded": [
        r"(out[- ]of[- ]scope|non[- ]goals?|not in scope|scope out|hors[- ](scope|perimetre))\b.*",
        ".{0,30}(ne pas (modifier|toucher)|ne touche pas|(not|n't) (to )?(modify|touch|change|implement)).*",
    ],
}
# These hold the tasks only where a story has no section of tasks.
PLAN_TITLES = [r"(implementation )?(plan|steps)", r"plan d[' ]? ?(implementation|action)", "etapes", "to-?do"]
# In a 6.12 spec the agent fills this after coding; elsewhere it is advice for the developer.
SPEC_RECORD_TITLE = "implementation notes"
AGENT_RECORD_TITLE = TITLES["record"][0] + "|" + TITLES["record"][1]

STATUS_KEYS = TITLES["status"]
DOMAIN_KEYS = ["domaine?"]
BASELINE_KEYS = ["baseline[ _-](commit|revision)"]

# The one that comes first in the value wins; at the same place, the first here.
STATUSES: dict[StoryStatus, list[str]] = {
    "review": [
        "ready for (code )?(review|qa|done|merge)",
        "(in |needs |awaiting |pending |under )?(code )?review",
        "code complete",
        "implemented",
        "^built",
        "(prete? pour (la )?|en )?(revue|relecture)",
        "a (relire|revoir|valider)",
        "implementee?",
    ],
    "in-progress": [
        "in ?progress", "in dev(elopment)?", "wip", "doing", "en cours", "em andamento", "进行中",
        "part(ial|ially|ly)|partiel(le|lement)?|parcial(mente)?|mostly|almost|nearly|presque",
    ],
    "done": [
        "done", "completed?", "finished", "closed", "merged", "verified", "shipped",
        "terminee?", "faite?", "finie?", "livree?", "completee", "concluid[oa]", "已?完成", "완료",
    ],
    "ready": ["ready", "approved", "contexted", "prete?", "approuvee?", "validee?", "a developper"],
    "draft": ["draft(ed)?", "backlog", "to ?do", "planned", "not started", "brouillon", "a faire"],
}  # fmt: skip
# A story with one of these claims nothing, whatever else its status says.
NO_STATUS = [
    "cancell?ed",
    "superseded",
    "retired",
    "deferred",
    "blocked",
    "split",
    "annulee?",
    "bloquee?",
    "not",
    "non",
]

ALL_CRITERIA = ["all", "tous", "toutes", "todos", "все"]
SCENARIO_STARTS = ["given", "etant donne(e|s|es)?", "soit", "sachant", "dado", "дано"]

# Marks on a task that say it is not for now, or not for the agent.
DEFERRED = [
    r"postponed|descoped|de-scoped|out[- ]of[- ]scope|won'?t (do|fix)|not (applicable|needed|required)",
    r"superseded|moved to (story|epic|backlog|\d)",
    # These are also ordinary words: "add deferred loading", "show N/A", "mark the order as cancelled".
    r"(^|[^\w\s] ?)(deferred|defer|skipped|n/a|cancell?ed)\b",
    r"\bskipped ?[,—]|\bdefer(red)?( (to|until|for|per|pending|as|from|by)\b|\W*$| ?[-—:(),\]*])",
    r"(future|later|separate|next|follow-up) (story|epic|sprint|work|enhancement)|post-mvp",
    r"(^|[(\[*]|[-—:] )(optional|optionnel(le)?|facultati(f|ve)|stretch|bonus|future|blocked|removed)\W*?([)\]*:,—]|$)",
    r"\b(reporte|differe)e?s?( (a|en|vers|au|dans)\b|\W*$|[)\]*:])|hors[- ](scope|perimetre)|non applicable|sans objet",
]
FOLLOW_UP = [
    r"\[(ai[- ])?(code[- ])?review[^\]]{0,20}\]|\[revue[^\]]{0,20}\]",
    r"^\W*(review )?follow[- ]?ups?\b",
    r"^\W*(code review|revue de code)( and \w+ feedback)?\W*$",
]

_NO_MODEL = "(?!or |ou |like|as |from|comme|using|following|per|see|pattern|defined|used|existing|to )"
_EDIT_VERB = (
    "(created?|add(ed)?|updated?|modify|change|edit|extend|implement|build|write|refactor|rewrite|fix"
    "|criar|crear|atualizar|actualizar|создать|обновить"
    "|creer|ajouter|modifier|mettre a jour|etendre|implementer|ecrire|corriger|refactorer)"
)
# All that may stand before a path for the task to be about changing that file.
EDIT_LEADS = [
    "(in|dans|(new )?file|(nouveau )?fichier)?",
    _EDIT_VERB + "( (a|the|new|existing|le|un|nouveau|file|fichier|unit|tests?|component|composant|la|page|route))*",
    _EDIT_VERB + rf"( {_NO_MODEL}\w+){{1,6}} (in|into|to|at|dans)",
    rf"(remove|retirer)( {_NO_MODEL}\w+){{1,6}} (from|de)",
]
# Words after the path that leave room for no change.
NO_EDIT = [
    r"^\W* / |^\W*no\b",
    r"\b(if|unless|or|already|existing)\b|(?<!to )\b(verify|confirm|check|ensure|read)\b",
    r"\b(instead|inlined?|inclus|unchanged|no changes?|not needed|pass(es)?)\b",
    r"\b(si|ou|verifier|confirmer|lire|deja|inchangee?|aucune?)\b",
]

# How a title or a label starts where the files below it are still to be written.
WORK_TO_COME = [
    r"next (steps?|story|phase)\b|(future|remaining|pending) (work|files?|steps?|tasks?)\b|to-? ?do\W*$",
    r"prochaines? etapes?|etapes? suivantes?|(reste )?a faire\b|proximos pas|下一步|后续|待",
]
# What a File List says of a file that it does not claim to be there.
ABSENT_FILE = [
    r"\b(deleted?|removed?|renamed|moved|replaced|obsolete|reverted|supprimee?s?|renommee?s?|deplacee?s?|removid[oa]s?)\b",
    r"\b(to (be )?(create|add)|if not exists?|planned|expected)",
    r"\b(not (yet )?(created|committed|needed|implemented)|a creer|prevus?)",
    r"(?<!\.)git-?ignor|\b(in|dans) \W?\.gitignore|\bignore[de]?s? (by|par) git",
    r"generated (at|on|during) (build|install)|untracked|temporary|deferred|optional|удал|删除",
]

FILE_EXTENSIONS = frozenset(
    """astro bash bat bicep c cc cfg cjs clj conf cpp cs cshtml csproj css csv cts dart env erb ex example exs feature
    frag fs gif glsl go gql gradle graphql groovy h hbs hcl hpp htm html http ico ini ipynb j2 java jpeg jpg js json
    jsonc jsonl jsx kt kts less lock lua md mdx mjs mod mts pdf php plist png prisma properties proto ps1 py pyi razor
    rb rs rst sass scala scss sh sln snap sql svelte svg swift tf toml ts tsx ttf twig txt vert vue webp woff2 xaml xml
    yaml yml zig""".split()  # noqa: SIM905
)
FILE_NAMES = frozenset(["Dockerfile", "Makefile", "Procfile", "Gemfile", "Caddyfile", "Jenkinsfile", "LICENSE"])
# They look like files.
PRODUCT_NAMES = frozenset(
    f"{name}.js"
    for name in ("node", "next", "nuxt", "vue", "react", "nest", "express", "three", "chart", "d3", "auth", "decimal")
)


def any_of(patterns: list[str]) -> str:
    """Return the patterns as one group that captures nothing, so that it can stand inside another pattern."""
    return re.sub(r"(?<![\\\[])\((?!\?)", "(?:", f"({'|'.join(patterns)})")
