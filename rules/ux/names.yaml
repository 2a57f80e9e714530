domain: ux

red_flags:
  - id: ux.missing-alt
    title: An image or frame has no text alternative
    why: A screen reader says the file's name, or nothing.
    fix: Describe an image in `alt`, or write `alt=""` if it is decoration. Give a frame a `title`.
    keywords: [image, photo, avatar, logo, thumbnail, alt text, iframe, vignette, texte alternatif]
    match:
      - languages: [tsx, javascript]
        kinds: [source]
        trigger: '<(?:img|area|iframe)\s'
        ast:
          any: [{kind: jsx_self_closing_element}, {kind: jsx_opening_element}]
          regex: '^<(img|area|iframe)\s'
          not:
            any:
              - has: {kind: jsx_attribute, regex: '^(alt\b|aria-(label|hidden)|role=.(presentation|none))'}
              - has: {kind: jsx_expression, regex: '^\{\s*\.\.\.'}
              - {regex: '^<iframe', has: {kind: jsx_attribute, regex: '^title='}}
        # This markup is drawn into a picture, which no screen reader enters.
        unless_file: '\bImageResponse\b'
        exclude_roles: [script, mock, scaffold]
        # An icon mostly stands beside its name.
        note_when: &icon {regex: '(?i)<img\s[^<]*(?:src=\{|:src=")[^<>"}]*icon'}
      - languages: [vue, svelte, html]
        kinds: [source]
        exclude: &mock_ups ['{docs,design*,mockups,wireframes,prototypes}/', '*{mockup,wireframe}*.html']
        trigger: '<img\s'
        regex: '<img\s(?:"[^"]*"|\{[^}]*\}|[^<>"{])*>'
        within: code-and-strings
        unless: '[\s:{\[.]alt[\s=>/}\]]|aria-(?:label|hidden)|role=.(?:presentation|none)|v-bind=|\{\.\.\.'
        exclude_roles: [script, mock, scaffold]
        note_when: *icon
      # React Native's Image has no `alt`, so only that of Next.js counts.
      - languages: [tsx, javascript]
        kinds: [source]
        trigger: ['next/image', '<Image\s']
        regex: '<Image\s(?:=>|[^<>])*/>'
        within: code
        unless: '\salt\b|aria-hidden|\{\s*\.\.\.'
        exclude_roles: [script, mock, scaffold]
    examples:
      bad:
        - '<img src={dish.photo} onError={() => hide(dish)} />'
        - '<iframe src={tour.url}></iframe>'
        - {path: src/Dish.vue, code: "<template>\n  <img\n    :src=\"dish.photo\"\n  />\n</template>\n"}
        - {path: src/Shop.tsx, code: "import Image from 'next/image';\nconst A = () => <Image src=\"a.png\" width={1} height={1} />;\n"}
        - {path: src/Shop.vue, code: "<template><img src=\"alt.png\"></template>\n"}
        - '<a href="/"><img src="/icons/home.png" /></a>'
      note:
        - '<li><img src={dish.icon} />{dish.name}</li>'
      good:
        - {path: app/card.tsx, code: 'const card = () => new ImageResponse(<img src={dish.photo} />);'}
        - '<><img src={dish.photo} alt={dish.name} /><img src={wave} alt="" /><img {...props} /></>'
        - '<iframe src={tour.url} title="Virtual tour" />'
        - {path: src/Help.tsx, code: 'const sample = "<img src=x>";'}
        - {path: src/Dish.vue, code: '<template><img v-if="count > 0" :src="photo" :alt="name" /></template>'}
        - {path: src/dish.page.html, code: '<img src="a.png" [alt]="name" /><img src="b.png" [attr.alt]="name" />'}

  - id: ux.unlabelled-field
    title: A form field has no label tied to it
    why: A screen reader cannot name it. A placeholder or nearby text is not a label.
    fix: Give it an `id` that a label points to, wrap it in its label, or add `aria-label`.
    keywords: [form, input, field, label, select, checkbox, placeholder, formulaire, champ, libellé, étiquette]
    applies_when: [labelled-fields]
    match:
      - languages: [tsx, javascript]
        kinds: [source]
        trigger: '<(?:input|select|textarea)\s'
        ast:
          any: [{kind: jsx_self_closing_element}, {kind: jsx_opening_element}]
          regex: '^<(input|select|textarea)\s'
          not:
            any:
              - has: {kind: jsx_attribute, regex: '^(id=|title=|hidden|aria-(label|hidden)|type=.(hidden|submit|button|reset|image))'}
              - has: {kind: jsx_attribute, regex: '^className=.*["''` ]hidden["''`]|^style=[^}]*display\s*: .none'}
              # Spread props may hold an id, but not those of a form library's `register`.
              - has: {kind: jsx_expression, regex: '^\{\s*\.\.\.', not: {regex: '\bregister\('}}
              - inside:
                  kind: jsx_element
                  stopBy: end
                  has: {field: open_tag, regex: '^<(label|\w*(Label|Field|FormControl|Form\.Item))\b|\slabel\s*='}
        exclude_roles: [script, mock, scaffold]
        note_when: &named_well_enough
          # Browsers name a field by its placeholder. That serves for a search box, or for a value that is edited in place.
          - {regex: '(?is)\A\s*<input\s.*(?:search|filter|recherch|\bedit|autofocus).*placeholder=|\A\s*<input\s.*placeholder=.*(?:search|filter|recherch|autofocus)'}
          # Nobody types in it, or another control opens it.
          - {regex: '\s(?:read[oO]nly|disabled)(?:\s|/?>)|\sref=[^<]*type="file"|type="file"[^<]*\sref='}
      - languages: [vue, svelte, html]
        kinds: [source]
        exclude: *mock_ups
        trigger: '<(?:input|select|textarea)\s'
        # A label is matched whole and then excused, and with it the field that it wraps.
        regex: '<label\b(?:[^<]|<[^l])*?</label\s*>|<(?:input|select|textarea)\s(?:"[^"]*"|\{[^}]*\}|[^<>"{])*>'
        within: code-and-strings
        unless: '<label\b|[\s:\[.](?:id|title)\]?=|aria-(?:label|hidden)|\bhidden\b|type="(?:submit|button|reset)|v-bind=|\{\.\.\.|\{id\}|\smatInput\b'
        unless_near: {regex: '[\s:\[]label\]?=', lines: 2}
        exclude_roles: [script, mock, scaffold]
        note_when: *named_well_enough
      # A component may label itself, so it counts only where a loose label stands before it.
      - languages: [tsx, javascript, vue, svelte]
        kinds: [source]
        trigger: '<[lL]abel(?: class(?:Name)?="[^"]*")?>[^<]*(?:<span[^<]*</span>\s*)?</[lL]abel>\s*<[DIST]'
        regex: '<[lL]abel(?: class(?:Name)?="[^"]*")?>[^<]*(?:<span[^<]*</span>\s*)?</[lL]abel>\s*<(?:Input(?:Text|Number)?|Text[aA]rea|Select|Dropdown|DatePicker)\s'
        within: code-and-strings
        unless_near: {regex: 'aria-label|accessibilityLabel', lines: 8}
        # These tie the label and the field that they wrap.
        unless_file: 'react-aria|@headlessui|<Field\b|</(?:Text|Number|Search)Field>'
        exclude_roles: [script, mock, scaffold]
        # Nobody types in it.
        note_when: {regex: '</[lL]abel>\s*<Input\s(?:[^<]*\s)?(?:readOnly|disabled)(?:\s|/?>)', lines: 3}
      # An id names nothing in a file that has no label at all.
      - languages: [tsx, javascript, vue, svelte, html]
        kinds: [source]
        exclude: *mock_ups
        trigger: '<(?:input|textarea)\s[^<]*\bid="'
        regex: '<(?:input|textarea)\s(?:=>|[^<>])*(?:\bid="(?:=>|[^<>])*\splaceholder=|\bplaceholder=(?:=>|[^<>])*\sid=")'
        within: code-and-strings
        unless_file: '(?i)label|htmlFor|\stitle=|Field\b'
        exclude_roles: [script, mock, scaffold]
    words:
      # For `labelled-fields`. These are no regexes: a screen has an entry if it holds all its words.
      fields: [input, select, textarea]
      field_labels: [htmlFor, label for, aria label]
    examples:
      bad:
        - '<div><label>Town</label><input value={town} onChange={edit} /></div>'
        - '<div><Label className="mb-1">Town</Label><Input value={town} /></div>'
        - '<textarea placeholder="Your message" {...register("message")} />'
        - {path: src/Town.vue, code: "<template>\n  <label>Town</label>\n  <input v-model=\"town\" />\n</template>\n"}
        - {path: src/Shop.tsx, code: "const A = () => <input id=\"email\" placeholder=\"Email\" />;\n"}
        - {path: public/shop.html, code: "<form><input type=\"text\" name=\"q\" placeholder=\"Search\"></form>\n"}
      note:
        - '<input value={text} onChange={edit} placeholder="Search the menu" />'
        - '<div><Label>Member since</Label><Input value={joined} disabled /></div>'
      good:
        - '<TextField value={town}><Label>Town</Label><Input /></TextField>'
        - '<div><label htmlFor="town">Town</label><input id="town" /></div>'
        - '<label>Town <span><input value={town} /></span></label>'
        - '<div><Label htmlFor="town">Town</Label><Input id="town" /><Input label="Street" /></div>'
        - '<Row label="Town"><select value={town}></select></Row>'
        - '<><input type="hidden" name="step" /><input type="file" className="hidden" /><input {...props} /></>'
        - {path: src/Town.vue, code: "<template>\n  <label>\n    Town\n    <input v-model=\"town\" />\n  </label>\n</template>\n"}
        - {path: src/town.page.html, code: '<label [for]="key">Town</label><input [id]="key" />'}

  - id: ux.unnamed-button
    title: A control shows only an icon and has no name
    why: A screen reader says "button" and nothing more, and voice control cannot call it.
    fix: Add an `aria-label` (`accessibilityLabel` in React Native) that says what it does.
    keywords: [icon button, close button, toolbar, aria-label, accessible name, bouton icône, barre d'outils, nom accessible]
    applies_when: [named-controls]
    match:
      - languages: [tsx, javascript]
        kinds: [source]
        trigger: '(?:>\s*<[A-Zi][^<]*/>|</svg>|</i>|>\s*(?:×|✕|✖|&times;))\s*</(?:[bB]utton|IconButton|Pressable|Touchable)'
        ast:
          kind: jsx_opening_element
          regex: '^<([bB]utton|IconButton|Pressable|TouchableOpacity)[\s>]'
          not:
            any:
              - regex: '\s(aria-(label|hidden)|accessibilityLabel|title|label|asChild|slot)\b|\{\s*\.\.\.'
              - inside: {kind: jsx_element, inside: {kind: jsx_element, regex: '^<Tooltip\s[^>]*title='}}
          inside:
            kind: jsx_element
            has: {matches: icon}
            not:
              has:
                any:
                  - {kind: jsx_text, regex: '\S'}
                  - {kind: jsx_expression}
                  - {kind: jsx_element}
                  - {kind: jsx_self_closing_element}
                not: {matches: icon}
        utils:
          icon:
            any:
              - {regex: '^\s*([×✕✖]|&times;)\s*$'}
              - {kind: jsx_element, regex: '^<(svg|i)[\s>]'}
              - kind: jsx_self_closing_element
                regex: '^<(i\s|\w*Icon|Ionicons|Feather|FontAwesome|(Trash2?|X|Pencil|Plus|Menu|Search|Chevron\w+|(Fa|Md|Fi)[A-Z]\w+) ?/>|\w+ (size=\{\d|className="(h|w|size)-[3-6]\b))'
            not: {regex: 'aria-label|accessibilityLabel|<title|\salt='}
        exclude_roles: [script, mock, scaffold]
        # A tooltip describes it.
        note_when: {regex: '<\w*Tooltip\w*[\s>]', lines: 2}
      - languages: [vue, svelte, html]
        kinds: [source]
        exclude: *mock_ups
        trigger: '(?:</svg>|</i>|/>)\s*</button'
        regex: '<button\s(?:"[^"]*"|[^<>"])*>\s*(?:<svg\s[^<>]*>(?:\s*<[^<>]*/>)*\s*</svg>|<i\s[^<>]*>\s*(?:</i>)?|<\w*Icon\b[^<>]*/>)\s*</button'
        within: code-and-strings
        unless: 'aria-label|title\]?=|v-bind='
        exclude_roles: [script, mock, scaffold]
    words:
      # For `named-controls`. These are no regexes: a screen has an entry if it holds all its words.
      controls: [button, Pressable, TouchableOpacity]
      control_names: [aria label, accessibilityLabel]
    examples:
      bad:
        - '<button onClick={close}><XIcon /></button>'
        - '<Button size="icon" onClick={remove}><Trash className="h-4 w-4" /></Button>'
        - '<button onClick={close}>×</button>'
        - '<button onClick={close}>&times;</button>'
        - '<Pressable onPress={share}><Ionicons name="share" /></Pressable>'
        - {path: src/Bar.vue, code: '<template><button @click="close"><i class="pi pi-times"></i></button></template>'}
        - {path: src/Shop.tsx, code: "const A = () => <button onClick={f}><Trash2 /></button>;\n"}
        - {path: src/Shop.tsx, code: "const A = () => <button onClick={f}><svg><path d=\"M0\" /></svg></button>;\n"}
        - {path: public/shop.html, code: "<button class=\"x\"><i class=\"fa fa-trash\"></i></button>\n"}
      note:
        - {path: src/Bar.tsx, code: '<Tooltip text="Close"><button onClick={close}><XIcon /></button></Tooltip>'}
      good:
        - {path: src/Month.tsx, code: 'const Next = () => <Button slot="next"><ArrowIcon /></Button>;'}
        - '<button aria-label="Close" onClick={close}><XIcon /></button>'
        - '<button onClick={close}><svg width="8"></svg><span className="sr-only">Close</span></button>'
        - '<button onClick={add}><svg width="8"></svg> Add {noun}</button>'
        - '<button onClick={save}><FormattedMessage id="save" /></button>'
        - {path: src/Bar.vue, code: '<template><button @click="close">Close <XIcon /></button></template>'}

  - id: ux.page-language
    title: The page does not say its language
    why: A screen reader then pronounces it with the wrong voice.
    fix: Set `lang` on `<html>`, from the active locale.
    keywords: [root layout, lang attribute, page language, langue de la page]
    match:
      languages: [tsx, javascript, html]
      kinds: [source]
      files: [index.html, app.html, '{layout,root,_document}.{tsx,jsx,js}']
      exclude: *mock_ups
      trigger: '<[hH]tml\b'
      regex: '<[hH]tml\b[^<>]*>'
      within: code
      unless: '\blang\b|\{\.\.\.'
      # Flutter's engine sets it, on a page that Flutter wrote.
      unless_file: 'flutter(?:_bootstrap)?\.js|FLUTTER_BASE_HREF'
      exclude_roles: [script, mock, scaffold]
    examples:
      bad: [{path: app/layout.tsx, code: 'const Root = () => <html className="dark"><body /></html>;'}]
      good:
        - {path: app/layout.tsx, code: 'const Root = () => <html lang={locale}><body /></html>;'}
        - {path: web/index.html, code: '<html><body><script src="flutter_bootstrap.js"></script></body></html>'}
