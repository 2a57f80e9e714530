domain: frontend

red_flags:
  - id: frontend.conditional-hook
    title: A hook is not called on every render
    why: React tells hooks apart by their order, so the component crashes as soon as the condition changes.
    fix: Call every hook above the first `return`, and put the condition inside the hook.
    keywords: [hook, useEffect, useMemo, early return, loading state, retour anticipé, état de chargement]
    match:
      languages: [typescript, tsx, javascript]
      kinds: [source]
      exclude: ['*.{vue,svelte}']
      trigger: ['\buse[A-Z]\w*[(<]', '\bif ?\(']
      when_file: '(?s)\bif ?\(.*\buse[A-Z]\w*[(<]'
      # Other frameworks name their functions so too, and do not count the calls.
      unless_file: 'from ["''](?:vue|pinia|#app|#imports|solid-js|svelte)\b'
      unless_package: '"(?:vue|nuxt|pinia|solid-js|svelte|@angular/core|@builder\.io/qwik)"'
      utils:
        function: {any: [{kind: arrow_function}, {kind: function_declaration}, {kind: function_expression}, {kind: method_definition}]}
        component-body:
          kind: statement_block
          inside:
            matches: function
            any:
              - has: {field: name, regex: &component '^([A-Z]|use[A-Z])'}
              - inside: {kind: variable_declarator, has: {field: name, regex: *component}}
              - inside: {kind: arguments, follows: {regex: '^(React\.)?(memo|forwardRef|observer)$', stopBy: end}}
            # A server component renders once.
            not: {regex: '^async\b'}
        early-return:
          kind: if_statement
          has: {kind: return_statement, stopBy: {matches: function}}
          # What is fixed for the whole run never changes the order.
          not: {has: {field: condition, regex: 'Platform\.OS|typeof window|\benv\.|__DEV__'}}
        hook:
          kind: call_expression
          # React's own rule: whatever is named so is a hook, be it a library's or the project's.
          has: {field: function, regex: '^(React\.|(api|trpc)(\.\w+)+\.)?use[A-Z]\w*$'}
      ast:
        matches: hook
        inside:
          stopBy: {matches: function}
          inside: {matches: component-body}
          any:
            # Only the first hook after the return is reported.
            - follows: {matches: early-return, stopBy: {has: {matches: hook, stopBy: {matches: function}}}}
            - {kind: if_statement, not: {has: {field: condition, regex: 'Platform\.OS|typeof window|\benv\.|__DEV__|\buse[A-Z]'}}}
      # Someone has weighed it.
      note_when: {regex: '(?:eslint-disable|biome-ignore).*(?:rules-of-hooks|useHookAtTopLevel)', lines: 1}
    examples:
      note:
        - "function useBasket() {\n  if (isOffline()) return null;\n  // eslint-disable-next-line react-hooks/rules-of-hooks\n  return useStock();\n}"
      bad:
        - 'function Basket({ lines }) { if (!lines) return null; const sum = useMemo(() => add(lines), [lines]); return sum; }'
        - 'const useBasket = (id) => { if (id) { useEffect(() => watch(id), [id]); } };'
        - 'function Basket({ id }) { if (!id) return null; const cache = useQueryClient(); return cache; }'
        - 'const Basket = ({ id }) => { if (!id) return null; const { lines } = useBasket(id); return lines; };'
        - 'function Basket({ id }) { if (!id) return null; const basket = api.basket.get.useQuery({ id }); return basket; }'
      good:
        - 'function Basket({ id }) { if (!id) return null; const lines = use(linesOf(id)); return lines; }'
        - 'function Basket({ id }) { if (!id) return null; const { lines } = useBasket.getState(); return lines; }'
        - 'function Basket({ lines }) { const sum = useMemo(() => add(lines), [lines]); if (!lines) return null; return sum; }'
        - 'function Basket() { useEffect(() => { if (done) return; run(); }); const [n] = useState(0); return n; }'

  - id: frontend.server-action-export
    title: A "use server" file exports something that is not an async function
    why: Next.js makes each export of such a file an endpoint, and refuses to build or load it otherwise.
    fix: Make the function async, or move the helper, constant or schema to another file.
    keywords: [server action, use server, action serveur]
    stack: [nextjs]
    match:
      languages: [typescript, tsx, javascript]
      kinds: [source]
      trigger: '^["'']use server["'']'
      when_file: '^export '
      utils:
        not-async:
          any: [{kind: function_declaration}, {kind: function_expression}, {kind: arrow_function}]
          not: {regex: '^async\b'}
        plain-value:
          any: [{kind: object}, {kind: array}, {kind: string}, {kind: number}, {kind: new_expression}, {regex: '^z\s*\.|\bas const$'}]
      ast:
        kind: export_statement
        follows: {kind: expression_statement, regex: '^["'']use server["'']', stopBy: end}
        has:
          any:
            - matches: not-async
            - regex: '^(class|enum) '
            - kind: lexical_declaration
              has: {has: {field: value, any: [{matches: not-async}, {matches: plain-value}]}}
    examples:
      bad:
        - "'use server';\nexport function forget(id) { cache.delete(id); }"
        - "'use server';\nexport const orderSchema = z.object({ id: z.string() });"
      good:
        - "'use server';\nexport async function forget(id) { cache.delete(id); }"
        - "'use server';\nexport const save = guarded(async (order) => store(order));\nfunction local() {}"
