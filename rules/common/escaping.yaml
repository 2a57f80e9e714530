domain: common

red_flags:
  - id: common.unescaped-csv
    title: Free text goes into a CSV file unescaped
    why: A comma, a quote or a line break in it shifts the columns, and a spreadsheet runs a cell that starts with `=`.
    fix: Write the file with a CSV library, or quote each cell and double its quotes. Put `'` before a leading `=`, `+`, `-` or `@`.
    keywords: [csv, export, spreadsheet, formula injection, tableur, exporter]
    match:
      languages: [typescript, tsx, javascript]
      kinds: [source]
      trigger: ['text/csv|\.csv["''`]', '\.join\(["''][,;]["'']\)']
      ast:
        pattern: $CELLS.join($SEPARATOR)
        regex: '\(["''][,;]["'']\)$'
        # It makes one row of many.
        inside:
          stopBy: end
          any:
            - {kind: call_expression, has: {field: function, regex: '\.(map|forEach)$'}}
            - kind: for_in_statement
        not:
          any:
            - regex: '^[\w.]*(?i:ids|tags|headers?|columns)\.join'
            # It makes one cell of a record.
            - inside: {kind: pair}
      unless_file: '["'']""["'']|(?i:escape|saniti[sz]e|quote)\w*(?i:csv|cell|field|value)|(?i:csv)(?:Escape|Cell|Field|Safe)|papaparse|csv-stringify|fast-csv'
      # A function of the project's that each cell goes through may escape it.
      unless: 'JSON\.stringify|(?i:esc)\w*[()]|\.map\([a-z]\w*\)'
      exclude_roles: [script, mock, scaffold]
      # Numbers, dates and ids need no escaping.
      level: note
      # In quotes, only a quote in the text breaks the row.
      note_when: {regex: '`"\$\{\w+\}"`'}
      flag_when:
        regex: '(?i)\.\w*(?:name|title|description|notes?|comment|reason|message|address|label|nom)\b(?: (?:\|\||\?\?) [^,\n]+)?[,\]}]'
        lines: 12
        within: code
    examples:
      bad:
        - 'const rows = guests.map((guest) => [guest.id, guest.name].join(",")); save(rows, "guests.csv");'
      note:
        - 'const rows = guests.map((g) => [g.id, g.notes].map((cell) => `"${cell}"`).join(";")); save(rows, "text/csv");'
        - 'const rows = days.map((day) => [day.date, day.total].join(",")); save(rows, "sales.csv");'
      good:
        - 'const rows = guests.map((guest) => [guest.id, guest.name].map(escapeCell).join(",")); save(rows, "guests.csv");'
        - 'const rows = guests.map((guest) => [guest.id, guest.name].map(cell).join(",")); save(rows, "guests.csv");'
        - 'save(toCsv(guests.map((guest) => ({ name: guest.name, diets: guest.diets.join(";") }))), "guests.csv");'
        - 'save(["id", "name"].join(","), "template.csv");'

  - id: common.unescaped-mail
    title: What a user wrote goes into an HTML mail unescaped
    why: A name or a message can then bring its own links and markup into a mail that comes from you.
    fix: Escape each value, or use a template engine that does.
    keywords: [email template, HTML email, invitation, contact form, modèle de courriel, formulaire de contact]
    match:
      - languages: [typescript, javascript]
        kinds: [source]
        trigger: ['</(?:p|h[1-3]|td|strong|b|div|li)>', &sends_mail '(?i)\bsubject\b|sendMail|send_?email|resend|sendgrid']
        ast:
          kind: template_string
          regex: &markup '</(p|h[1-3]|td|strong|b|div|li)>'
          has:
            kind: template_substitution
            regex: &typed '^\$?\{[\w.?]*(?i:name|title|message|comment|description|reason|notes?)( (\|\||\?\?|or) [^{}]+)?\}$'
            not: {regex: &own '(?i)\{(safe|clean|encoded)|\b(app|site|brand|product|plan|role|platform)_?name|^\$?\{(?-i:[A-Z_]+|title)\}|\b(t|i18n|copy|texts?|config|settings|env|brand\w*|theme)\.'}
          not: {inside: {any: [{kind: call_expression}, {kind: template_substitution}]}}
        unless_file: &escapes '(?i)escape|saniti[sz]|&lt;|purif|\b(?:esc|xss|he\.encode)\('
        exclude_roles: [script, mock, scaffold]
        # A name is mostly the reader's own. These come from somebody else.
        level: note
        flag_when: &from_others
          - {regex: '(?i)\{[\w.?]*(?:message|comment|description|reason|notes?|\.title|(?:invit|send|author|customer)[\w.]*name)\b'}
          - {regex: '(?is)(?:invit|\bjoin).*\{[\w.?]*name\b|\{[\w.?]*name\b.*invit'}
        # The message is wording that a function of the project's picks.
        note_when: {regex: '\bconst \{[^{}]*\bmessage\b[^{}]*\} = \w*(?:Content|Copy|Texts?|Template|Strings)\(', lines: 6, within: code}
      - languages: [python]
        kinds: [source]
        trigger: ['</(?:p|h[1-3]|td|strong|b|div|li)>', *sends_mail]
        ast:
          kind: string
          regex: *markup
          has: {kind: interpolation, regex: *typed, not: {regex: *own}}
        unless_file: *escapes
        exclude_roles: [script, mock, scaffold]
        level: note
        flag_when: *from_others
    examples:
      bad:
        - 'await mailer.send({ subject: "Join us", html: `<p>${inviter.name} invites you</p>` });'
        - {path: app/mail.py, code: "send(subject='New message', html=f'<p>{form.message}</p>')\n"}
        - 'await mailer.send({ subject: "Hello", html: `<p>Come and join ${team.name}</p>` });'
      note:
        - 'await mailer.send({ subject: "Welcome", html: `<p>Hello ${guest.name}</p>` });'
        - 'await mailer.send({ subject: "Receipt", html: `<p>Thank you, ${companyName}</p>` });'
        - 'const { message } = pickCopy(kind); await mailer.send({ subject: "Hello", html: `<p>${message}</p>` });'
      good:
        - 'await mailer.send({ subject: "Hello", html: `<p>${theme.footerMessage}</p>` });'
        - 'await mailer.send({ subject: "Welcome", html: `<p>Hello ${escapeHtml(guest.name)}</p>` });'
        - 'const message = he.encode(form.message); await mailer.send({ subject: "Hello", html: `<p>${message}</p>` });'
        - 'await mailer.send({ subject: "Hello", html: `<p>${safeMessage}</p>` });'
        - 'await mailer.send({ subject: "Your code", html: `<p>${code} opens ${APP_NAME}</p>` });'
        - 'await mailer.send({ subject: "Welcome", body: html`<p>Hello ${guest.name}</p>` });'

  - id: common.unescaped-search
    title: Search text is read as a pattern or a filter
    why: A bracket in it makes the search throw, and a crafted text stalls the server or changes what the filter selects.
    fix: Escape the text first, or use a plain comparison such as `includes` or `.ilike(column, value)`.
    keywords: [search, highlight, regex, filter, recherche, surlignage, filtre]
    match:
      - languages: [typescript, tsx, javascript]
        kinds: [source]
        trigger: '(?i)(?:RegExp\(|\$regex: |\.or\(\s*`).*(?:search|query|term|keyword|\bq\b)'
        ast:
          any:
            - any: [{kind: new_expression, regex: '^new RegExp\('}, {kind: call_expression, regex: '^RegExp\('}]
              has: {field: arguments, has: {nthChild: 1, any: [{matches: typed}, {matches: holds-typed}]}}
            - {kind: pair, regex: '^\$regex:', has: {field: value, matches: typed}}
            # The filters of PostgREST, in which a comma starts another condition.
            - kind: arguments
              follows: {regex: '\.or$'}
              has: {regex: '\.i?like\.', matches: holds-typed}
        utils:
          typed: {regex: '^(\w+\??\.)*((?i:search_?(term|text|query|string|value)?)|query|q|term|keyword)(\.(trim|toLowerCase)\(\))*$'}
          holds-typed: {kind: template_string, has: {kind: template_substitution, has: {matches: typed}}}
        unless_file: '(?i)escape|saniti[sz]|quote_?meta|\.replace(?:All)?\(/\['
        # A search that offers patterns on purpose expects a faulty one, and the words of a constant list are the code's own.
        unless_near: {regex: '\btry \{\s*.*RegExp\(|\bof [A-Z_]{4,}\)|\b[A-Z_]{4,}\.(?:some|filter|find|map|forEach)\(', lines: 1}
        exclude_roles: [script, mock, scaffold]
    examples:
      bad:
        - 'const parts = text.split(new RegExp(`(${query})`, "gi"));'
        - 'const guests = await Guest.find({ name: { $regex: req.query.search } });'
        - 'await supabase.from("guests").select().or(`name.ilike.%${search}%,town.ilike.%${search}%`);'
      good:
        - 'const parts = text.split(new RegExp(`(${escapeRegExp(query)})`, "gi"));'
        - 'try { pattern = new RegExp(query); } catch { pattern = null; }'
        - 'const isUrgent = KEYWORDS.some((keyword) => new RegExp(keyword).test(text));'
        - 'const opening = new RegExp(`<${tag}>`);'
        - 'await supabase.from("guests").select().or(`host.eq.${user.id},host.is.null`);'
