domain: ux

red_flags:
  - id: ux.click-without-keyboard
    title: A clickable element cannot be reached by keyboard
    why: It takes no focus and ignores Enter, so the action exists only for a mouse.
    fix: Use a `<button>` or a link. Failing that, add a `role`, `tabIndex={0}` and a key handler.
    keywords: [clickable, card, row click, keyboard, onClick, accessibility, cliquable, clavier, accessibilité]
    applies_when: [keyboard-support]
    match:
      - languages: [tsx, javascript]
        kinds: [source]
        trigger: '<(?:div|span|li|t[rdh]|p|img|svg|a|article|section|h[1-6])\s[^<]*onClick\s*='
        ast:
          any: [{kind: jsx_self_closing_element}, {kind: jsx_opening_element}]
          regex: '^<(div|span|li|t[rdh]|p|img|svg|a|article|section|h[1-6])\s'
          has:
            kind: jsx_attribute
            regex: '^onClick\s*='
            # These only stop a click, close on a click outside, or pass it on to a real control.
            not: {regex: '=>\s*\{?\s*(\w+\.(stopPropagation|preventDefault)\(\);?\s*)+\}?\s*\}$|currentTarget|\.focus\(\)'}
          not:
            any:
              - has: {kind: jsx_attribute, regex: '^(onKey|href|aria-(hidden|modal)|role=.(presentation|none|dialog|option))'}
              - has: {kind: jsx_expression, regex: '^\{\s*\.\.\.'}
              - has: {kind: jsx_attribute, regex: '^(className|style|data-testid)\s*=', all: [{regex: '(?i)overlay|backdrop|scrim|inset|\bfixed\b'}]}
              # A wrapper leaves the keyboard to the controls inside it. A hidden file input is none.
              - kind: jsx_opening_element
                precedes:
                  stopBy: end
                  regex: '<([bB]utton|input|Checkbox|Radio\w*|Switch|Link|a)\s|\son(Click|Select|\w*Change)=|^\{(children|trigger|actions?)\}$'
                  not: {regex: '^<input\s[^<]*(className="hidden"|display: .none)'}
              # It does not look clickable, and holds only a component that is no icon. That one is not read, and may be the control.
              - not: {regex: 'pointer'}
                inside: {kind: jsx_element, regex: '^<div\s[^<]*>\s*<[A-Z]\w*\s+[{a-z][^<]*/>\s*</div>$', not: {regex: '>\s*<(\w*(Icon|Image|Avatar)|[^<]*\s(className|size|color|src)=)'}}
              # A button in the same markup does the same thing.
              - all:
                  - has: {kind: jsx_attribute, regex: '^onClick', pattern: $CLICK}
                  - inside:
                      stopBy: end
                      kind: jsx_element
                      has: {stopBy: end, kind: jsx_attribute, pattern: $CLICK, inside: {regex: '^<[bB]utton\s'}}
        # The arrow keys move through its list.
        unless_file: &arrow_keys 'ArrowDown'
        exclude_roles: [script, mock, scaffold]
        note_when:
          # Someone has weighed it.
          - &weighed {regex: '(?:eslint-disable|biome-ignore|svelte-ignore).*a11y', lines: 2}
          # It only catches the clicks in rendered text, or it is in a menu that only a mouse opens.
          - &no_control {regex: '(?i)v-html|dangerouslySetInnerHTML|class(?:Name)?="[^"]*context-?menu'}
      # A card whose buttons keep their clicks to themselves. One of them often does what the card does.
      - languages: [tsx, javascript]
        kinds: [source]
        trigger: ['<(?:div|li|tr|article)\s[^<]*onClick\s*=', 'stopPropagation']
        ast:
          kind: jsx_opening_element
          regex: '^<(div|li|tr|article)\s'
          has: {kind: jsx_attribute, regex: '^onClick\s*=', not: {regex: 'stopPropagation|currentTarget'}}
          not: {regex: '(?i)onKey|role=|overlay|backdrop|scrim|inset|\bfixed\b|\{\s*\.\.\.'}
          precedes: {stopBy: end, regex: 'onClick=\{\(?\w+\)? => \{\s*\w+\.stopPropagation'}
        exclude_roles: [script, mock, scaffold]
        level: note
      - languages: [vue, svelte, html]
        kinds: [source]
        exclude: ['{docs,design*,mockups,wireframes,prototypes}/', '*{mockup,wireframe}*.html']
        trigger: '<(?:div|span|li|t[rdh]|p|img|a)\s[^<]*(?:@|on:?)click'
        regex: '<(?:div|span|li|t[rdh]|p|img|a)\s(?:"[^"]*"|[^<>"])*?(?:@|on:?)click(?:\.prevent|\.stop)?=(?:"[^"]*"|\{[^}]*\}|[^<>"{])*>'
        within: code-and-strings
        unless: '(?i)(?:[@:]|on)key(?:down|up|press)|href=|aria-(?:hidden|modal)|role="(?:presentation|none|dialog|option)|overlay|backdrop|inset|click=["{](?:\(?\w+\)? => \{?\s*)?\$?\w+\.stopPropagation\(\);?\s*["}]'
        unless_file: *arrow_keys
        # The click of a button inside the item bubbles up to it.
        unless_near: {regex: '<li\s[^<>]*click(?:[^<]|<[^/]|</[^l])*?<button\b', lines: 15}
        exclude_roles: [script, mock, scaffold]
        note_when:
          - *weighed
          - *no_control
          # A control inside takes the focus.
          - {regex: 'click[.\w]*=(?:"[^"]*"|[^<>"])*>(?:\s*<(?:span|p|i|h[1-6])\b[^<]*</\w+>|\s*<td\b[^<]*)*\s*<(?:button|input\s+type="(?:checkbox|radio)|v-btn|router-link|NuxtLink)\b', lines: 3}
    words:
      # For `keyboard-support`. These are no regexes: a screen has an entry if it holds all its words.
      click_handlers: [onClick, click]
      key_handlers: [onKeyDown, onKeyUp, keydown, keyup, tabIndex]
    examples:
      bad:
        - '<div onClick={remove}><Trash size={16} /></div>'
        - '<div className="cursor-pointer" onClick={open}><Dish dish={dish} /></div>'
        - '<div className="card" onClick={() => open(room)}>{room.name}</div>'
        - '<th onClick={sortByPrice}>Price</th>'
        - '<div onClick={browse}>Choose a file<input type="file" className="hidden" /></div>'
        - '<a onClick={signOut}>Sign out</a>'
        - {path: src/Room.vue, code: '<template><li v-if="beds > 0" @click="open(room)">Open</li></template>'}
        - {path: public/shop.html, code: "<div onclick=\"f()\">Open</div>\n"}
      note:
        - '<li onClick={open}>{name}<button onClick={(e) => { e.stopPropagation(); remove(); }}>Remove</button></li>'
        - {path: src/Row.vue, code: "<template>\n<tr\n@click=\"pick\"\n>\n<td>\n<input type=\"checkbox\" />\n</td></tr>\n</template>\n"}
        - {path: src/Page.vue, code: '<template><div v-html="safeText" @click="followLink"></div></template>'}
        - "// biome-ignore lint/a11y/useKeyWithClickEvents: the menu has it too\n<div onClick={open} />"
        - {path: src/Tip.vue, code: "<template>\n<div @click=\"hide\">\n<p>Tip</p>\n<button @click=\"hide\">Close</button>\n</div>\n</template>\n"}
      good:
        - '<div onClick={closeDrawer}><Aisles shop={shop} /></div>'
        - '<span onClick={keepOpen}>{actions}</span>'
        - '<p onClick={(e) => { e.preventDefault(); e.stopPropagation(); }}>Paid</p>'
        - '<div role="button" tabIndex={0} onClick={open} onKeyDown={openOnEnter}>Open</div>'
        - '<div className="fixed inset-0" onClick={close}><p onClick={(e) => e.stopPropagation()}>Hello</p></div>'
        - '<tr onClick={open}><td><Link href={url}>Open</Link></td></tr>'
        - '<Card onClick={open} />'
        - '<><span onClick={open}>{trigger}</span><div onClick={(e) => e.preventDefault()}><Download /></div></>'
        - {path: templates/list.html, code: '<li onclick="run()"><div>Sales</div><button>Run</button></li>'}
        - '<div onClick={markActive}><Column onSelect={pick} /></div>'
        - "const move = (e) => e.key === 'ArrowDown' && next();\n<li onClick={pick}>{name}</li>"
        - '<div><p onClick={() => open(room)}>{room.name}</p><Button size="sm" onClick={() => open(room)}>Open</Button></div>'
        - {path: src/Room.vue, code: '<template><div @click.self="close"><p @click.stop>Hello</p></div></template>'}
        - {path: templates/row.html, code: '<div onclick="event.stopPropagation()">Paid</div>'}
        - {path: src/Menu.svelte, code: '<div onclick={(event) => event.stopPropagation()}>Paid</div>'}
        - '<div onClick={pick}><RadioGroupItem value={size} />{size}</div>'

  - id: ux.dead-link
    title: A link goes nowhere
    why: It is announced as a link, but only jumps to the top of the page or runs a script.
    fix: Give it its real address, or use a `<button>` for an action.
    keywords: [link, footer, anchor, lien, pied de page]
    match:
      languages: [tsx, javascript, vue, svelte]
      kinds: [source]
      trigger: 'href=["''](?:#["'']|javascript:)'
      regex: '\shref=["''](?:#["'']|javascript:)'
      within: code-and-strings
      # A handler gives it something to do, and a script finds it by a data attribute.
      unless_near:
        regex: 'href="(?:#|javascript:[^"]*)"(?:"[^"]*"|[^<>"])*(?:(?i:click)[.\w]*=|\sdata-(?:page|id|action|(?:bs-)?toggle))|(?i:click)[.\w]*=(?:"[^"]*"|=>|[^<>"])*\shref="(?:#"|javascript:)'
        lines: 10
      # Most are placeholders that the team knows of. Nobody can do without the legal texts or a way into their account.
      level: note
      flag_when: {regex: '(?i)privacy|terms|forgot|sign (?:in|up)|get started|confidentialité|mentions légales|oublié', lines: 2}
      exclude_roles: [script, mock, scaffold]
    examples:
      bad: ['<a href="#">Terms</a>']
      note: ['<a href="javascript:void(0)">More</a>']
      good:
        - '<a href="#content">Skip to content</a>'
        - '<PageLink onClick={() => turn(2)} href="#">2</PageLink>'
        - '<a href="#" data-page="2">2</a>'
        - {path: src/Room.vue, code: '<template><a href="#" @click.prevent="showRules">House rules</a></template>'}

  - id: ux.focus-hidden
    title: The focus outline is removed with nothing in its place
    why: Keyboard users can no longer see where they are.
    fix: Keep the outline, or draw a ring on `:focus-visible`.
    keywords: [focus, outline, focus ring, focus visible, keyboard navigation, contour, indicateur de focus, navigation clavier]
    applies_when: [focus-by-outline]
    match:
      - languages: [tsx, javascript, vue, svelte]
        kinds: [source]
        trigger: 'outline-(?:none|hidden)'
        regex: '<(?:button|a|Link|select|summary)\s(?:=>|[^<>])*\bclass(?:Name)?="[^"]*\boutline-(?:none|hidden)[^"]*"'
        unless: 'focus(?:-visible|-within)?:(?:[^o]|opacity|outline-[^nh])|focus-ring'
        unless_near: {regex: 'focus-within:', lines: 6}
        exclude_roles: [script, mock, scaffold]
      - languages: [css, vue, svelte]
        kinds: [source]
        exclude: [docs/]
        trigger: 'outline:\s*(?:none|0)'
        regex: '^[ \t]*(?:\*|a|button|\.btn|\.button|[^{}\n]*:focus(?:-visible)?)\s*\{[^{}]*\boutline:\s*(?:none|0)\b[^{}]*\}'
        unless: ':focus[^{]*\{[^}]*(?:opacity|color|transform)|box-shadow|border(?:-\w+)*:\s*[^n0\s]|background|text-decoration|ring|:not\(|tabindex|\b(?:h[1-6]|main|dialog):focus|^\s*(?:/?\*\s+\w|//)'
        unless_file: ':focus-(?:within|visible)[^{}]*\{[^{}]*(?:box-shadow|border|outline:\s*[^n0\s])'
        exclude_roles: [script, mock, scaffold]
        # Any other class may be that of a text field or an editor, where the caret shows the focus.
        level: note
        flag_when: {regex: '\A[^{]*(?:\*|\b(?:a|button|btn|link)\b)|\A\s*:focus'}
      - languages: [tsx, javascript]
        kinds: [source]
        trigger: 'outline: ["'']none'
        regex: '<(?:button|a)\s(?:=>|[^<>])*\bstyle=\{\{[^{}]*\boutline: ["'']none(?:=>|[^<>])*>'
        within: code-and-strings
        unless: 'onFocus|className='
        exclude_roles: [script, mock, scaffold]
    examples:
      bad:
        - '<button className="rounded px-2 focus:outline-none" onClick={save}>Save</button>'
        - {path: src/base.css, code: "button:focus {\n  outline: none;\n}\n"}
        - {path: src/shop.css, code: ".btn { outline: none; }\n"}
        - {path: src/Shop.tsx, code: "const A = () => <button style={{ outline: 'none' }}>A</button>;\n"}
      note:
        - {path: src/notes.css, code: ".notepad:focus { outline: none }\n"}
      good:
        - '<button className="outline-none focus-visible:ring-2">Save</button>'
        - '<main tabIndex={-1} className="outline-none" />'
        - {path: src/base.css, code: "input:focus {\n  outline: none;\n  box-shadow: 0 0 0 2px navy;\n}\n"}
        - {path: src/base.css, code: "a:focus { outline: none; color: navy }\n"}
        - {path: src/base.css, code: "h1:focus { outline: none }\n"}
        - {path: src/base.css, code: "a:focus { outline: 0 }\na:focus-visible { outline: 2px solid }\n"}

  - id: ux.positive-tabindex
    title: A positive tabindex reorders the page
    why: The element jumps ahead of everything else, so Tab no longer follows what people see.
    fix: Use 0 or -1, and put the elements in the right order in the markup.
    keywords: [tab order, tabindex, focus order, ordre de tabulation]
    match:
      languages: [tsx, javascript, vue, svelte, html]
      kinds: [source]
      trigger: 'tab[iI]ndex=["''{][1-9]'
      regex: '[\s:]tab[iI]ndex=["''{][1-9]\d*["''}]'
      within: code-and-strings
      # A numbered sequence is one decision, which its first element stands for.
      note_when: {regex: &first 'tab[iI]ndex=["''{]1["''}]', whole_file: true}
      flag_when: {regex: *first}
      exclude_roles: [script, mock, scaffold]
    examples:
      bad: ['<input id="town" tabIndex={2} />']
      note:
        - {was: "<input tabIndex={1} />;\n", code: "<input tabIndex={1} />;\n<select tabIndex={2} />;\n"}
      good: ['<div tabIndex={0}><h2 tabIndex={-1}>Results</h2></div>']

  - id: ux.zoom-disabled
    title: Zoom or text scaling is switched off
    why: People with low vision cannot enlarge the page to read it.
    fix: Remove the limit. To stop iOS from zooming into a field, give the field a 16-pixel font.
    keywords: [zoom, viewport, pinch, font scaling, text size, agrandir, taille du texte]
    match:
      - languages: [html, tsx, javascript, typescript, vue, svelte]
        kinds: [source]
        exclude: [docs/]
        trigger: 'user-scalable|userScalable|maximum-scale|maximumScale'
        regex: '(?:(?:user-scalable\s*=\s*(?:no|0)|userScalable:\s*(?:false|.no)|maximum(?:-scale\s*=|Scale:)\s*1(?:\.\d+)?\b),?\s*)+'
        within: code-and-strings
        when_file: '(?i)viewport'
        # Flutter's engine replaces the tag with its own.
        unless_file: 'flutter(?:_bootstrap)?\.js|FLUTTER_BASE_HREF'
        exclude_roles: [script, mock, scaffold]
      - languages: [tsx, javascript, typescript]
        kinds: [source]
        trigger: 'allowFontScaling'
        regex: '\ballowFontScaling\s*=\s*\{?false'
        within: code
        exclude_roles: [script, mock, scaffold]
        # Badges and tab bars often have no room to grow.
        level: note
    examples:
      bad:
        - {path: index.html, code: '<meta name="viewport" content="width=device-width, user-scalable=no">'}
        - 'export const viewport = { width: "device-width", maximumScale: 1 };'
      note:
        - '<Badge allowFontScaling={false} />'
        - '<Text allowFontScaling={false}>{price}</Text>'
      good:
        - {path: index.html, code: '<meta name="viewport" content="initial-scale=1, maximum-scale=10">'}
        - 'const cropper = { maximumScale: 1.5 };'
