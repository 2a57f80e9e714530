domain: backend

red_flags:
  - id: backend.frozen-default
    title: A default is computed once, when the module loads
    why: Every row or object then gets the same time or the same id.
    fix: Pass the function without calling it, as `default=uuid4` or `default_factory=uuid4`.
    keywords: [default value, timestamp, uuid, model, valeur par défaut, horodatage]
    stack: [python]
    match:
      languages: [python]
      kinds: [source]
      trigger: '(?:default|onupdate)=(?:datetime|timezone|date|uuid)'
      ast:
        kind: keyword_argument
        regex: '^(default|onupdate)=((datetime|timezone|date)[\w.]*\.(now|utcnow|today)|(uuid\.)?uuid4)\('
        inside: {inside: {kind: call, has: {field: function, regex: '(Column|mapped_column|Field)$'}}}
    examples:
      bad: ["created = Column(DateTime, default=datetime.now(UTC))\n"]
      good:
        - "created = Column(DateTime, default=lambda: datetime.now(UTC))\n"
        - "due = Column(Date)\ndef read(text):\n    return parse(text, default=datetime.now())\n"

  - id: backend.truthy-text
    title: The text "false" is read as true
    why: This conversion makes every text that is not empty true, so a flag in a URL or a variable cannot be switched off.
    fix: Compare with "true", or use `z.stringbool()`.
    keywords: [query parameter, boolean, feature flag, zod, paramètre, booléen]
    match:
      - languages: [typescript, tsx, javascript]
        kinds: [source]
        trigger: 'coerce\.boolean\(|=> Boolean\)'
        regex: '\bz\.coerce\.boolean\(|@Type\(\(\) => Boolean\)'
        within: code
        # The schema reads a URL or the environment. A form's checkbox sends no "false".
        when_file: '(?i:(?:query|params|env|filters?)\w*(?:schema|dto)\b)|[pP]arse\w*\([^)]*(?:\.query|searchParams|process\.env)|\bcreateEnv\(|\bquery(?:["''],|:) z\.'
        unless_near: {regex: '@Transform|preprocess', lines: 2}
        # The handler gives the schema a real boolean.
        unless_file: '\w: [\w.]+\.get\([^()]*\) [!=]== ["''](?:true|false)["'']'
      - languages: [python]
        kinds: [source]
        trigger: 'bool\(os\.'
        regex: '\bbool\(os\.(?:getenv|environ\.get)\([^()]*, ["''](?i:false|true|0|1)["'']\)\)'
        within: code-and-strings
    examples:
      bad:
        - 'const querySchema = z.object({ archived: z.coerce.boolean() });'
        - "debug = bool(os.getenv('DEBUG', 'false'))\n"
      good:
        - 'const querySchema = z.object({ archived: z.stringbool() });'
        - "import { useMutation } from '@tanstack/react-query';\nconst form = z.object({ agrees: z.coerce.boolean() });"
        - 'const querySchema = z.object({ all: z.coerce.boolean() }); querySchema.parse({ all: params.get("all") === "true" });'
        - "has_key = bool(os.getenv('API_KEY'))\n"
