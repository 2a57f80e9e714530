domain: frontend

red_flags:
  - id: frontend.unsafe-html
    title: Unsanitised text is rendered as HTML
    why: Markup in the text runs as script in the reader's session.
    fix: Render it as text, or pass it through a sanitiser such as DOMPurify where it is inserted.
    keywords: [XSS, HTML, markdown, rich text, WYSIWYG, sanitize, highlight, texte enrichi, assainir, contenu utilisateur]
    # It is a red flag where someone's text is seen to go in as it is. What another module made may be escaped, and is a note.
    match:
      - languages: [tsx, javascript, typescript]
        kinds: [source]
        trigger: '__html|\.(?:inner|outer)HTML\s*\+?=[^=]|insertAdjacentHTML|document\.write|\$\(.*\)\.html\(\w'
        unless_file: &escapes '["'']&lt;["'']'
        # A helper that shows the page's own notices is given the page's own words.
        unless: '\A(?i:toast|alert|notification|tooltip)\w*\.innerHTML = `(?:[^$]|\$\{(?:message|text|type|[\w.]+\(type\))\})*`\z'
        unless_near: &said_to_be_clean {regex: '(?i)\b(?:is|already|was) saniti[sz]ed|noDangerouslySetInnerHtml: \w+ \w+', lines: 2, within: comments}
        ast:
          any:
            - kind: pair
              all: [{has: {field: key, regex: '^.?__html.?$'}}, {has: {field: value, matches: untrusted}}]
              not: &in_script {inside: {stopBy: end, regex: '^<(style|[sS]cript)\b'}}
            - any: [{kind: assignment_expression}, {kind: augmented_assignment_expression}]
              all: [{has: {field: left, regex: '\.(inner|outer)HTML$'}}, {has: {field: right, matches: untrusted}}]
            - kind: call_expression
              all:
                - has: {field: function, regex: '\.insertAdjacentHTML$'}
                - has: {field: arguments, has: {nthChild: 2, matches: untrusted}}
            - kind: call_expression
              all:
                - has: {field: function, regex: '\bdocument\.write(ln)?$'}
                - has: {field: arguments, has: {nthChild: 1, matches: untrusted}}
            - kind: call_expression
              all:
                - has: {field: function, regex: '^\$\(.*\)\.html$'}
                - has: {field: arguments, has: {nthChild: 1, matches: untrusted}}
        utils:
          cleaned: &cleaned
            regex: '(?i)saniti[sz]|purif|escape|\bxss\(|(\b|_)(safe|clean|esc\()|(?-i:Safe)'
            not: {regex: '(?i)^[\w.]*un(saniti|escape)'}
          untrusted:
            pattern: $HTML
            not:
              any:
                - kind: string
                - {kind: binary_expression, regex: '^(("[^"]*"|''[^'']*'')\s*(\+\s*|$))+$'}
                - {kind: template_string, not: {has: {kind: template_substitution}}}
                - regex: '^[A-Z_]+$|\.innerHTML$'
                - matches: cleaned
                - inside:
                    stopBy: end
                    has:
                      kind: lexical_declaration
                      has:
                        all:
                          - has: {field: name, pattern: $HTML}
                          - has: {field: value, any: [{matches: cleaned}, {kind: string}]}
        exclude_roles: [script, mock, scaffold]
        level: note
        # By its name it is the project's own drawing or style.
        note_when: &own_markup {regex: '(?:__html: |HTML = |v-html=["'']|@html )[\w.]*(?i:svg|icons?|css|styles?|\bscript|qr\w*)\b'}
        flag_when: &unescaped
          # These renderers let HTML through.
          - {regex: '\bhtml: true|\bmarked(?:\.parse)?\(', whole_file: true, within: code}
          # It is a record's field of free text.
          - regex: '(?:__html:\s*|v-html=["'']|@html )(?:[\w?]+\.)+\w*(?i:name|title|message|description|body|comment|text|content|bio|notes?|excerpt|summary)\s*(?:[},"''!]|\|\||\?\?|as\b|$)'
          # By its name it holds what someone typed. It is the whole value, or is joined into the markup.
          - regex: '(?:HTML\s*\+?=\s*|HTML\(\S+, |\.write\(|\.html\(|\$\{|["''] ?\+ ?)(?:await )?(?:[\w?]+(?:\.|\[["'']))*(?:[a-z]\w*)?(?i:name|title|message|msg|description|body|comment|reply|review|text|content|email|query|search_?term|\bq|input|bio|\.value|\.data)(?:["'']\]|\(\))?(?:\.(?:trim|slice|substring|to\w+Case)\([^()]*\))?\s*(?:[}+;)]|\|\||\?\?|$)'
          # It comes from the page's address, which anyone can put in a link.
          - regex: '\blocation\.(?:hash|search|href)\b|\bdocument\.(?:URL|referrer)\b|(?i:params)\.get\('
          - regex: '>\$\{\w+\.\w*(?i:name|title|message|description|body|comment|text|email)\}(?s:.*)(?:HTML = |\.write\()\w*(?i:html|markup)\b'
            whole_file: true
      # The component shows a value as it was given: nothing in the file makes it, or it is only read from a record or the address.
      - languages: [tsx, javascript]
        kinds: [source]
        trigger: '__html: (?:props\.)?[a-z]\w*\s*[},]'
        unless_file: *escapes
        unless_near: *said_to_be_clean
        utils:
          cleaned: *cleaned
          makes-it:
            any: [{kind: import_statement}, {kind: variable_declarator}, {kind: assignment_expression}]
            has: {nthChild: 1, any: [{pattern: $HTML}, {has: {stopBy: end, pattern: $HTML}}]}
            not: {has: {field: value, regex: '^props$|^[\w?.]+\.(content|body|text|description|get\(.\w+.\))( (\?\?|\|\|) ..)?$'}}
        ast:
          kind: pair
          regex: '^__html: (props\.)?[a-z]\w*$'
          all: [{has: {field: value, pattern: $HTML, not: {matches: cleaned}}}, {not: *in_script}]
          not: {inside: {stopBy: end, kind: program, has: {stopBy: end, matches: makes-it}}}
        exclude_roles: [script, mock, scaffold]
        note_when: [*own_markup, {regex: 'no-danger', lines: 3}]
      - languages: [vue, svelte]
        kinds: [source]
        trigger: 'v-html|\{@html'
        regex: '\bv-html=(?:"[^"]+"|''[^'']+'')|\{@html\s[^}]+\}'
        within: code-and-strings
        unless: '(?i)saniti[sz]|purif|escape|\b(?:safe|clean)'
        unless_file: 'DOMPurify|\bsanitize\w*\(|["'']&lt;["'']'
        exclude_roles: [script, mock, scaffold]
        level: note
        note_when: *own_markup
        flag_when: *unescaped
      # The same, for a value that the script is given and does not make.
      - languages: [vue, svelte]
        kinds: [source]
        trigger: 'v-html|\{@html'
        regex: '(?:\bv-html="|\{@html )(?:props\.\w+|(?:user|raw|unsafe)\w+|content|body|comment|message|text|bio)["}]'
        within: code-and-strings
        unless_file: '(?i)purify|saniti[sz]|["'']&lt;["'']|\b(?:content|body|comment|message|text) = [\w$.]+\('
        exclude_roles: [script, mock, scaffold]
      # A page that the server writes.
      - languages: [typescript, javascript, python]
        kinds: [source]
        trigger: '\b(?:mark_safe|Markup)\(\s*f|\.send\(\s*`\s*<'
        regex: '\b(?:mark_safe|Markup)\(\s*f["''].*\{[\w.]*(?:name|title|text|comment|message|description|body)\}|\.send\(\s*`\s*<[^`]*\$\{req(?:uest)?\.(?:query|params|body)\.'
        within: code-and-strings
        exclude_roles: [script, mock, scaffold]
      - languages: [html]
        kinds: [source]
        trigger: '\| ?safe ?\}\}'
        regex: '\{\{ ?[\w.]*\b(?:comment|message|bio|review|reply|query|request)\b[\w.]* ?\| ?safe ?\}\}'
        exclude_roles: [script, mock, scaffold]
      # In a script, a `</script>` among the data ends it. An article, a review or a listing may hold one.
      - languages: [tsx, javascript]
        kinds: [source]
        trigger: ['__html: JSON\.stringify\(', '(?i)<script']
        ast:
          kind: pair
          regex: '^__html: JSON\.stringify\('
          not: {regex: '\.replace(All)?\('}
          inside: {stopBy: end, kind: jsx_self_closing_element, regex: '^<[sS]cript\b'}
        exclude_roles: [script, mock, scaffold]
        level: note
        flag_when:
          regex: '(?:\bheadline|\breviewBody|@type["'']: ["''](?:Product|Event|JobPosting)["''][^{}]*\b(?:name|title))["'']?: [a-z]\w*\??\.'
          whole_file: true
      - languages: [tsx, javascript, typescript]
        kinds: [source]
        regex: '^import .*["'']rehype-raw["'']'
        unless_file: '(?i)saniti[sz]e|purify'
    examples:
      bad:
        - '<article dangerouslySetInnerHTML={{ __html: comment.body }} />'
        - 'row.innerHTML = `<td>${guest.name}</td>`;'
        - 'list.insertAdjacentHTML("beforeend", reply);'
        - 'heading.innerHTML = location.hash.slice(1);'
        - 'heading.innerHTML = `Results for ${params.get("dish")}`;'
        - 'row.innerHTML = `<td>${review.text.trim()}</td>`;'
        - 'chat.innerHTML += "<li>" + msg + "</li>";'
        - 'toast.innerHTML = `<p>${guest.name}: ${message}</p>`;'
        - 'panel.innerHTML = await answer.text();'
        - 'banner.innerHTML = "<p>" + error.message + "</p>";'
        - 'const html = `<h2>${dish.title}</h2>`; card.innerHTML = html;'
        - 'import markdown from "markdown-it"; page.innerHTML = markdown({ html: true }).render(text);'
        - '<script dangerouslySetInnerHTML={{ __html: JSON.stringify({ headline: post.title }) }} />'
        - 'app.get("/hello", (req, res) => res.send(`<h1>Hello ${req.query.name}</h1>`));'
        - {path: shop/admin.py, code: "def badge(guest):\n    return mark_safe(f'<b>{guest.name}</b>')\n"}
        - {path: templates/review.html, code: "<p>{{ comment.body|safe }}</p>\n"}
        - 'import katex from "katex"; const view = <p dangerouslySetInnerHTML={{ __html: comment.body }} />;'
        - 'import rehypeRaw from "rehype-raw";'
        - {path: src/Review.vue, code: '<template><p v-html="review.text" /></template>'}
        - {path: src/Review.svelte, code: '<p>{@html review.text}</p>'}
        - {path: src/Shop.tsx, code: "const A = ({ unsanitized }) => <div dangerouslySetInnerHTML={{ __html: unsanitized }} />;\n"}
        - {path: src/shop.js, code: "$('#a').html(userInput);\n"}
        - 'function Notice({ post }) { const text = post.body ?? ""; return <p dangerouslySetInnerHTML={{ __html: text }} />; }'
        - {path: src/Review.vue, code: '<template><p v-html="comment" /></template>'}
      note:
        - 'const bold = (text) => text.replace(STARS, "<b>$1</b>"); const view = <p dangerouslySetInnerHTML={{ __html: bold(line) }} />;'
        - 'function Recipe({ source }) { const { html } = useRendered(source); return <p dangerouslySetInnerHTML={{ __html: html }} />; }'
        - 'import { terms } from "./legal"; const view = <p dangerouslySetInnerHTML={{ __html: terms }} />;'
        - '<p dangerouslySetInnerHTML={{ __html: toMarkup(recipe.body) }} />'
        - 'const tabs = [{ name: tab.name }]; const view = <script dangerouslySetInnerHTML={{ __html: JSON.stringify(bakery) }} />;'
        - {path: src/Tools.svelte, code: '<i>{@html icons.note}</i>'}
        - 'footer.innerHTML = `<b>${page + 1}</b> of ${pages}`;'
        - 'tabs.innerHTML = TABS.map((tab) => `<a id="${tab.key}">${tab.label}</a>`).join("");'
        - 'grid.innerHTML = drawMonth(month);'
        - 'const parse = (html) => { holder.innerHTML = html; };'
        - 'const html = `<li>${total}</li>`; list.innerHTML = html;'
        - '<span dangerouslySetInnerHTML={{ __html: logoSvg }} />'
        - 'const formula = katex.renderToString(source); const view = <p dangerouslySetInnerHTML={{ __html: formula }} />;'
      good:
        - '<article dangerouslySetInnerHTML={{ __html: DOMPurify.sanitize(comment.body) }} />'
        - 'const body = sanitizeHtml(raw); const view = <p dangerouslySetInnerHTML={{ __html: body }} />;'
        - '<script type="application/ld+json" dangerouslySetInnerHTML={{ __html: structuredData }} />'
        - '<script dangerouslySetInnerHTML={{ __html: JSON.stringify({ name: dish.name }).replace(/</g, "\\u003c") }} />'
        - 'toast.innerHTML = `<p class="${type}">${message}</p>`;'
        - 'cell.innerHTML = name.replaceAll("&", "&amp;").replaceAll("<", "&lt;");'
        - "// The body is sanitised when it is saved.\npreview.innerHTML = post.body;"
        - 'list.innerHTML = ""; list.insertAdjacentHTML(where, `<li>None</li>`);'
        - {path: src/Review.vue, code: '<template><!-- v-html="text" --><p v-html="sanitizedText" /></template>'}
        - {path: src/shop.ts, code: "el.innerHTML = '<b>' + 'a' + '</b>';\n"}

  - id: frontend.token-in-storage
    title: A credential is kept in unprotected storage
    why: Any script on the page can read web storage, and AsyncStorage and SharedPreferences are not encrypted.
    fix: Use an HttpOnly cookie on the web, and SecureStore or the keychain in a native app.
    keywords: [token, JWT, localStorage, login, remember me, AsyncStorage, refresh token, jeton, connexion, stockage local]
    match:
      - languages: [typescript, tsx, javascript]
        kinds: [source]
        trigger: '(?:local|session|Async)Storage(?:\.setItem\([^;]*|[.\[]\W?\w*)(?i:token|jwt|passw|secret|api_?key|jeton)'
        ast:
          any:
            - kind: call_expression
              all:
                - has: {field: function, regex: '\b(local|session|Async)Storage\.setItem$'}
                - has: {field: arguments, has: {nthChild: 1, matches: credential}}
                - not: {has: {field: arguments, has: {nthChild: 2, kind: string}}}
            - kind: call_expression
              all:
                - has: {field: function, regex: '\b(local|session|Async)Storage\.setItem$'}
                - has:
                    field: arguments
                    has:
                      nthChild: 2
                      any:
                        - {any: [{kind: identifier}, {kind: member_expression}], matches: credential}
                        - regex: '^JSON\.stringify\(\{([^{}]*,)?\s*(token|jwt|password|(access|refresh|auth)_?[tT]oken)\s*[,:}]'
            - kind: assignment_expression
              has: {field: left, regex: '^(window\.)?(local|session)Storage\b', matches: credential}
        utils:
          credential:
            regex: '(?i)(token|jwt|password|secret|api[_-]?key|jeton)(_?(storage)?_?key)?["''`\]]*$'
        unless: '(?i)(?:push|fcm|apns|device|csrf|xsrf|page|sync|captcha|design|cart|invite)[_-]?token'
        exclude_roles: [script, mock, scaffold]
        # Many teams accept a short-lived token in a browser. What lasts, or lies on a phone's disk, is another matter.
        level: note
        flag_when: {regex: '(?i)refresh|passw|secret|api_?key|AsyncStorage'}
      - languages: [dart]
        kinds: [source]
        trigger: ['\.setString\(', 'SharedPreferences']
        regex: '\.setString\(\s*["'']?[\w.]*(?i:(?:access|refresh|auth)_?token|\b_?token|jwt|password)(?:_?[kK]ey)?["'']?,'
        within: code-and-strings
        exclude_roles: [script, mock, scaffold]
    examples:
      bad:
        - {path: lib/session.dart, code: "void save(SharedPreferences prefs) {\n  prefs.setString('refresh_token', value);\n}\n"}
        - 'window.sessionStorage.setItem(SLOT, session.refreshToken);'
        - 'await AsyncStorage.setItem(Keys.AUTH_TOKEN_KEY, value);'
      note:
        - 'sessionStorage.setItem("jwt", reply.value);'
        - 'localStorage.setItem("access_token", reply.value);'
        - 'localStorage.jwt = reply.value;'
        - {path: src/shop.ts, code: "localStorage.setItem('auth', JSON.stringify({ accessToken, user }));\n"}
      good:
        - 'await SecureStore.setItemAsync("access_token", token);'
        - 'localStorage.setItem("token_expires_at", String(deadline));'
        - 'localStorage.setItem("hasToken", "yes"); localStorage.removeItem("token");'
        - 'await AsyncStorage.setItem("expoPushToken", token);'
        - 'await AsyncStorage.setItem(draftKey(token), draft); await AsyncStorage.setItem(`seen:${token}`, day);'

  - id: frontend.public-secret
    title: A server secret is in a public variable
    why: The bundler copies variables with this prefix into the code that every visitor downloads.
    fix: Drop the prefix, use the value only on the server, and rotate it if it was ever deployed.
    keywords: [environment variable, API key, NEXT_PUBLIC, VITE, EXPO_PUBLIC, client bundle, variable d'environnement, clé API]
    match:
      - kinds: [source, config]
        trigger: '(?:_PUBLIC|VITE|_APP|GATSBY)_\w*(?:SECRET|PASSWORD|KEY|ROLE|TOKEN|DATABASE_UR|MONGO)'
        subject: &public_variable '\b(?:\w+_PUBLIC|VITE|\w+_APP|GATSBY)_\w+'
        regex: "\\b(?:(?:NEXT|EXPO|NUXT)_PUBLIC|VITE|REACT_APP|VUE_APP|GATSBY)_(?:\\w*_)?(?:\
          SECRET(?:_ACCESS|_API)?(?:_KEY|_TOKEN)?|PASSWORD|SERVICE_ROLE(?:_KEY)?|\
          (?:PRIVATE|SERVICE|ADMIN|MASTER|SIGNING|ENCRYPTION)(?:_API)?_KEY|\
          (?:OPENAI|ANTHROPIC|CLAUDE|GEMINI|MISTRAL|GROQ|DEEPSEEK|OPENROUTER|ELEVENLABS|RESEND|SENDGRID|BREVO)(?:_API)?_KEY|\
          (?:GITHUB|BOT|ADMIN|TWILIO_AUTH)_TOKEN|MONGO(?:DB)?_UR[IL])\\b(?:[ \\t]*[=:].*)?"
        within: code-and-strings
        secret: true
        # No bundler reads a script.
        note_roles: [script]
        note_when:
          # The password of a trial account, which fills in the sign-in form.
          - {regex: '_(?:DEV|DEMO|TEST|E2E|LOCAL)_(?:\w+_)?PASSWORD\b'}
          # A message only names the variable. The line that reads it has the flag.
          - {regex: '^\s*(?:throw new \w+\(|console\.\w+\(|error: )?["''`](?:[^"''`$=]* [A-Z]+_\w+[^"''`$=]*|[A-Z]+_\w+ [^"''`$=]*)["''`][ +),;]*$'}
      - kinds: [source, config]
        trigger: '(?:_PUBLIC|VITE|_APP)_DATABASE_URL'
        regex: '\b(?:(?:NEXT|EXPO|NUXT)_PUBLIC|VITE|REACT_APP)_DATABASE_URL\b.*'
        within: code-and-strings
        subject: *public_variable
        unless_file: '(?i)firebase'
        secret: true
    examples:
      bad:
        - 'const admin = createClient(url, process.env.NEXT_PUBLIC_SUPABASE_SERVICE_ROLE_KEY);'
        - 'const client = new OpenAI({ apiKey: import.meta.env.VITE_OPENAI_API_KEY });'
        - {path: .env.example, code: "EXPO_PUBLIC_STRIPE_SECRET_KEY=\n"}
        - {path: .env.example, code: "NEXT_PUBLIC_DATABASE_URL=\n"}
        - {path: src/shop.ts, code: "const k = process.env.NEXT_PUBLIC_SECRET_TOKEN;\n"}
        - {path: src/shop.ts, code: "const k = process.env.NEXT_PUBLIC_SECRET_API_KEY;\n"}
      note:
        - 'throw new Error("VITE_OPENAI_API_KEY is not set");'
        - 'const prefilled = import.meta.env.VITE_DEMO_USER_PASSWORD;'
        - {path: .env.example, code: "NEXT_PUBLIC_DEV_PASSWORD=\n"}
      good:
        - 'const client = createClient(url, process.env.NEXT_PUBLIC_SUPABASE_ANON_KEY);'
        - 'const stripe = loadStripe(import.meta.env.VITE_STRIPE_PUBLISHABLE_KEY);'
        - 'const shortest = process.env.NEXT_PUBLIC_PASSWORD_MIN_LENGTH;'
        - {path: .env.example, code: "# Never NEXT_PUBLIC_JWT_SECRET\nJWT_SECRET=\nVITE_FIREBASE_DATABASE_URL=\n"}

  - id: frontend.open-redirect
    title: The page goes wherever the URL says
    why: A crafted link sends the user from your sign-in page to another site, or to a `javascript:` URL.
    fix: Resolve it with `new URL(target, origin)`, and follow it only if the origin is yours.
    keywords: [redirect, return URL, callback URL, after login, redirection, URL de retour, après connexion]
    match:
      languages: [typescript, tsx, javascript]
      kinds: [source]
      trigger:
        - '(?:\.get\(.|(?:[pP]arams|query)\??\.)(?:redirect|return|next|callback|continue|from\b)|(?i:redirect|return|next|callback)\w*(?:,[^{}]*)? \} = (?:await )?[\w.]*(?:[pP]arams|query)'
        - 'router\.(?:push|replace)\(|(?:^|[^.])redirect\(|location'
      check: outside_values.unchecked
      # `backend.open-redirect` has these.
      unless: '\Aredirect\(\s*(?:req\.|searchParams\??\.[^g])'
      # The routers of Vue and Expo stay inside the application.
      unless_file: '\.startsWith\(["'']/|\.origin\s*[!=]=|(?i:(?:safe|valid|allowed|internal|relative)\w*(?:url|path|redirect))|vue-router|expo-router|useRoute\(|\$route\b'
      exclude_roles: [script, mock, scaffold]
    words:
      outside_values:
        - '(?:[\w.?()]*(?:[pP]arams|\.query|[fF]ormData)(?:\([^()]*\))?|new URL\([^()]*\)\.searchParams|new URLSearchParams\([^()]*\))\??\.(?:get\(.)?(?:redirect|return|next|callback|continue)_?(?i:to|ur[il]|path)?(?:.\))?'
        - '(?:sp|qs|search|query|[\w.]*[pP]arams)\??\.get\(.(?:from|(?:redirect|return|next|callback)_?(?i:to|ur[il]|path)?).\)'
      outside_parameters: []
      address_sinks: ['^(?:router\.(?:push|replace)|redirect|(?:window\.)?location(?:\.(?:assign|replace|href))?)$']
      path_sinks: []
      tests: ['(?i:valid|safe|allow|check|assert|ensure|verify|starts_?with|includes|match|urlparse)', '\b(?:test|has|is)']
    examples:
      bad:
        - 'const back = searchParams.get("returnTo") ?? "/"; router.push(back);'
        - 'window.location.href = params.get("next");'
        - 'const search = useSearchParams(); router.replace(search.get("from") ?? "/");'
        - 'async function Page({ searchParams }) { const { callbackUrl } = await searchParams; redirect(callbackUrl ?? "/"); }'
        - 'async function signIn(formData) { const to = formData.get("redirectTo") as string; redirect(to || "/"); }'
        - 'const asked = params.get("next"); const to = asked ? decodeURIComponent(asked) : "/"; location.assign(to);'
      good:
        - 'const to = params.get("next"); router.push(PAGES.includes(to) ? to : "/");'
        - 'const back = localPath(searchParams.get("returnTo")); router.push(back);'
        - 'const to = params.get("next"); if (new URL(to, base).origin === base) router.push(to);'
        - 'const back = searchParams.get("returnTo"); router.push(`/login?returnTo=${back}`);'

  - id: frontend.message-origin
    title: Messages are accepted from any window
    why: Any page that opens or embeds this one can post to the listener.
    fix: Compare `event.origin` with the expected origin before reading `event.data`.
    keywords: [postMessage, iframe, embed, popup, widget, origin, intégration iframe, fenêtre, origine]
    match:
      languages: [typescript, tsx, javascript, vue, svelte]
      kinds: [source]
      trigger: 'window\.(?:addEventListener\(\s*.message|onmessage)'
      regex: '\bwindow\.(?:addEventListener\(\s*["'']message["'']|onmessage\s*=)'
      within: code-and-strings
      unless_file: '(?i:origin)\b|\.source\s*[!=]=|ReactNativeWebView|acquireVsCodeApi'
      exclude_roles: [script, mock, scaffold]
    examples:
      bad: ['window.addEventListener("message", (event) => applySettings(event.data));']
      good:
        - 'window.addEventListener("message", (event) => event.origin === HOST && applySettings(event.data));'
        - 'socket.addEventListener("message", (event) => show(event.data));'
