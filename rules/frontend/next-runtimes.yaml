domain: frontend

red_flags:
  - id: frontend.client-code-on-server
    title: A server component uses what only a client component may
    why: Next.js renders a file on the server unless it, or a file that imports it, says "use client". The build or the page then fails.
    fix: Put "use client" on the file's first line, or move the interactive part into a component that has it.
    keywords: [use client, server component, client component, app router, composant serveur, composant client]
    stack: [nextjs]
    match:
      - changed: {check: rendering.client_code_on_server}
        trigger: 'import |\bfrom ["'']|use client|\buse[A-Z]|\bon[A-Z]\w*=|createContext|window\.|document\.|Storage\.|ssr:'
      - languages: &scripts [typescript, tsx, javascript]
        kinds: [source]
        files: ['**/app/**/{error,global-error}.{tsx,jsx}']
        trigger: 'export '
        when_file: '\breset\b'
        unless_file: '["'']use client["'']'
        unless_package: '"(?:expo-router|react-router(?:-dom)?|@remix-run/react|@tanstack/react-router)"'
        ast: {kind: export_statement, regex: '^export default (async )?function'}
      # A directive counts only as the file's first statement.
      - languages: *scripts
        kinds: [source]
        trigger: '^["'']use client'
        # These bundlers ignore it.
        unless_package: '"(?:vite|expo)":'
        ast:
          kind: expression_statement
          regex: '^["'']use client["'']'
          follows: {kind: import_statement, stopBy: end}
    words:
      # Each is a package, then a name that it exports.
      react_hooks:
        - 'react (use(State|Reducer|Ref|Effect|LayoutEffect|InsertionEffect|ImperativeHandle|Transition|DeferredValue)|createContext)'
        - 'react use(Context|ActionState|Optimistic|SyncExternalStore)'
        - 'react-dom useForm(Status|State)'
        - 'next use(Router|Pathname|SearchParams|Params|SelectedLayoutSegments?)'
      library_hooks:
        - '(@tanstack/react-query|@apollo/client|react-hook-form|react-redux|next-auth|next-themes|nuqs|@clerk/nextjs) use\w+'
        - 'swr \w+'
    examples:
      bad:
        - {path: app/cart/page.tsx, code: "import { useState } from 'react';\nexport default function Cart() { const [n] = useState(0); return <p>{n}</p>; }"}
        - base: {app/layout.tsx: "import { Footer } from '../ui/footer';\nexport default function Layout() { return <Footer />; }"}
          files: {ui/footer.tsx: 'export function Footer() { return <form onSubmit={(event) => event.preventDefault()} />; }'}
        - {path: app/cart/error.tsx, code: 'export default function Failed({ reset }) { return <Retry action={reset} />; }'}
        - "import { useState } from 'react';\n'use client';\n"
      good:
        - base: {package.json: '{"dependencies": {"expo-router": "4.0.0"}}'}
          files: {app/error.tsx: 'export default function Failed({ reset }) { return <Retry action={reset} />; }'}
        - {path: app/cart/page.tsx, code: "'use client';\nimport { useState } from 'react';\nexport default function Cart() { const [n] = useState(0); return <p>{n}</p>; }"}
        - base: {app/page.tsx: "'use client';\nimport { Footer } from '../ui/footer';\nexport default function Home() { return <Footer />; }"}
          files: {ui/footer.tsx: 'export function Footer() { return <form onSubmit={(event) => event.preventDefault()} />; }'}

  - id: frontend.server-code-in-client
    title: A client component uses what only the server may
    why: All that a "use client" file imports is sent to the browser, which has no database, no files and no request. The build or the page then fails.
    fix: Keep that part in a server component, a server action or a route, and pass the result down. Import types with `import type`.
    keywords: [use client, server-only, client component, metadata, composant client, côté serveur]
    stack: [nextjs]
    match:
      - changed: {check: rendering.server_code_in_client}
        trigger: &imports 'import |\bfrom ["'']|use client|runtime'
      - languages: *scripts
        kinds: [source]
        files: ['**/app/**/{page,layout}.*']
        trigger: ['^["'']use client', '^export .*(?i:metadata|viewport|generateStaticParams)']
        regex: '^export (?:const|async function|function) (?:metadata|viewport|generate(?:Metadata|Viewport|StaticParams))\b'
        within: code
      - languages: [tsx, javascript]
        kinds: [source]
        trigger: ['^["'']use client', '^export (?:default )?async function [A-Z]']
        ast:
          kind: export_statement
          regex: '^export (default )?async function [A-Z][a-z]'
          has: {stopBy: end, any: [{kind: jsx_element}, {kind: jsx_self_closing_element}]}
    words:
      # Each is a module, or a module and then a name that it exports.
      node_modules: &node_modules
        - 'fs|fs/promises|child_process|net|tls|dns|worker_threads|bun:\w+'
        - 'pg|postgres|mysql2(/promise)?|better-sqlite3|sqlite3|mongodb|ioredis|redis|bullmq|@prisma/adapter-(pg|better-sqlite3)'
        - 'nodemailer|bcrypt|argon2|sharp|firebase-admin(/\w+)?|winston'
        - '(@prisma/client|\S*prisma(/client)?) PrismaClient'
      server_modules:
        - 'server-only|next/headers'
        - 'next/cache (revalidatePath|revalidateTag)'
    examples:
      bad:
        - base:
            app/page.tsx: 'export default function Home() { return null; }'
            lib/db.ts: "import { Pool } from 'pg';\nexport const db = new Pool();"
          files: {app/list.tsx: "'use client';\nimport { db } from '../lib/db';\nexport const List = () => <p onClick={() => db.query('')} />;"}
        - {path: app/cart/page.tsx, code: "'use client';\nexport const metadata = { title: 'Cart' };"}
        - "'use client';\nexport default async function Cart() { return <p>{await total()}</p>; }"
      good:
        - "'use client';\nexport async function UploadPhoto(photo) { await send(photo); }"
        - base:
            app/page.tsx: 'export default function Home() { return null; }'
            app/actions.ts: "'use server';\nimport { Pool } from 'pg';\nexport async function clear() { new Pool(); }"
          files: {app/list.tsx: "'use client';\nimport { clear } from './actions';\nexport const List = () => <p onClick={clear} />;"}

  - id: frontend.node-code-on-edge
    title: Code for the Edge runtime needs Node.js
    why: Next.js runs middleware in the Edge runtime, which has no sockets, no files and no native modules. The build or every request then fails.
    fix: Give the middleware a configuration that imports no database or hashing package, or set its `runtime` to "nodejs".
    keywords: [middleware, edge runtime, intergiciel]
    stack: [nextjs]
    match: {changed: {check: rendering.node_code_on_edge}, trigger: *imports}
    words:
      node_modules: *node_modules
      not_on_edge: ['crypto|jsonwebtoken|mongoose']
    examples:
      bad:
        - base:
            next.config.js: 'module.exports = {};'
            app/page.tsx: 'export default function Home() { return null; }'
            auth.ts: "import bcrypt from 'bcrypt';\nexport const auth = (next) => guard(bcrypt, next);"
          files: {middleware.ts: "import { auth } from './auth';\nexport default auth(() => {});"}
      good:
        - base:
            next.config.js: 'module.exports = {};'
            app/page.tsx: 'export default function Home() { return null; }'
            auth.ts: "import bcrypt from 'bcrypt';\nexport const auth = (next) => guard(bcrypt, next);"
          files: {middleware.ts: "import { auth } from './auth';\nexport default auth(() => {});\nexport const config = { runtime: 'nodejs' };"}

  - id: frontend.unsuspended-search-params
    title: A prerendered page reads the query string outside a Suspense boundary
    why: The query string is not known at build time, so `next build` fails on this page, though it works in development.
    fix: Wrap the component that calls `useSearchParams` in `<Suspense>`.
    keywords: [useSearchParams, query string, suspense, paramètres d'URL]
    stack: [nextjs]
    match: {changed: {check: rendering.unsuspended_search_params}, trigger: 'useSearchParams|Suspense|export default'}
    words:
      # A boundary, or a sign that the page is rendered for each request.
      excuses: [Suspense, 'export const (?:dynamic|revalidate)\b', export default async, next/headers, '\bssr: false']
      # A layout may hold its children back until it knows the user, and so never prerender them.
      gates: ['["'']use client', '<\w*(?:Guard|Gate|Protected|Require)']
    examples:
      bad:
        - path: app/search/page.tsx
          code: "'use client';\nexport default function Search() {\n  const query = useSearchParams();\n  return <p>{query.get('q')}</p>;\n}"
      good:
        - base: {app/loading.tsx: 'export default function Loading() { return <Spinner />; }'}
          files: {app/search/page.tsx: "'use client';\nexport default function Search() {\n  const query = useSearchParams();\n  return <p>{query.get('q')}</p>;\n}"}
