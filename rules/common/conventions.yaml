domain: common

red_flags:
  - id: common.forbidden-by-standards
    title: The project's standards forbid this
    why: The team wrote the rule down so that a reviewer need not repeat it.
    fix: Do it the way that the standard names. If the standard no longer holds, change that line.
    keywords: [standards, conventions, project context, règles du projet]
    match: {changed: {check: conventions.forbidden_uses}}
    words:
      firm_openings: ["(never|no|not|n['’]t|avoid|jamais|pas|❌)( (use|using|write|de|utiliser|explicit|raw|native|typescript|the|使用))*"]
      # Practices that are no call and no import: how a standard words each, then `=>`, then the code that shows it.
      practices:
        - '(hard-?cod\w+ (hex|colou?r)|hex (colou?r|value|code)|couleurs? (hard-?cod|en dur)) => (?:[cC]olor|background|fill|border)\w*\s*[:=]\s*["'']#[0-9a-fA-F]{3,8}\b|\b(?:bg|text|border)-\[#'
        - '`?enums?`?( ?[—,.;-]|$) => (?m)^(?:export )?(?:const )?enum \w'
        - 'bare `?except => (?m)^[ \t]*except:'
        # A team often lets one of these pass for a reason, so `note: ` makes them notes.
        - 'note: `any` => (?m)[\w)]\??: any(?:\[\])?(?:[,;)>]| [={]|$)'
        - 'note: `<img>` => <img\s'
    examples:
      bad:
        - base: {CLAUDE.md: "- Never call `alert()`; show a toast.\n"}
          files: {src/cart.ts: "export function warn(text) {\n  alert(text);\n}"}
        - base: {docs/project-context.md: "- Never import `axios` outside `src/http/`.\n", src/http/get.ts: 'export const get = 1;'}
          files: {src/cart.ts: "import axios from 'axios';"}
        - base: {AGENTS.md: "- No hardcoded colours: take them from the theme.\n"}
          files: {src/Price.tsx: "export const Price = () => <b style={{ color: '#c00' }} />;"}
      note:
        - base: {web/CLAUDE.md: "- No `any`: take `unknown` and narrow it.\n"}
          files: {web/src/cart.ts: "export const total = (cart: any) => cart.total;"}
        - base: {CLAUDE.md: "- Never call `alert()`; show a toast.\n", src/cart.ts: "alert(first);\n"}
          files: {src/cart.ts: "alert(first);\nalert(second);\n"}
      good:
        - base: {CLAUDE.md: "- Never call `alert()`.\n"}
          files: {src/cart.ts: "// eslint-disable-next-line no-alert\nalert(text);\n"}
        - base: {web/CLAUDE.md: "- Never call `alert()`.\n"}
          files: {web/cart.ts: "export const total = 1;", admin/cart.ts: "export function warn(text) {\n  alert(text);\n}"}
        - base: {CLAUDE.md: "The guest flow returns early and never calls `remember()`.\n"}
          files: {src/cart.ts: "export function keep(cart) {\n  remember(cart);\n}"}
        - base: {CLAUDE.md: "- Handlers given to a side panel must never call `close()`.\n"}
          files: {src/cart.ts: "export function leave() {\n  close();\n}"}
        - base: {CLAUDE.md: "There is no cycle, as that package has no dependency on `@shop/db`.\n"}
          files: {src/cart.ts: "import { db } from '@shop/db';"}
        - base: {CLAUDE.md: "- Load orders through the store (not plain `fetch`).\n"}
          files: {src/fonts.ts: "export const load = () => fetch('/fonts.json');"}
        - base: {CLAUDE.md: "- Never call `save()` in a loop.\n"}
          files: {src/cart.ts: "export function keep(cart) {\n  save(cart);\n}"}
        - base: {docs/project-context.md: "- Never import `axios` outside `src/http/`.\n", src/http/get.ts: 'export const get = 1;'}
          files: {src/http/post.ts: "import axios from 'axios';"}

  - id: common.stray-print
    title: A print is left in product code
    why: What is printed has no level and no context, and is not redacted or collected with the rest of the log.
    fix: Use the project's logger, or remove the line if it was for debugging.
    keywords: [logger, logging, console.log, journalisation]
    match:
      - {changed: {check: conventions.prints}, trigger: '\bconsole\.log\(|\sprint\('}
      # What calls itself debugging needs no logger to stand out.
      - languages: [typescript, tsx, javascript, vue, python]
        kinds: [source]
        exclude: ['*{debug,Debug,logger,Logger}*', 'debug/']
        exclude_roles: [script, mock, scaffold]
        trigger: DEBUG
        regex: '^[ \t]+(?:console\.log|print)\(f?["''`][^"''`\n]{0,20}\bDEBUG\b'
        within: code-and-strings
        unless_near: {regex: '(?i)\bif\b.*(?:debug|dev|verbose)', lines: 4}
    words:
      printing_files: ['(?i)logg|(^|[/._-])(cli|bin|tools?|commands?|main|server|index|migrations?|versions|env|config|dev|debug|sw|functions)[/._-]']
      programs: ['__main__', 'process\.(argv|exit)', '\b(argparse|click|typer)\b', '^#!']
    examples:
      bad:
        - base: &logging
            src/cart.ts: 'export const open = () => logger.info("opened");'
            src/order.ts: 'export const place = () => logger.info("placed");'
            src/tax.ts: 'export const rate = () => logger.warn("no rate");'
          files: {src/pay.ts: "export function pay(order) {\n  console.log(order);\n}"}
        - {path: src/pay.ts, code: "export function pay(order) {\n  console.log('[DEBUG] paying', order);\n}"}
      note:
        - base: {<<: *logging, src/pay.ts: "console.log(1);\nconsole.log(2);\nconsole.log(3);\n"}
          files: {src/pay.ts: "console.log(1);\nconsole.log(2);\nconsole.log(3);\nfunction pay(order) {\n  console.log(order);\n}"}
      good:
        - {path: src/pay.ts, code: "export function pay(order) {\n  console.log(order);\n}"}
        - base: {shop/cart.py: 'logger.info("opened")', shop/order.py: 'logger.info("placed")', shop/tax.py: 'logger.info("taxed")'}
          files: {shop/report.py: "def write(row, out):\n    print(row, file=out)\n"}
        - base: *logging
          files: {scripts/report.ts: "export function report(order) {\n  console.log(order);\n}"}

  - id: common.upward-import
    title: Shared code imports from a page or an application
    why: Every user of the shared code then loads that page, and the page can no longer change or go by itself.
    fix: Move what both need into a shared module, and import it from there.
    keywords: [shared component, layering, architecture, composant partagé, couches]
    match:
      changed: {check: conventions.upward_imports}
      trigger: 'from ["''][^"'']*(?:\b(?:pages|screens|views|apps)/|/(?:page|layout|route)["''])'
    words:
      shared_files: ['(^|/)(components|lib|hooks|utils|shared|stores?|services|composables|contexts?)/']
      page_folders: ['(^|/)(pages|screens|views|app|routes|router)[/.]']
      page_files: ['(^|/)(pages|screens|views)/(.*/)?\w*(Page|Screen|View)\.\w+$', '(^|/)app/(.*/)?(page|layout|route)\.\w+$']
    examples:
      bad:
        - base: {src/pages/LoginPage.tsx: 'export const homeOf = (role) => `/${role}`;'}
          files: {src/components/Guard.tsx: "import { homeOf } from '../pages/LoginPage';\nexport const Guard = ({ role }) => <Go to={homeOf(role)} />;"}
      good:
        - base: {src/pages/LoginPage.tsx: 'export const LoginPage = () => null;'}
          files: {src/components/Shell.tsx: "import { LoginPage } from '../pages/LoginPage';\nexport const Shell = () => <LoginPage />;"}
        - base: {src/pages/LoginPage.tsx: 'export const loader = () => null;'}
          files: {src/lib/router.tsx: "import { loader } from '../pages/LoginPage';\nexport const routes = [{ path: '/login', loader }];"}

  - id: common.unused-name
    title: The change leaves a name unused
    why: The project's own compiler or linter refuses it, so the build fails.
    fix: Remove it, or use it where it was meant to be used.
    keywords: [unused import, dead code, clean-up, import inutilisé, nettoyage]
    match: {changed: {check: conventions.unused_names}}
    examples:
      bad:
        - base: {tsconfig.json: '{"compilerOptions": {"noUnusedLocals": true}}'}
          files: {src/cart.ts: "import { sum, round } from 'maths';\nexport const total = sum([]);"}
        - base: {eslint.config.js: "export default [{rules: {'no-unused-vars': ['error', {varsIgnorePattern: '^_'}]}}];"}
          files: {src/cart.jsx: "import { Badge } from 'kit';"}
        - base: {ruff.toml: "exclude = ['*/legacy/*']\n[lint]", .github/workflows/lint.yml: 'run: ruff check'}
          files: {shop/cart.py: 'import math'}
        - base: {pyproject.toml: "[tool.ruff]\n[tool.poe.tasks]\nlint = 'ruff check'"}
          files: {shop/cart.py: 'import math'}
      note:
        - base: {pyproject.toml: "[tool.ruff]\nline-length = 100"}
          files: {shop/cart.py: 'import math'}
      good:
        - base: {tsconfig.json: '{"compilerOptions": {"noUnusedLocals": true}}'}
          files: {src/cart.ts: "import { sum } from 'maths';\nexport const total = sum([]);"}
        - base: {tsconfig.json: '{"compilerOptions": {"noUnusedLocals": true}}'}
          files: {src/lesson.ts: "export const sample = `\nconst answer = 42;\n`;"}
        - base: {ruff.toml: "exclude = ['*/legacy/*']\n[lint]"}
          files: {shop/legacy/cart.py: 'import math'}
        - base: {eslint.config.js: "export default [{rules: {'no-unused-vars': ['error', {varsIgnorePattern: '^[A-Z]'}]}}];"}
          files: {src/cart.jsx: "import { Badge } from 'kit';"}
        - {path: src/cart.ts, code: "import { sum, round } from 'maths';\nexport const total = sum([]);"}
