domain: backend

patterns:
  - id: backend.validate-input
    title: Validate every request at the boundary
    why: Types vanish at run time, and a client can send any body, query or path parameter.
    fix: Parse body, query and parameters with a schema that bounds lengths and ranges, and pass on only the parsed value.
    keywords: [validation, endpoint, request body, payload, dto, zod, pydantic, input, saisie, corps de requête, valider]

  - id: backend.error-format
    title: Answer every failure in one error format
    why: Clients branch on errors. With several shapes, or a 200 that means failure, they end up parsing messages.
    fix: Map errors in one handler to the right HTTP status and a stable code. Keep stacks and SQL in the log.
    keywords: [error response, error code, status code, exception filter, error handler, api, code d'erreur, format d'erreur, gestion des erreurs]

  - id: backend.paginate-lists
    title: Bound and order every list
    why: A list that is quick on ten rows takes the server down on a million, and pages without a total order repeat or skip rows.
    fix: Cap the page size on the server and sort on a unique tie-breaker. Use a cursor where rows arrive while the user pages.
    keywords: [pagination, paginated, list endpoint, cursor, page size, infinite scroll, feed, history, liste paginée, curseur, historique]

  - id: backend.explicit-responses
    title: Name the fields that a response returns
    why: A row returned whole also returns its password hash, and every column that is added later.
    fix: Select or map to a response type, and test that private fields are absent.
    keywords: [response, serializer, profile, public endpoint, personal data, expose, réponse, profil, données personnelles, exposer]

  - id: backend.compatible-api
    title: Change an API without breaking the clients in the field
    why: Installed apps and open tabs keep calling the old shape long after the deploy.
    fix: Add optional fields first, and remove or rename only once no client uses the old ones. Otherwise version the route.
    keywords: [breaking change, api version, backward compatible, deprecate, rename field, openapi, rétrocompatible, versionnement, déprécier]

  - id: backend.rate-limits
    title: Limit what can be guessed or costs money
    why: Open login, code and send endpoints invite guessing and run up the provider's bill.
    fix: Count attempts by account and by address in a store that all instances share, and answer 429 with Retry-After.
    keywords: [rate limit, throttle, brute force, login, otp, lockout, quota, limitation de débit, force brute, tentatives, connexion]

  - id: backend.safe-uploads
    title: Trust nothing about an uploaded file
    why: The client chooses the name, the declared type and the size.
    fix: Cap the size while reading, check the type from the content, store under a generated name, and serve private files by short-lived signed URL.
    keywords: [upload, attachment, multipart, avatar, bucket, s3, signed url, téléversement, pièce jointe, stockage de fichier]

  - id: backend.nestjs-global-guards
    title: Make guards and validation global, and opt out by name
    why: A guard that each controller must remember is missing from the next one, and a DTO checks nothing without its pipe.
    fix: Register the auth guard as APP_GUARD with a @Public() exception, and a global validation pipe that strips unknown fields.
    keywords: [controller, guard, pipe, dto, decorator, protected route, contrôleur, garde, route protégée]
    stack: [nestjs]

  - id: backend.express-error-flow
    title: Send every handler's failure to the error middleware
    why: Express 4 does not see a rejected promise, so the request hangs or the process exits.
    fix: Wrap async handlers (or use Express 5), return after each response, and mount the four-argument error handler last.
    keywords: [route handler, middleware, router, async handler, error handler, routeur, gestionnaire d'erreurs]
    stack: [express]

  - id: backend.fastapi-dependencies
    title: Declare auth, session and response on the route
    why: What a handler fetches by hand escapes the OpenAPI schema, the clean-up and the test overrides.
    fix: Put authentication on the router with Depends, yield the database session from a dependency, and give each route a response model.
    keywords: [endpoint, router, depends, dependency injection, response model, routeur, injection de dépendances]
    stack: [fastapi]

red_flags:
  - id: backend.mass-assignment
    title: The request body is written to the database as it came
    why: A caller can add `role`, `ownerId` or `price` to it, and those are saved too.
    fix: Parse the body with a schema that drops unknown fields, or copy the allowed fields by name.
    keywords: [update profile, patch endpoint, create endpoint, mass assignment, editable fields, mise à jour du profil, champs modifiables]
    match:
      - languages: [typescript, tsx, javascript]
        kinds: [source]
        trigger: '(?:\.\.\.|data: |[(,]\s*)req(?:uest)?\.body\b|req(?:uest)?\.json\(\)'
        when_file: '(?:\.\.\.|data: |(?:create|values|set|insert|save|update|new \w+)\(|(?:assign|[uU]pdate\w*)\(.*, )(?:req\.body|request\.body|body|await req\w*\.json\(\))\s*(?:[,)}]|as |$)'
        utils:
          raw: {regex: '^(req(uest)?\.body|await req(uest)?\.json\(\))( as \w+)?$'}
          body:
            any:
              - matches: raw
              - kind: identifier
                regex: '^body$'
                inside:
                  stopBy: end
                  kind: statement_block
                  has: {kind: lexical_declaration, has: {regex: '^body\b', has: {field: value, matches: raw}}}
          fields:
            any:
              - matches: body
              - {kind: object, has: {kind: spread_element, has: {matches: body}}}
              - {kind: object, has: {kind: pair, regex: '^(data|create|update|\$set):', has: {field: value, matches: fields}}}
        ast:
          any:
            - kind: call_expression
              has: {field: function, regex: '(^[A-Z]\w+|(?i:prisma|db|tx|repo|repository|model|supabase|knex)\b[\s\S]*)\.(create|update|upsert|insert|values|set|save|updateOne|updateMany|find\w+AndUpdate)$|^Object\.assign$'}
              not: {regex: '^\w+(Service|Controller|Schema)\.|^Object\.assign\(\{'}
            - {kind: new_expression, has: {field: constructor, regex: '^(User|Account|Profile|\w+Model)$'}}
          has: {field: arguments, has: {matches: fields}}
        unless_near: {regex: '(?i)validat\w*\(|\.(?:safe)?parse\(|\bschema:', lines: 15}
        unless_reached: '\b(?:validate(?:Body|Request|Input|Schema)?|zValidator|celebrate)\('
        exclude_roles: [script, mock, scaffold]
      - languages: [python]
        kinds: [source]
        trigger: '\*\*(?:await )?request\.|in request\.\S*\.items\(\)|__all__["'']'
        regex: '(?:\.(?:create|update)|\b[A-Z][a-z]+)\([^()]*\*\*(?:await )?request\.(?:data|POST|json|form|get_json)\b|\bin request\.(?:data|POST|json|form|get_json\(\))\.items\(\):\s*setattr\(|^[ \t]+fields = ["'']__all__["'']'
        within: code-and-strings
        unless_near: {regex: 'read_only_fields|FilterSet|Admin', lines: 4}
        exclude_roles: [script, mock, scaffold]
      - languages: [typescript, javascript]
        kinds: [source]
        trigger: 'const data = (?:req\.body|await req\w*\.json\(\))'
        regex: '\bconst data = (?:req\.body|await req\w*\.json\(\));?\s*.*\bprisma\.\w+\.(?:create|update)\(\{\s*(?:where: \{[^{}]*\},\s*)?data,?\s*\}'
        within: code
        exclude_roles: [script, mock, scaffold]
    examples:
      bad:
        - 'await prisma.user.update({ where: { id }, data: req.body });'
        - await User.findByIdAndUpdate(id, req.body);
        - |
          export async function PATCH(request) {
            const body = await request.json();
            await db.update(users).set({ ...body, updatedAt }).where(eq(users.id, id));
          }
        - {path: shop/views.py, code: "User.objects.create(**request.data)\n"}
        - {path: shop/serializers.py, code: "class Meta:\n    model = User\n    fields = \"__all__\"\n"}
        - {path: app/shop.py, code: "o = Order(**request.get_json())\n"}
        - {path: app/shop.py, code: "for k, v in request.data.items():\n    setattr(user, k, v)\n"}
        - {path: src/shop.ts, code: "const data = req.body;\nawait prisma.user.update({ where: { id }, data });\n"}
      good:
        - 'await prisma.user.update({ where: { id }, data: { name: req.body.name } });'
        - 'await prisma.user.update({ where: { id }, data: profileSchema.parse(req.body) });'
        - const digest = createHmac("sha256", key).update(req.body).digest();

  - id: backend.unvalidated-body
    title: The request body has no type that is checked at run time
    why: NestJS validates only DTO classes. `any`, an inline type and Partial<> let every value through.
    fix: Declare a DTO class with validators (PartialType for updates), or give @Body() a schema pipe.
    keywords: [controller, dto, request body, validation pipe, contrôleur, corps de requête]
    stack: [nestjs]
    match:
      languages: [typescript]
      kinds: [source]
      trigger: '@Body\(\)'
      regex: '@Body\(\)\s+\w+\??: (?:any\b|\{|Partial<|Record<)'
      within: code
      unless_near: {regex: '@UsePipes\(|\.(?:safeParse|parse)\(|[wW]ebhook', lines: 6}
      unless_reached: '\bUsePipes\(|(?i:schema|dto)\w*\.(?:parse|safeParse|validate)\w*\(|\bvalidate(?:OrReject|Sync|Body|Request|Input|Schema)?\(|\b(?:zValidator|celebrate|checkSchema)\('
      exclude_roles: [script, mock, scaffold]
      note_when:
        # Nothing can be read from `unknown` until the code has tested it.
        - {regex: '\bunknown\b', within: code}
        # Every field is optional, or the handler tests the fields by hand.
        - {regex: '@Body\(\)\s+\w+\??: \{(?:\s*\w+\?:[^;,}]*[;,]?)+\s*\}'}
        - {regex: '\bif \((?:!|typeof )(?:Array\.isArray\()?(?:body|dto)\??\.', lines: 4, within: code}
      # The body is stored whole, with whatever else it holds.
      flag_when: {regex: '\.(?:create|update|save)\w*\([^()]*\b(?:body|dto)(?:\)| \})', lines: 3, within: code}
    examples:
      bad:
        - 'class Orders { create(@Body() body: any) {} }'
        - 'class Orders { edit(@Body() body: { note?: string }) { return this.orders.update(id, body); } }'
        - 'class Orders { update(@Body() body: Partial<CreateOrderDto>) {} }'
        - 'class Orders { move(@Body() body: { shelfId: string; note?: string }) {} }'
      note:
        - 'class Orders { cancel(@Body() body: { reason?: string }) {} }'
        - 'class Orders { move(@Body() body: { shelfId: string }) { if (!body.shelfId) throw new BadRequestException(); } }'
        - 'class Orders { ask(@Body() body: Record<string, unknown>) {} }'
      good:
        - 'class Orders { create(@Body() body: CreateOrderDto) {} }'
        - 'class Orders { create(@Body(new ZodPipe(orderSchema)) body: { sku: string }) {} }'

  - id: backend.leaked-error
    title: An unexpected error is sent to the client
    why: Its text and stack show SQL, paths and host names to whoever can make the request fail.
    fix: Log the error with a request id, and answer with a fixed message and that id.
    keywords: [error handler, internal server error, stack trace, exception, erreur interne, trace d'erreur]
    match:
      - languages: [typescript, javascript]
        kinds: [source]
        trigger: '\.stack\b'
        regex: '\.(?:json|send)\((?:[^()]|\([^()]*\))*\b(?:e|err|error|exception)\.stack\b'
        within: code
        unless_near: {regex: 'NODE_ENV|(?i:is_?(?:dev|prod)|debug)', lines: 2}
        exclude_roles: [script, mock, scaffold]
      # Without its stack, the message is a common habit.
      - languages: [typescript, javascript]
        kinds: [source]
        level: note
        trigger: ['\b500\b|InternalServerErrorException', '\b(?:e|err|error)\)?\??\.message\b|String\((?:e|err|error)\)']
        ast:
          any: [{kind: call_expression}, {kind: new_expression}]
          regex: '^((res|reply)\s*\.(status|code)\(500\)\s*\.(json|send)\(|((Next)?Response\.json|c\.json|new (Next)?Response)\([\s\S]*\b500\b|new InternalServerErrorException\()'
          has: {field: arguments, regex: '\b(e|err|error|Error)\)?\??\.message\b|String\((e|err|error)\)'}
          inside: {stopBy: {any: [{kind: catch_clause}, {kind: if_statement}]}, kind: catch_clause}
        unless: 'NODE_ENV|(?i:is_?(?:dev|prod)|debug)'
        exclude_roles: [script, mock, scaffold]
      - &catch_all
        languages: [python]
        kinds: [source]
        trigger: ['except Exception as', '(?:detail|content)=.*(?:str\(|\{e)|format_exc']
        ast:
          kind: call
          has: {field: function, regex: '^(HTTPException|JSONResponse|JsonResponse)$'}
          regex: '\bstr\((e|ex|exc|err|error)\)|\{(e|ex|exc|err|error)(![sr])?\}|format_exc\('
          inside:
            stopBy: {kind: except_clause}
            kind: except_clause
            regex: '^except Exception as'
            # What is tried calls something that can fail.
            follows: {stopBy: end, kind: block, has: {stopBy: end, kind: call, not: {regex: '^(len|print|logger\.\w+)\('}}}
        unless: '(?i)debug'
        # Under another status, the text is mostly what the caller asked for: why their settings, or another service, failed.
        level: note
        flag_when: {regex: '\b500\b|HTTP_500|INTERNAL_SERVER_ERROR'}
        exclude_roles: [script, mock, scaffold]
      # Where users sign in, the caller is not the operator, and another service's failure is not theirs to read either.
      - <<: *catch_all
        when_file: 'Depends\(\w*(?:user|auth|admin)'
        flag_when: {regex: '\b5\d\d\b|HTTP_5'}
    examples:
      bad:
        - 'res.status(500).json({ message: err.message, stack: err.stack });'
        - {path: app/orders.py, code: "try:\n    save()\nexcept Exception as e:\n    raise HTTPException(500, detail=f\"Failed: {e}\")\n"}
        - path: app/rates.py
          code: "def rates(user=Depends(current_user)):\n    try:\n        ask_bank()\n    except Exception as e:\n        raise HTTPException(502, detail=str(e))\n"
      note:
        - {path: app/rates.py, code: "try:\n    ask_bank()\nexcept Exception as e:\n    raise HTTPException(502, detail=f\"The bank failed: {e}\")\n"}
        - {path: app/views.py, code: "try:\n    try_key(key)\nexcept Exception as e:\n    reply = JSONResponse(content={'works': False, 'why': str(e)})\n"}
        - 'try { await save(); } catch (error) { return NextResponse.json({ error: error.message }, { status: 500 }); }'
      good:
        - "logger.error({ stack: err.stack });\nres.status(500).json({ code: 'INTERNAL', requestId });"
        - 'res.json({ stack: isDev ? err.stack : undefined });'
        - {path: app/orders.py, code: "try:\n    orders = []\nexcept Exception as e:\n    raise HTTPException(500, detail=str(e))\n"}
        - {path: app/orders.py, code: "try:\n    save()\nexcept OutOfStock as e:\n    raise HTTPException(409, detail=str(e))\n"}

  - id: backend.request-chosen-target
    title: The request chooses which file or URL the server opens
    why: With `../` or an internal address, a caller reads files and services that only the server can reach.
    fix: Look the target up by id, or check the resolved path or host against a fixed root or list.
    keywords: [download, file path, path traversal, ssrf, proxy, fetch url, téléchargement, chemin de fichier]
    match:
      - languages: [typescript, javascript]
        kinds: [source]
        trigger: 'req\.(?:query|params|body)\.'
        regex: '\b(?:fetch|axios(?:\.get|\.post)?|got)\(\s*req\.(?:query|params|body)\.|\b(?:sendFile|download|(?:read|write)File(?:Sync)?|createReadStream|unlink(?:Sync)?)\(\s*(?:(?:path\.)?(?:join|resolve)\([^()]*)?req\.(?:query|params|body)\.'
        within: code
        unless_near: &checked {regex: '(?i)\broot:|basename|starts_?with|allow|is_relative_to|secure_filename', lines: 5}
        exclude_roles: [script, mock, scaffold]
      - languages: [python]
        kinds: [source]
        trigger: 'request\.(?:GET|POST|args|query_params|data)\b'
        regex: '(?:\b(?:requests|httpx)\.(?:get|post)|\b(?:urlopen|open|send_file|FileResponse))\(\s*(?:os\.path\.join\([^()]*)?request\.(?:GET|POST|args|query_params|data)[.\[]'
        within: code
        unless_near: *checked
        exclude_roles: [script, mock, scaffold]
      - languages: [typescript, javascript, python]
        kinds: [source]
        trigger:
          - 'originalname|UploadFile|[fF]ormData\.get\(|searchParams\.get\(|@Query\(|req(?:uest)?\.(?:query|body|json\(|GET|POST|args|files)'
          - '\b(?:fetch|axios\.\w+|(?:requests|httpx)\.\w+)\((?:\w+\.)?\w*(?i:url|link|target|endpoint)|\b(?:sendFile|(?:read|write)File\w*|create\w+Stream|unlink\w*|open|send_file|FileResponse)\('
        check: outside_values.unchecked
        unless_file: '["'']use client["'']|\buseSearchParams\('
        # The matches above have a value that is passed on at once.
        unless: '\broot:|req\.(?:query|body)\.|request\.(?:GET|POST|args)[.\[]'
        exclude_roles: [script, mock, scaffold]
    words:
      outside_values:
        - '(?:req|request)\.(?:query|body|json\(\)|GET|POST|args|files)(?:\.get\([^()]*\)|\[[^\]]*\])?'
        - '[\w.]*(?:searchParams|[fF]ormData)\.get\([^()]*\)'
        - '[\w.?]*\.originalname'
      outside_parameters: ['\n@Query\(.\w', ': UploadFile\b']
      address_sinks: ['^(?:fetch|axios\.(?:get|post)|(?:requests|httpx)\.(?:get|post)|urlopen)$']
      path_sinks: ['(?:^|^fs\w*\.|^fs\.promises\.|^res\.)(?:sendFile|(?:readFile|writeFile|unlink)(?:Sync)?|create(?:Read|Write)Stream)$', '^(?:(?:aiofiles\.)?open|send_file|FileResponse)$']
      tests: ['(?i:valid|safe|allow|check|assert|ensure|verify|starts_?with|includes|match|urlparse|relative|URL)', '\b(?:test|has|is)']
    examples:
      bad:
        - res.sendFile(path.join(UPLOADS, req.params.name));
        - const preview = await fetch(req.query.url);
        - {path: shop/views.py, code: "page = requests.get(request.GET[\"url\"], timeout=5)\n"}
        - 'async function POST(request) { const { url } = await request.json(); return fetch(url); }'
        - 'const file = formData.get("photo") as File; const to = join(UPLOADS, `${id}-${file.name}`); await writeFile(to, bytes);'
        - {path: shop/api.py, code: "def add(file: UploadFile):\n    to = UPLOADS / file.filename\n    with open(to, 'wb') as out:\n        copy(file, out)\n"}
      good:
        - 'const { name } = req.query; const to = resolve(UPLOADS, name); if (to.startsWith(UPLOADS)) res.sendFile(to);'
        - 'await writeFile(join(UPLOADS, `${id}${extname(file.originalname)}`), bytes);'
        - {path: shop/api.py, code: "def add(file: UploadFile):\n    ending = Path(file.filename).suffix\n    open(f'{uuid4()}{ending}', 'wb')\n"}
        - '"use client"; const url = searchParams.get("file"); await fetch(url);'
        - 'const { town } = await request.json(); const url = `${WEATHER}/today?town=${town}`; await fetch(url);'
        - 'res.sendFile(req.params.name, { root: UPLOADS });'
        - 'const order = await fetch(`${ORDERS_API}/${req.params.id}`);'

  - id: backend.debug-mode
    title: Debug mode is switched on in code that ships
    why: The error page then shows settings and source to anyone, and Flask's runs code.
    fix: Read the flag from the environment, and default to off.
    keywords: [debug mode, production settings, deploy, mode debug, paramètres de production]
    stack: [django, flask, fastapi]
    match:
      languages: [python]
      kinds: [source]
      exclude: ['*{dev,local,test}*.py', '{scripts,examples}/']
      trigger: 'DEBUG = True|debug=True'
      regex: '^DEBUG = True\b|\b(?:app\.run|FastAPI)\([^()]*\bdebug=True'
      within: code
      when_file: 'ALLOWED_HOSTS|import \*|FastAPI\(|0\.0\.0\.0'
      # With no allowed host, Django answers only on localhost.
      note_when: {regex: '^ALLOWED_HOSTS(?::.*)? = \[\]', whole_file: true}
      exclude_roles: [script, mock, scaffold]
    examples:
      bad:
        - "DEBUG = True\nALLOWED_HOSTS = [\"shop.example.com\"]\n"
        - "app.run(host=\"0.0.0.0\", debug=True)\n"
      note:
        - "DEBUG = True\nALLOWED_HOSTS = []\n"
      good:
        - "DEBUG = os.environ.get(\"DEBUG\") == \"1\"\nALLOWED_HOSTS = []\n"
        - {path: config/settings/local.py, code: "from .base import *\nDEBUG = True\n"}

  - id: backend.duplicated-contract
    title: A shared type is declared again
    why: The copy does not change with the original, so client and server drift apart and both still compile.
    fix: Import it from the shared package, and derive variants with Pick or Omit.
    keywords: [shared types, api contract, dto, monorepo, types partagés, contrat d'api]
    stack: [typescript]
    match:
      changed: {any: ['*.{ts,tsx,vue}'], check: contract_copies.in_patch}
    words:
      # Each side of a project has its own things of these names.
      local_names: ['(Props|Service|Controller|Module|Repository)$']
    examples:
      bad:
        - base: &shared {packages/shared/src/order.ts: "export interface Order {\n  id: string;\n  total: number;\n}\n"}
          files: {apps/api/src/orders.ts: "interface Order {\n  id: string;\n  total: number;\n}\n"}
      good:
        - base: *shared
          files: {apps/api/src/orders.ts: "import type { Order as Shared } from '@shop/shared';\ntype Order = Pick<Shared, 'id' | 'total'>;\n"}
        - base: *shared
          files: {apps/api/src/sorting.ts: "interface Order {\n  column: string;\n  descending: boolean;\n}\n"}
