domain: frontend

red_flags:
  - id: frontend.browser-global-in-render
    title: A component reads the browser's storage or window while it renders
    why: Next.js also renders a client component on the server, where these do not exist, so the page fails there.
    fix: Start from a default, and read the browser in `useEffect`.
    keywords: [localStorage, hydration, server rendering, ssr, hydratation, rendu serveur]
    stack: [nextjs]
    match:
      languages: [tsx, javascript]
      kinds: [source]
      trigger: ['^["'']use client', '(?:^[ \t]+const \w+ = |useState[^(\n]*\((?:\(\) =>\s[^;]*)?)(?:JSON\.parse\()?(?:window|localStorage|sessionStorage)\.']
      unless_file: 'typeof (?:window|localStorage|sessionStorage)'
      when_package: '"next":'
      check: rendering.globals_in_render
    examples:
      bad:
        - base: &next {package.json: '{"dependencies": {"next": "16.0.0"}}'}
          files: {ui/theme.tsx: "'use client';\nexport function Theme() {\n  const [name] = useState(() => localStorage.getItem('theme'));\n  return <p>{name}</p>;\n}"}
        - base: *next
          files: {ui/chart.tsx: "'use client';\nexport function Chart() {\n    const width = window.innerWidth;\n}"}
      good:
        - base: *next
          files: {ui/theme.tsx: "'use client';\nexport function Theme() {\n  const [name] = useState(() => isBrowser ? localStorage.theme : 'day');\n}"}
        - base: *next
          files:
            app/page.tsx: "'use client';\nexport default dynamic(() => import('../ui/chart'), { ssr: false });"
            ui/chart.tsx: "'use client';\nexport default function Chart() {\n  const width = window.innerWidth;\n}"
        - base: *next
          files: {ui/theme.tsx: "'use client';\nexport function Theme() {\n  useEffect(() => show(localStorage.getItem('theme')), []);\n  return null;\n}"}

  - id: frontend.invalid-nesting
    title: An element stands inside one that cannot hold it
    why: The browser's parser moves the inner element out, so hydration fails, and a control inside another gets the wrong clicks.
    fix: Put the two side by side, or make the outer one a `div`.
    keywords: [hydration, nested button, nested link, clickable card, hydratation, carte cliquable]
    match:
      languages: [tsx, javascript]
      kinds: [source]
      trigger: '</(?:p|button|form|Link)>'
      when_file: '(?s)<p[ >][^<]*<(?:div|ul|h\d)\b|<button\s(?:[^<]|<[^/]|</[^b])*<[bB]utton\s|<form\s(?:[^<]|<[^/]|</[^f])*<form\s|<Link\s(?:[^<]|<[^/]|</[^L])*<(?:Link|a)\s'
      exclude_roles: [mock, scaffold]
      utils:
        content:
          any:
            - not: {any: [{kind: jsx_element}, {kind: jsx_expression}, {kind: parenthesized_expression}, {kind: binary_expression}, {kind: ternary_expression}]}
            # These are rendered elsewhere in the page.
            - regex: '^<[\w.]*(Dialog|Modal|Popover|Portal|Sheet|Drawer|Menu|Tooltip)'
      ast:
        kind: jsx_opening_element
        any:
          - {regex: '^<(div|ul|ol|h\d|p)[\s>]', inside: {inside: {regex: '^<p[\s>]', kind: jsx_element, stopBy: {matches: content}}}}
          - {regex: '^<[bB]utton[\s>]', inside: {inside: {regex: '^<button[\s>]', kind: jsx_element, stopBy: {matches: content}}}}
          - {regex: '^<(a|Link)[\s>]', inside: {inside: {regex: '^<(a|Link)\s', kind: jsx_element, stopBy: {matches: content}}}}
          # Any component around a form may be a dialog.
          - {regex: '^<form[\s>]', inside: {inside: {regex: '^<form[\s>]', kind: jsx_element, stopBy: {any: [{matches: content}, {regex: '^<[A-Z]'}]}}}}
      unless: 'asChild'
      # These links give their address to the anchor inside them.
      unless_file: 'legacyBehavior|passHref|<Link\s[^>]*\basChild'
      unless_package: '"next":\s*"\D*1[0-2]\b|"wouter"'
    examples:
      bad:
        - 'const Card = () => <button onClick={open}>Open <button onClick={remove}>Remove</button></button>;'
        - 'const Note = () => <p><div>Paid</div></p>;'
      good:
        - 'const Card = () => <div><button onClick={open}>Open</button><button onClick={remove}>Remove</button></div>;'
        - 'const Card = () => <button onClick={open}>Open <Modal><button onClick={close}>Close</button></Modal></button>;'
        - 'const Home = () => <Link href="/" asChild><a className="home">Home</a></Link>;'
        - base: {package.json: '{"dependencies": {"next": "12.3.4"}}'}
          files: {ui/home.tsx: 'export const Home = () => <Link href="/"><a className="home">Home</a></Link>;'}

  - id: frontend.empty-select-value
    title: A select's item has an empty value
    why: Radix keeps the empty string for clearing the selection, and throws as soon as such an item renders.
    fix: Give the item a value such as "all", and map it to no filter.
    keywords: [select, dropdown, filter, shadcn, liste déroulante, filtre]
    match:
      languages: [tsx, javascript]
      kinds: [source]
      trigger: 'value=""'
      regex: '<Select\.?Item\s(?:[^>]*\s)?value=""'
      when_file: 'ui/select["'']|@radix-ui/'
      unless_package: '@base-ui'
    examples:
      bad: ["import { SelectItem } from '@/components/ui/select';\nconst All = () => <SelectItem value=\"\">All</SelectItem>;"]
      good: ["import { SelectItem } from '@/components/ui/select';\nconst All = () => <SelectItem value=\"all\" data-value=\"\">All</SelectItem>;"]

  - id: frontend.built-class-name
    title: A Tailwind class is put together at run time
    why: Tailwind generates only the classes that it finds whole in the source, so this one has no style.
    fix: Choose among complete class names, as from a map.
    keywords: [tailwind, class name, colour, variant, classe, couleur]
    stack: [tailwind]
    match:
      languages: [typescript, tsx, javascript, vue, svelte]
      kinds: [source]
      trigger: '-\[?\$\{'
      regex: '[\s`:](?:(?:bg|text|border|ring|from|to)-\$\{[^}]+\}-\d00|(?:grid-cols|col-span)-\$\{|(?:bg|text|border|w|h|max-w|max-h)-\[\$\{)'
      within: code-and-strings
      exclude_roles: [script, mock, scaffold]
      # These make their classes at run time.
      unless_package: '"(?:twrnc|@?twind[\w/]*)"'
      # A class of the theme often works by luck, since another file spells it out.
      level: note
      flag_when: {regex: '-\[\$\{'}
    examples:
      bad: ['const bar = `rounded w-[${share}%]`;']
      note: ['const tone = `rounded bg-${colour}-100`;']
      good:
        - 'const tone = `rounded ${tones[colour]}`;'
        - 'const id = `text-${index}`;'
        - base: {package.json: '{"dependencies": {"twrnc": "4.0.0"}}'}
          files: {src/bar.ts: 'export const bar = tw`rounded w-[${share}%]`;'}
