"""The frontend, ux, n8n, Docker and Actions rules on whole files, through git and the gate."""

import json
import textwrap

import pytest

from leadtech_bmad_mcp.gates.patch import validate_patch
from leadtech_bmad_mcp.gates.selection import Selection
from leadtech_bmad_mcp.project.project import Project

PACKS = ("frontend.", "ux.", "n8n.", "workflow.docker-", "workflow.actions-")

# A line that must be reported ends with « and the rule. No other line may be.
FILES = {
    "app/menu/page.tsx": """
        'use client'
        const help = "write <img src=x>";
        export default function Menu({ dishes, note }: Props) {
          const next = useSearchParams().get("next") || "/" «frontend.unsuspended-search-params
          const region = process.env.REGION «frontend.server-variable-in-client
          useEffect(function () {
            const timer = window.setInterval(reload, 9000) «frontend.effect-without-cleanup
          }, [])
          useEffect(() => {
            const channel = client.channel("menu").on("change", reload).subscribe()
            return () => { client.removeChannel(channel) }
          }, [])
          async function reload() {
            let reply: Response
            reply = await fetch("/api/menu") «frontend.unchecked-fetch
            setDishes((await reply.json()) as Dish[])
            router.replace(next) «frontend.open-redirect
          }
          async function rate() {
            const reply = await fetch("/api/rate", { method: "POST" })
            const { ok } = reply
            if (ok) setRating(await reply.json())
          }
          // localStorage.setItem("token", token)
          return (
            <main>
              <h1>Café d'été</h1>
              {/* <img src={old} /> */}
              <img «ux.missing-alt
                src={dishes.length > 1 ? many : one}
              />
              <p dangerouslySetInnerHTML={{ __html: marked.parse(note) }} /> «frontend.unsafe-html
              <p dangerouslySetInnerHTML={{ __html: unsafeNote }} /> «frontend.unsafe-html
              <style dangerouslySetInnerHTML={{ __html: theme }} />
              <button> «ux.unnamed-button
                <TrashIcon />
              </button>
              <button type="button" onClick={reload}>
                <TrashIcon aria-hidden />
                <span className="sr-only">Vider</span>
              </button>
              <button type="button" onClick={rate}> «ux.unnamed-button
                <svg viewBox="0 0 8 8"><path d="M0 0" /></svg>
              </button>
              <Controller render={({ field }) => <input {...field} />} />
            </main>
          )
        }
    """,
    "src/Basket.vue": """
        <template>
          <h2>Panier d'été</h2>
          <Row :rowKey="line.apiKey" :tabindex="open ? 0 : -1" />
          <p v-html='line.note' /> «frontend.unsafe-html
          <li «ux.click-without-keyboard
            v-for="line in lines"
            @click="open(line)"
          >
            {{ line.name }}
          </li>
          <label class="row"
            >Gift <input v-model="gift" type="checkbox"
          /></label>
          <p>Any remark?</p>
          <textarea v-model="remark"></textarea> «ux.unlabelled-field
        </template>
        <script setup lang="ts">
        onMounted(async () => {
          document.addEventListener('keydown', close) «frontend.effect-without-cleanup
          sessionStorage.setItem(`basket:token`, await signIn()) «frontend.token-in-storage
        })
        </script>
    """,
    "deploy/api.Dockerfile": """
        FROM golang:latest AS build «workflow.docker-latest
        ARG GITHUB_TOKEN «workflow.docker-secret
        RUN go build -o /api .

        FROM debian:12-slim «workflow.docker-root
        COPY --from=build /api /api

        # USER nobody
        ENTRYPOINT ["/api"]
    """,
    ".github/workflows/preview.yml": """
        on: [pull_request_target]
        permissions: write-all «workflow.actions-write-all
        jobs:
          preview:
            steps:
              - uses: actions/checkout@v4
                with:
                  ref: ${{ github.event.pull_request.head.sha }} «workflow.actions-untrusted-checkout
              - uses: acme/comment@main # latest «workflow.actions-moving-ref
                with:
                  body: ${{ github.event.pull_request.title }}
              - run: >- «workflow.actions-injection
                  ./preview --name
                  "${{ github.event.pull_request.title }}"
    """,
}
FILES = {path: textwrap.dedent(text) for path, text in FILES.items()}
CODE = {path: "\n".join(line.partition(" «")[0] for line in text.split("\n")) for path, text in FILES.items()}
MARKED = {
    (path, number, line.partition("«")[2])
    for path, text in FILES.items()
    for number, line in enumerate(text.split("\n"), 1)
    if "«" in line
}
KEY = "7hq2-plum-91xe"


def node(name, kind, parameters, **settings):
    return {"parameters": parameters, "name": name, "type": f"n8n-nodes-base.{kind}", **settings}


WORKFLOW = {
    "nodes": [
        node("Order", "webhook", {"path": "order", "authentication": "none"}),
        node("Status", "webhook", {"path": "status", "authentication": "basicAuth"}),
        node("Find", "mySql", {"query": "SELECT * FROM stock WHERE sku = '{{ $('Order').item.json.body.sku }}'"}),
        node("Ship", "httpRequest", {"headerParameters": {"parameters": [{"value": KEY, "name": "X-API-Key"}]}}),
    ],
    "connections": {},
    "pinData": {"Order": [{"json": {"name": "token", "value": "a pinned value"}}]},
}


def findings(repo):
    report = validate_patch(Project(repo.root), Selection())
    assert not report.unread
    found = report.blocking_issues + report.red_flags + report.notes
    return [finding for finding in found if finding.rule.startswith(PACKS)]


def places(repo):
    return {(finding.path, finding.line, finding.rule) for finding in findings(repo)}


@pytest.mark.parametrize(
    ("newline", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-8-sig"), ("\r\n", "utf-16"), ("\n", "cp1252")]
)
def test_the_marked_lines_are_reported_however_the_files_are_saved(repo, newline, encoding):
    repo.write({path: text.replace("\n", newline).encode(encoding) for path, text in CODE.items()})
    assert places(repo) == MARKED


def test_code_that_was_moved_down_and_re_indented_is_not_new(repo):
    repo.commit(CODE)
    repo.write({path: "\n\n" + text.replace("\n  ", "\n    ") for path, text in CODE.items()})
    assert places(repo) == set()


def test_markup_in_tests_and_stories_is_left_alone(repo):
    page = CODE["app/menu/page.tsx"]
    repo.write({"app/menu/page.test.tsx": page, "app/menu/Menu.stories.tsx": page, "docs/menu.md": page})
    assert places(repo) == set()


@pytest.mark.parametrize(
    ("rule", "text", "line"),
    [
        ("ux.missing-alt", "<img\n  src={photo}\n  alt={name}\n/>;\n", "  alt={name}\n"),
        (
            "frontend.effect-without-cleanup",
            "useEffect(() => {\n  const id = setInterval(tick);\n  return () => clearInterval(id);\n}, []);\n",
            "  return () => clearInterval(id);\n",
        ),
        (
            "frontend.unchecked-fetch",
            "const reply = await fetch(url);\nlog(url);\nif (!reply.ok) fail();\nshow(await reply.json());\n",
            "if (!reply.ok) fail();\n",
        ),
    ],
)
def test_deleting_the_safeguard_is_reported(repo, rule, text, line):
    repo.commit({"src/Card.tsx": text})
    repo.write({"src/Card.tsx": text.replace(line, "")})
    assert [finding.rule for finding in findings(repo)] == [rule]


@pytest.mark.parametrize("export", [json.dumps(WORKFLOW, indent=2), json.dumps([WORKFLOW], separators=(",", ":"))])
def test_an_n8n_export_is_read_in_either_layout_and_its_key_is_never_shown(repo, export):
    repo.write({"flows/order.json": export})
    found = findings(repo)
    assert {finding.rule for finding in found} == {
        "n8n.open-webhook",
        "n8n.sql-expression",
        "n8n.inline-credential",
        "n8n.pinned-data",
        "n8n.no-error-handling",
    }
    assert [finding.rule for finding in found].count("n8n.open-webhook") == 1
    assert KEY not in repr(found)


def test_ordinary_json_is_not_parsed(repo):
    """Parsing a file of this size is refused, which would leave it unread."""
    row = {"type": "webhook", "path": "order", "name": "token", "pinData": {"query": "{{ $json.sku }}"}}
    repo.write({"data/catalogue.json": json.dumps([row] * 20_000, indent=2)})
    assert places(repo) == set()


@pytest.mark.parametrize("path", [".env.production", "Dockerfile"])
def test_the_value_of_a_misplaced_secret_is_never_shown(repo, path):
    repo.write({path: f"ARG DB_PASSWORD={KEY}\n" if path == "Dockerfile" else f"VITE_RESEND_API_KEY={KEY}\n"})
    found = findings(repo)
    assert len(found) == 1
    assert KEY not in repr(found)
