domain: frontend

red_flags:
  - id: frontend.effect-without-cleanup
    title: A timer, listener or connection outlives its component
    why: Each mount adds another one, which keeps running against a screen that is gone.
    fix: Stop it in the function that the effect returns, or in Vue's `onUnmounted`.
    keywords: [useEffect, interval, timer, listener, subscription, polling, cleanup, memory leak, minuterie, écouteur, fuite mémoire]
    match:
      - languages: [typescript, tsx, javascript]
        kinds: [source]
        trigger: ['use(?:Layout)?Effect\(', 'setInterval\(|\.add\w*Listener\(|\.on\(|\bsubscribe\w*\(|\bon(?:AuthStateChanged?|Snapshot|Value)\(|watchPosition|new (?:WebSocket|EventSource|\w+Observer)\(']
        # With a condition on the file, deleting the clean-up further down brings the finding too.
        when_file: 'Effect\('
        ast:
          any:
            - kind: call_expression
              has: {field: function, pattern: $SUBJECT, regex: '^(window\.)?setInterval$|^(window|document|[A-Z]\w+|navigation|mql|media(Query\w*)?)\.add\w*Listener$|(?i:^socket|emitter|bus)(\(\))?\??\.on$|(^|\.)(subscribe(To[A-Z]\w*)?|onAuthStateChanged?|onSnapshot|onValue|watchPosition(Async)?)$'}
            - kind: new_expression
              has: {field: constructor, pattern: $SUBJECT, regex: '^(WebSocket|EventSource|(Resize|Mutation|Intersection)Observer)$'}
          not:
            any:
              - regex: 'once: true|userVisibleOnly|subscribeTo(Push|Newsletter|Plan|Topic)'
              # Kept in a ref, it can be stopped elsewhere.
              - inside: {kind: assignment_expression, regex: '^\w+\.current\b'}
          inside:
            kind: statement_block
            stopBy: end
            inside:
              any: [{kind: arrow_function}, {kind: function_expression}]
              inside: {kind: arguments, inside: {has: {field: function, regex: '^(React\.)?use(Layout)?Effect$'}}}
            not:
              has:
                kind: return_statement
                regex: '^return\s+[^;\s]'
                stopBy: {any: [{kind: arrow_function}, {kind: function_declaration}, {kind: function_expression}]}
        # A timer that stops itself does little harm, unless it polls until then.
        note_when: {regex: '\bclearInterval\(', within: code}
        flag_when: {regex: '\bawait\b|\.then\(', within: code}
      - languages: [typescript]
        kinds: [source]
        trigger: ['(?:onM|\bm)ounted\(', 'setInterval\(|(?:window|document)\.addEventListener\(|\.subscribe\(|socket\.on\(|onAuthStateChange|onSnapshot\(']
        unless_file: 'on(?:Unmounted|BeforeUnmount|ScopeDispose|Deactivated)\(|\b(?:unmounted|beforeUnmount|beforeDestroy|destroyed)\('
        ast:
          kind: call_expression
          has: {field: function, pattern: $SUBJECT, regex: '^(window\.)?setInterval$|^(window|document)\.addEventListener$|^socket\.on$|\.subscribe$|\b(onAuthStateChanged?|onSnapshot)$'}
          inside:
            stopBy: end
            any:
              - {kind: call_expression, has: {field: function, regex: '^onMounted$'}}
              - {kind: method_definition, has: {field: name, regex: '^mounted$'}}
      - files: ['*.dart']
        kinds: [source]
        within: code
        trigger: ['void initState\(', '\.listen\(|Timer\.periodic\(']
        regex: '\.listen\([(_]|\bTimer\.periodic\('
        unless: '\bref\.'
        unless_file: '\.(?:cancel|close)\('
      # What stops it is thrown away, so whatever else the effect cleans up, it cannot stop this.
      - languages: [typescript, tsx, javascript]
        kinds: [source]
        trigger: ['use(?:Layout)?Effect\(', '^\s*[\w.]*(?:setInterval|onAuthStateChanged?|onSnapshot)\(']
        ast:
          kind: call_expression
          has: {field: function, regex: '\b(setInterval|onAuthStateChanged?|onSnapshot)$'}
          all:
            - inside: {kind: expression_statement}
            - inside: {stopBy: end, kind: call_expression, has: {field: function, regex: '^(React\.)?use(Layout)?Effect$'}}
    examples:
      bad:
        - 'useEffect(() => { setInterval(refresh, 5000); }, []);'
        - "useEffect(() => {\n  onSnapshot(orders, show);\n  return () => clearTimeout(timer);\n}, []);"
        - 'useEffect(() => { supabase.auth.onAuthStateChange(follow); }, []);'
        - 'useEffect(() => { const stop = subscribeToOrders(shop, show); }, [shop]);'
        - {path: lib/feed.dart, code: "class Feed {\n  void initState() {\n    orders.listen((order) => show(order));\n  }\n}\n"}
        - 'React.useEffect(() => { if (!open) return; window.addEventListener("keydown", close); }, [open]);'
        - 'useEffect(() => { const feed = new EventSource(url); feed.onmessage = () => { return show(); }; }, []);'
        - {path: src/Clock.vue, code: "<script setup>\nonMounted(() => { setInterval(tick, 1000) })\n</script>\n"}
        - {path: src/Shop.tsx, code: "useEffect(() => {\n  socket.on('message', f);\n}, []);\n"}
        - {path: src/Shop.tsx, code: "useEffect(() => {\n  Keyboard.addListener('keyboardDidShow', f);\n}, []);\n"}
        - {path: src/Shop.vue, code: "<script>\nexport default { mounted() { window.addEventListener('resize', this.f) } }\n</script>\n"}
        - 'useEffect(() => { const id = setInterval(async () => { if (await paid()) clearInterval(id); }); }, []);'
      note:
        - 'useEffect(() => { const id = setInterval(() => { if (!sparkle()) clearInterval(id); }); }, []);'
      good:
        - 'useEffect(() => { const id = setInterval(refresh, 5000); return () => clearInterval(id); }, []);'
        - 'useEffect(() => { if (on) { const stop = store.subscribe(draw); return stop; } }, [on]);'
        - 'useEffect(() => store.subscribe(draw), []);'
        - path: src/Clock.vue
          code: "<script setup>\nonMounted(() => { id = setInterval(tick) })\nonUnmounted(() => clearInterval(id))\n</script>\n"

  - id: frontend.listener-never-removed
    title: The listener to remove is a new function
    why: Listeners are removed by identity, so this call does nothing and the old one stays.
    fix: Keep the function in a variable, and pass that same one to both calls.
    keywords: [removeEventListener, listener, écouteur]
    match:
      languages: [typescript, tsx, javascript, vue, svelte]
      kinds: [source]
      trigger: 'removeEventListener\([^,()]+,\s*(?:\(|function|async|\w+ =>|[\w.]+\.bind\()'
      regex: '\bremoveEventListener\([^,()]+,\s*(?:(?:async )?(?:\([^()]*\)|\w+)\s*=>|function\b|[\w.]+\.bind\()'
      within: code
    examples:
      bad:
        - 'window.removeEventListener("resize", () => measure());'
        - 'window.removeEventListener("online", this.resume.bind(this));'
      good:
        - 'window.removeEventListener("resize", measure);'
        - 'window.removeEventListener("resize", (measure as EventListener));'

  - id: frontend.async-effect
    title: An effect's callback is async
    why: React takes the promise for the clean-up function, so no clean-up runs and unmounting can throw.
    fix: Call an async function from inside the effect, and return a clean-up that cancels it.
    keywords: [useEffect, async effect, effet asynchrone]
    stack: [react]
    match:
      languages: [typescript, tsx, javascript]
      kinds: [source]
      trigger: 'Effect\(\s*async\b'
      regex: '\buse(?:Layout)?Effect\(\s*async\b'
      within: code
    examples:
      bad: ['useEffect(async () => { setRooms(await listRooms()); }, []);']
      good: ['useEffect(() => { void (async () => setRooms(await listRooms()))(); }, []);']

  - id: frontend.unstable-key
    title: A key changes at every render
    why: The element is rebuilt each time, and loses its state, its focus and what was typed.
    fix: Use the item's id, made once when the item is created.
    keywords: [list key, rerender, clé de liste]
    level: note
    match:
      languages: [tsx, javascript, vue]
      kinds: [source]
      trigger: 'key=[{"][^\n]*(?:random|Date\.now|uuid|nanoid)'
      regex: '(?:\skey=\{|:key=")(?:`[^`\n]*\$\{)?(?:Math\.random|Date\.now|crypto\.randomUUID|uuid(?:v4)?|nanoid)\(\)'
      within: code-and-strings
      exclude_roles: [script, mock, scaffold]
    examples:
      bad:
        - 'rows.map((row) => <Row key={Math.random()} row={row} />)'
        - {path: src/Rows.vue, code: '<template><Row v-for="row in rows" :key="uuid()" /></template>'}
      good: ['rows.map((row) => <Row key={row.uuid} row={row} />)']

  - id: frontend.leaked-zero
    title: An empty list renders as 0
    why: "`0 && x` is 0, which React prints and React Native crashes on outside `<Text>`."
    fix: Compare it, as in `items.length > 0 && ...`.
    keywords: [conditional rendering, rendu conditionnel]
    stack: [react]
    match:
      languages: [tsx, javascript]
      kinds: [source]
      trigger: '\.length &&\s*[(<]'
      regex: '(?:^|[^=$])\{(?:[\w.?]+ && )*[\w.?]+\.length &&\s*(?:\(\s*)?<'
      within: code
    examples:
      bad: ['<div>{order.notes?.length && <Notes notes={order.notes} />}</div>']
      good:
        - '<div>{notes.length > 0 && <Notes />}{!notes.length && <Empty />}</div>'
        - '<div>{shown < notes.length && <More />}</div>'
