# The kinds of fault that reviews find in any project. A finding, a standard or a lesson is of the first kind that fits.
#
# name:   the fault in a few words, for a list.
# says:   regexes that must all be found in its words, in lower case and without accents.
# lesson: what to do, in words that hold beyond one story. `harvest` proposes it.
# code:   a regex for added code that is likely to have the fault.
# comments: the same, for a fault that stands in a comment.
# room:   a regex for added code that can have it, but is most often sound. It is only a hint.
# unless: a regex that shows that the changed file has taken care of it.
# files:  `test` for a fault of tests, `story` for one of the story's record, `any` for any code, scripts included,
#         `server` for the product's code that runs in no browser. The default is `product`.
# is_narrow: little code matches, and what does most often has the fault, so its reminder comes first.
# is_in_a_name: the fault is to use a name that the finding gives.
# rules:  the rules that find it. Where one fires, the fault is there whatever `code` says.
# is_wider_than_its_rules: they find only a small part of it, so one that fires brings no reminder.

# The story's record.
file-list:
  name: a wrong File List
  says: ['file ?list|liste des fichiers|lista de arquivos|文件列表']
  lesson: Before a story moves to review, compare its File List with `git status`. List every changed file, and no other.
  files: story
ticked-task:
  name: a ticked task with no such test or code
  says: ['\b(tasks?|subtasks?|taches?|tarefas?)\b|задач|任务', 'marked|marks|ticked|checked|claim|\[x\]|cochee?|marcad|отмеч|标记']
  lesson: Tick a task only when its code and its tests exist. Leave deferred work unticked, and say where it went.
  files: story
story-record:
  name: stale story notes
  says: ['story status|sprint-status|dev agent record|completion notes|change ?log|dev notes|test counts?|statut de la story', 'missing|incomplete|empty|stale|wrong|incorrect|inaccura|mismatch|still|updat|claim|but\b|vide|jour|manqu|обнов|синхрон']
  lesson: Before a story moves to review, bring its status, its notes and its test counts in line with what was built.
  files: story

# Tests.
conditional-assertion:
  name: vacuous assertions
  says: ['vacuous|tautolog|always pass|trivially|(can ?not|never) fails?|no assertions?|asserts? nothing|expect\(true|false.green|conditional (assert|expect)|passe toujours']
  lesson: Make sure that each test can fail. Keep assertions out of `if` blocks, and assert on the result, not on a constant or a mock.
  code: '(?m)^\s*if\b(?! \(!?\w+\.(success|ok)(\)| &&)).*[{:]\n((?! *(\}|throw\b|return\b)).*\n){0,3}?\s*(await )?(expect\(|assert )|expect\(true\)|assert True'
  files: test
  rules: [common.tautological-assertion, common.assertionless-test, common.swallowed-assertion, common.incomplete-assertion]
  is_narrow: true
placeholder-test:
  name: skipped tests
  says: ['\b(tests?|e2e|specs?)\b|тест', 'placeholder|\bskip|\btodo (file|comment)|todos for|\bstubs?\b|commented.out|fixme|заглушк']
  lesson: Leave no skipped or placeholder test in a finished story. Write it, or record it as deferred work.
  code: '\b(it|test|describe|pytest)\.(skip|todo|fixme)\(\s*([''"`)]|true)|mark\.skip\b|\bx(it|describe)\('
  files: test
  rules: [common.skipped-test, common.commented-out-test]
  is_narrow: true
stale-test-header:
  name: red-phase comments left in
  says: ['red.phase|phase rouge']
  lesson: When tests turn green, remove the comments and names that say that they are expected to fail.
  comments: '(?i)red.phase'
  files: test
  is_narrow: true
fixed-wait:
  name: fixed waits in tests
  says: ['waitfortimeout|(fixed|hard.?coded|hard|arbitrary) (wait|sleep|delay)|\bsleeps? in (a |the )?tests?|flaky|flakiness']
  lesson: In tests, wait for the condition itself or use fake timers. A fixed delay makes a test slow and flaky.
  code: 'waitForTimeout|\bsleep\(|setTimeout\('
  files: test
  rules: [common.fixed-wait]
  is_narrow: true
test-leftovers:
  name: tests that do not clean up
  says: ['\b(tests?|testes?|specs?|mocks?|spy|spies|fixtures?)\b|test\b|тест', 'clean.?up|teardown|after(each|all)|restor|pollut|leaks? (in)?to|isolation between|limp(a|eza)|nettoy']
  lesson: Have each test undo what it changes, such as rows, mocks, timers and environment variables, even when it fails.
  code: 'stubGlobal|stubEnv|useFakeTimers|process\.env\.\w+ = |global(This)?\.\w+ = |[rR]epository\.save|os\.environ\['
  room: 'spyOn\(|stubGlobal|stubEnv|useFakeTimers|process\.env\.\w+ = |global(This)?\.\w+ = |[rR]epository\.save|os\.environ\['
  unless: '(?i)afterEach|afterAll|teardown|monkeypatch|@Transactional|@Mock\b|useRealTimers|unstub|finally'
  files: test

# Security.
constant-time:
  name: secrets not compared in constant time
  says: ['timing.?(attack|safe)|constant.time|temps constant|compare_digest']
  lesson: Compare secrets, tokens and signatures in constant time, never with `==`.
  code: '(?i)(secret|signature|token|api_?key|hmac)\w*[`}]* *[!=]==? *(?!null|undefined|none|["'' =])|[!=]==? *\S*(secret|signature|api_?key)|[!=]== `Bearer'
  unless: 'timingSafeEqual|compare_digest|MessageDigest\.isEqual'
  files: server
  rules: [backend.signature-comparison]
  is_narrow: true
open-redirect:
  name: open redirects
  says: ['redirect|редирект|callbackurl|returnto', 'open.redirect|valid|saniti|allow.?list|whitelist|валидац|host header']
  lesson: Accept a redirect target from a request only if it is a path of this application.
  code: '(?i)get\(.(next|redirect\w*|return_?(to|url)|callbackUrl).\)|(query|params|args)\.(next|redirect\w*|return_?(to|url))\b'
  rules: [backend.open-redirect, frontend.open-redirect]
  is_narrow: true
tenant-scope:
  name: queries with no tenant
  says: ['tenant|organi[sz]ation_?id|\borg_?id|租户', 'filter|filtr|scop|isolat|where|clause|cross|leak|quer(y|ies)|requete|过滤|隔离']
  lesson: Scope every query by the current tenant, updates and deletes included. Take the tenant from the session, never from the request.
  code: '\.(find(Many|First|Unique|One|All)|updateMany|deleteMany|where|query)\(|\b(db|prisma|tx)\.[\w.]*(select|update|delete)\(|\b(SELECT .* FROM|DELETE FROM|UPDATE \w+ SET)\b'
  unless: '(?i)create (policy|table)'
  files: server
ownership:
  name: unchecked record ownership
  says: ['\bidor\b|ownership|belongs? to (the )?(current |requesting )?user|another user|other users|appartenance|autre utilisateur|越权']
  lesson: Before reading or changing a record by an id from the request, check that it belongs to the caller.
  room: '\breq\.params\.\w*[iI]d\b|@Param\(''\w*[iI]d''|@PathVariable \w+ \w*[iI]d\b|\.(get|put|patch|delete)\(.*/\{\w*id\}'
  unless: '(?i)user\.?_?id|tenant|owner|@(Current)?User\b|principal|admin'
  files: server
authorization:
  name: unguarded routes
  says: ['(no|missing|without|lacks?|add|sans|pas de|aucune?|sem|нет|без|缺少) ([\w-]+ ){0,2}(auth(entication|orization|entification)?|permission|role|rbac|autorisation)s? (check|guard|valid|middleware|on|sur)|unauthenticated|unprotected|not protected|non protege|auth\w* bypass|missing auth|(routes?|endpoints?|actions?) must .{0,30}(auth|permission|jwt)|权限(检查|校验)']
  lesson: Check the session and the role on the server in every route and action. A hidden button protects nothing.
  room: '@(Get|Post|Put|Patch|Delete)(Mapping)?\(|\b(router|app)\.(get|post|put|patch|delete)\(|function (GET|POST|PUT|PATCH|DELETE)\b|.use server.'
  unless: '(?i)auth|guard|permission|session|current_?user|getUser|role'
  rules: [backend.unguarded-route]
webhook-signature:
  name: unverified webhooks
  says: ['webhook|вебхук', 'signature|hmac|unsigned|assinatura|подпис|签名']
  lesson: Verify each webhook's signature on its raw body before acting on it.
  code: '(?i)(function|def|post\(|controller\().{0,30}webhook'
  unless: '(?i)signature|constructEvent|hmac|verify'
  rules: [backend.unverified-webhook]
  is_narrow: true
cookie-flags:
  name: missing cookie flags
  says: ['cookie', 'httponly|samesite|\bsecure\b']
  lesson: Set `HttpOnly`, `Secure` and `SameSite` on each cookie that authenticates.
  code: '(?i)\.(set_?)?cookie\(|cookies(\(\))?\)?\.set\('
  unless: '(?i)httponly|options\)'
  rules: [backend.exposed-cookie]
  is_narrow: true
open-cors:
  name: open CORS
  says: ['\bcors\b']
  lesson: Allow cross-origin calls only from the origins that the configuration lists.
  room: '(?i)enableCors|CORSMiddleware|\bcors\(|Allow-Origin'
  rules: [backend.open-cors]
csv-escaping:
  name: unescaped CSV cells
  says: ['\bcsv\b', 'escap|inject|formula|quot|echapp']
  lesson: Quote each cell of a CSV export, and neutralise one that starts like a formula.
  code: '(?is)csv.{0,400}?\.join\(.[,;].\)'
  is_narrow: true
row-security:
  name: missing row-level security
  says: ['\brls\b|row.level security|security definer|search_path',
         '\b(no|not|never|without|lacks?|add|sans|pas|aucune?|non|sem|nao)\b|missing|absent|manqu|нет|без|\bне|отсутств|缺|未|没有|bypass|contourn|permissive|disabled|enable|activ|\b(must|always|every|each|toujours)\b']
  lesson: Give each new table its row-level security policies in the same migration, and pin `search_path` in a `SECURITY DEFINER` function.
  code: '(?i)create table|security definer'
  unless: '(?i)enable row level|search_path'
  files: any
  rules: [backend.open-row-policy]
rate-limit:
  name: no rate limit
  says: ['rate.?limit|@throttle|brute.?force|limitation de debit|限流']
  lesson: Put a rate limit on each endpoint that checks credentials, sends messages or costs money.
  code: '(?i)(@Post(Mapping)?|(router|app)\.post)\(["''][^"'']{0,30}(login|regist\w*["'']|sign.?(in|up)|password|otp|invit|send|verif)'
  unless: '(?i)rate_?limit|throttle|limiter'
  files: server
  is_narrow: true
injection:
  name: SQL injection
  says: ['sql.?injection|injection sql|parameteri[sz]ed|rawunsafe|like (wildcard|pattern|metachar)|(wildcard|ilike).{0,30}escap|escap.{0,30}(wildcard|like)|sql-инъекц|sql ?注入']
  lesson: Pass values to a query as parameters, and escape `%` and `_` in a LIKE pattern. Never build a query from user text.
  code: 'RawUnsafe|sql\.raw\(|\b(SELECT|WHERE|INSERT|UPDATE)\b.*(= *''?\$\{|" *\+)|f"(SELECT|INSERT|UPDATE|DELETE)|(?i:like)\(.*%'
  unless: '\$(query|execute)Raw(<[^`]*>)?`|\bsql`'
  rules: [backend.built-sql, backend.unsafe-raw-query]
  is_narrow: true
shell-injection:
  name: shell injection
  says: ['(shell|command) injection|shell.?quot|injection de commande']
  lesson: Pass arguments to a command as a list, or quote each value. Never build a shell command from raw text.
  code: '\bexec\w*\(\s*`[^`]*\$\{|shell=True|os\.system\('
  unless: '(?i)quote\(|escape\w*\('
  rules: [common.shell-injection]
  is_narrow: true
html-escaping:
  name: unescaped HTML
  says: ['\bxss\b|dangerouslyset|innerhtml|v-html|html.{0,20}(escap|echapp|inject|saniti)|(escap|saniti|echapp).{0,20}html']
  lesson: Escape or sanitise user text before it goes into HTML, in emails too.
  code: 'dangerouslySetInnerHTML|innerHTML|v-html|`[^`\n]*<(p|div|td|a|h\d)\b[^`\n]*\$\{'
  unless: '(?i)escapeHtml|sanitize|DOMPurify'
  rules: [frontend.unsafe-html]
  is_narrow: true
upload-check:
  name: a trusted upload size or MIME type
  says: ['mime|magic.?bytes|file (type|size)|type de fichier|taille du fichier|upload.{0,30}valid|valid.{0,30}upload']
  lesson: Check an upload's size and its real type on the server. The name and the content type come from the client.
  code: '(?i)file\??\.(mimetype|type|content_type)\b|\bUploadFile\b'
  room: '(?i:\.mimetype|multer|file\.(type|content_type))|\bUpload(ed)?File\b'
  unless: '(?i)magic|file-type|fileTypeFrom'
  files: server
  is_narrow: true
sensitive-log:
  name: sensitive data in logs
  says: ['\blog(s|ged|ging|ger|ue\w*)?\b|console\.|логир|日志', 'sensitive|sensible|\bpii\b|password|secret|token|credential|personal|mot de passe|敏感']
  lesson: Keep passwords, tokens and personal data out of logs. Log an id in their place.
  code: '(?i)\b(console|log|logger|logging)\.\w+\(.*[,{+] *[\w.]*(password|secret|token|email|phone|body|headers)'
  rules: [backend.secret-in-log]
  is_narrow: true
error-leak:
  name: raw exceptions shown to users
  says: ['error|exception|erreur|\bexc\b|stack|ошибк', '\bleak(s|ed|ing)? .{0,40}(client|user|response|internal|detail|message)|(raw|internal|brute?) .{0,50}(to|reach\w*|in|au) (the )?(client|user|ui|response)|expos\w+ .{0,30}(internal|client|user)|information (leak|disclos)|str\(e(xc)?\)|утечк']
  lesson: Log an exception's text, and give the user a fixed message. Raw errors show internals.
  code: '(detail|content|message)=.*(str\(e(xc|rr)?\)|\{e(xc|rr)?\})|(?s:(\.json\(|\.send\(|return )\{[^}]{0,80}(error|message|details?):[^\n]{0,50}\b(\w*[eE]rr(or)?|e)\b( as Error\))?\.(message|stack))'
  room: 'str\(e(xc|rr)?\)|(error|message|detail)["'']?[:=] *\(?(\w*[eE]rr(or)?|e)\b( as Error\))?\.(message|stack)'
  rules: [backend.leaked-error]
  is_narrow: true
hardcoded-secret:
  name: hard-coded secrets
  says: ['hard.?cod|en dur|committed|plain.?text|硬编码', 'secret|password|api.?key|credential|mot de passe']
  lesson: Read secrets from the environment, with no default in the code.
  code: '(?i)(secret|password|api_?key)\w*["''\])]* *(=|:|\|\||\?\?) *["''][^"''\s]{6,}'
  rules: [common.secret, common.secret-fallback, common.live-secret]
  is_narrow: true

# Errors.
unguarded-parse:
  name: unguarded JSON parsing
  says: ['json\.(parse|loads)|\.json\(\)|malformed json|invalid json|non-json|json invalide']
  lesson: Parse JSON from outside inside a `try`, and check its shape before use.
  code: 'JSON\.parse\(|json\.loads\(|\b(req|request)\.json\(\)'
  unless: '(?s)\btry\b.{0,200}?(JSON\.parse|json\.loads|\b(req|request)\.json)\('
  files: any
  is_narrow: true
timeout:
  name: calls with no timeout
  says: ['(no|missing|without|lacks?|add|needs?|sans|pas de|aucun|sem|нет|без|must \w+|always \w+) (an? |de )?(\S+ ){0,2}`?(time.?out(?!-minutes)|таимаут|abort(signal|controller))|abortsignal\.timeout|hangs? (forever|indefinitely)|time.?out (is )?(missing|absent|manquant)|超时']
  lesson: Give every outbound call and child process a timeout, and handle it when it expires.
  code: '(?<![\w.])fetch\(|\baxios(\.\w+)?\(|\b(requests|httpx)\.(get|post|put|patch|delete)\(|\bexec(File)?Sync\(|subprocess\.run\('
  unless: '(?i)timeout|\bsignal\b'
  files: any
  rules: [backend.no-timeout]
  is_narrow: true
response-status:
  name: unchecked response status
  says: ['(res|response)\.ok|(http )?status (is )?not checked|non-2xx']
  lesson: Check a response's status before reading its body. `fetch` does not throw on a 4xx or a 5xx.
  code: '(?<![\w.])fetch\('
  unless: '\.ok\b|\.status\b'
  rules: [frontend.unchecked-fetch]
  is_narrow: true
error-by-text:
  name: errors told apart by their message
  says: ['message\.(includes|startswith|match)|(string|substring).?match\w* .{0,30}(error|message)|(error|erreur).{0,40}(substring|string.?match|sous-chaine|includes\()|includes\(.[45]\d\d']
  lesson: Tell errors apart by their status, code or class, never by the text of their message.
  code: '(?i)(message|msg)\??\.(includes|startsWith|match)\(|in str\(e'
  is_narrow: true
database-error:
  name: a 500 for a missing row or duplicate key
  says: ['\bp20\d\d\b|\b235\d\d\b|integrityerror|dataintegrityviolation|(unique|constraint) violation']
  lesson: Turn the database's expected errors, such as a missing row or a duplicate key, into a 404 or a 409. Left alone they give a 500.
  code: 'return [\w.]*(prisma|tx)\.\w+\.(update|delete)\(\{\s*where: \{ id\b|\.(create|insert)\([^;]{0,120}\b(email|slug)\b'
  room: '(prisma|tx)\.\w+\.(update|delete)\(|session\.commit\(|\.(create|insert)\([^;]{0,120}\b(email|slug|name|code)\b'
  unless: 'P20\d\d|235\d\d|IntegrityError'
  files: server
  is_narrow: true
swallowed-error:
  name: swallowed errors
  says: ['swallow|silent(ly)? (fail|ignor|catch|discard|error)|fails? silently|empty catch|catch.{0,40}(no log|without log|silen|vide|sans log|nao loga|sem log)|(erreurs?|echecs?).{0,30}(silencieu|avalee?|ignoree?)|engol|nao loga|(error|exception)s? .{0,20}(ignored|not logged|discarded)|bare except|поглоща|проглат|глота|тих\w+ (сбо|ошиб)|ошибк\w+ .{0,20}игнорир|吞|静默']
  lesson: Never drop an error. Log it with its cause, and tell the caller or the user that the action failed.
  code: 'catch *(\([\w :|]*\))? *\{ ?\}|except( Exception)?:\s*pass|const \{ data(: \w+)? \} = await \w+\s*\.from\('
  room: 'catch *(\([\w :|]*\))? *\{\s*(\}|return\b)|@ExceptionHandler\(Exception|\.catch\(\(\) *=>|except\b.*:\s*(pass|return|continue)|const \{ data(: \w+)? \} = await'
  rules: [common.swallowed-error, common.ignored-error]
stuck-loading:
  name: stuck loading states
  says: ['try.?/?.?finally|(loading|spinner|saving|submitting)\w*.{0,40}(stuck|forever|never (reset|clear)|bloque|infini)|(stuck|bloque).{0,30}(loading|spinner)']
  lesson: Reset a loading or saving state in `finally`, so that a failure does not leave the screen stuck.
  code: 'set\w*(Loading|Saving|Submitting|Pending)\(true\)'
  unless: '\bfinally\b'
  is_narrow: true
floating-promise:
  name: unawaited promises
  says: ['unhandled (promise )?rejection|fire.and.forget|(not|never) awaited|missing `?await|unawaited|floating promise|sans `?await']
  lesson: Await each promise, or give it a `.catch`. An unhandled rejection loses the error, and can stop the process.
  code: '(?m)^ *(?!import\()[\w.]+\(.*\)\s*\.then\('
  room: '\.then\('
  unless: '\.catch\('
  rules: [backend.dangling-task, backend.unawaited-query, backend.async-callback]
missing-handling:
  name: no error handling
  says: ['(no|missing|without|lacks?|add) (\w+ )?(error handling|try.?/?.?catch)|(unhandled|uncaught) (error|exception)|(sans|pas de|aucune?) (gestion d.erreur|try.?/?.?catch)|erreurs? non geree|sem (tratamento|handler)|(нет|без|отсутств\w+) (обработк\w+ ошиб|try)|错误处理']
  lesson: Handle the failure of each call to the network, the database or the disk, and answer with a clear error.
  code: 'function (GET|POST|PUT|PATCH|DELETE)\b|await (fetch|axios)\b'
  unless: '\bcatch\b'

# Data.
transaction:
  name: writes outside a transaction
  says: ['non.?atomi|not atomic|atomicit|(no|without|outside|in|missing|sans|hors|dans|sem|fora d.) (an? |une |the |single )*(db |database )?`?\$?transa[ck]|partial (write|state)|атомарн|транзакци|事务']
  lesson: Put writes that must succeed together in one transaction.
  code: '(?s)await [^\n]*\.(create|insert|update|delete|upsert)\w*\((?:(?!\n {0,2}\}\n|\breturn\b|\belse\b).){0,600}?await [^\n]*\.(create|insert|update|delete|upsert)\w*\('
  unless: '(?i)transaction|\.atomic'
  rules: [backend.non-atomic-writes, backend.escaped-transaction]
rollback:
  name: no rollback after a failure
  says: ['session\.rollback|(no|without|missing|never|not) (\w+ )?`?(db\.)?roll(s |ed )?back|pendingrollback']
  lesson: Roll back after a failed step, so that neither the session nor the screen goes on with half a change.
  code: '(?s)\b(session|db)\.(execute|commit|flush)\(.{0,600}?\bexcept\b'
  unless: 'rollback'
  is_narrow: true
check-then-write:
  name: check-then-write races
  says: ['toctou|check.then.(act|insert|create|write)|read.(then|modify).write|lost update|last.writer?.wins|optimistic lock|(race|concurren|гонк|corrida).{0,60}(insert|duplicate|unique|upsert|update|creat|doublon)|竞态']
  lesson: Do not check and then write in two steps. Let a unique constraint, a guarded update or a lock decide between concurrent requests.
  code: '(?s)\.(find(First|Unique|One)|exists\w*|maybeSingle)\((?:(?!\n {0,2}\}\n).){0,500}?(?<!super\(\))\.(create|insert|update|save)\('
  unless: '(?i)for.update\b|on conflict|\.upsert\(|get_or_create'
  files: server
idempotency:
  name: unsafe retries
  says: ['idempoten|идемпотент|幂等']
  lesson: Make webhooks, jobs and migrations safe to run twice. A retry must not repeat the effect.
  code: '(?i)constructEvent|@Processor\(|new Worker\(|@shared_task|@Cron\('
  unless: '(?i)idempoten'
soft-delete:
  name: soft-deleted rows in queries
  says: ['soft.?delet|deleted_?at|is_?deleted|\bdeleted ?(=|filter)|suppression logique|软删除']
  lesson: Leave soft-deleted rows out of every query, counts and joins included.
  room: '\.(findMany|findFirst|count|query)\(|\bselect\((?!\))|\bSELECT\b'
  unless: '(?i)deleted|is_?active'
  files: server
query-in-loop:
  name: queries in a loop
  says: ['\bn ?\+ ?1\b|quer(y|ies) (in|inside) (a |the )?loop']
  lesson: Load related rows in one query. Never run a query for each item of a list.
  code: '(?s)(\bfor\b[^\n]*[{:]\n|\.map\(async)(?:(?!\n *\}\n).){0,200}?await [\w.]*(db|prisma|supabase|session|[rR]epo\w*)\b'
  rules: [backend.query-in-loop]
  is_narrow: true
silent-cap:
  name: lists cut at a fixed size
  says: ['\b(take|limit)\W{1,3}\d{2,}', 'silent|truncat|cut|hard.?coded|no pagination|tronqu']
  lesson: Do not cut a list at a fixed size in silence. Page it, or say that there is more.
  code: '\b(take|limit)(: |\(|=)\d{2,}'
  is_narrow: true
unbounded-query:
  name: unbounded queries
  says: ['unbounded (quer|list|result|select|fetch|`?find|`?limit)|(no|without|missing|add|sans|pas de|sem|нет|без) (\w+ )?`?(pagina|limit\b|take\b|пагинаци)|limit`? non borne|分页']
  lesson: Bound every list query, and clamp the page and the limit that a client sends.
  code: '\.findMany\((?![^)]{0,60}Id\b)|\.findAll\(|\.all\(\)'
  room: '\.findMany\(|\.findAll\(|\.all\(\)|\.select\(.\*'
  unless: '(?i)\b(take|limit|range|pageable)\b'
unstable-order:
  name: no stable ORDER BY
  says: ['tie.?break|(non.?deterministic|unstable|deterministic) (order|sort)|(no|without|missing|sans|sem) `?order ?by|desempate|ordem .{0,20}determin|ordre .{0,20}determin']
  lesson: Give each list query an order that ends on a unique column, so that rows and pages do not shuffle.
  code: '(?i)order_?by|order by|\.order\('
  unless: '(?i)order[ _]?by.*id\b|\.order\(.id'
missing-index:
  name: missing indexes
  says: ['(no|missing|without|add|lacks?) (an? )?(\w+ ){0,2}index(es)?\b(?!\.)|(sans|pas d.|aucun) ?index\b|index (manquant|absent)|sem indice|(нет|без|отсутств\w+) индекс|索引']
  lesson: Index each foreign key and each column that a query filters or sorts on, in the migration that adds it.
  room: '(?i)create table|pgTable\(|op\.create_table|@relation\(|ForeignKey\('
  unless: '(?i)index'
  files: any
missing-constraint:
  name: missing constraints
  says: ['(no|missing|without|add|lacks?|sans|pas de|aucune|sem|нет) (\S+ ){0,3}(constraint|contrainte)|(constraint|contrainte).{0,20}(missing|absent|manquant)']
  lesson: Declare an invariant in the database too, as a unique, check or foreign key constraint.
  room: '(?i)create table|pgTable\(|op\.create_table|\bmodel \w+ \{'
  files: any
money:
  name: money in floats
  says: ['money|monetary|currenc|price|amount|montant|prix|\bcents?\b|financial|金额', 'float|decimal|\bcents?\b|integer|entier|round|arrondi|precision|tofixed|精度']
  lesson: Keep money in integer minor units or a decimal type from end to end. Never compute it with floats.
  code: '(?i)(parseFloat|\bfloat)\([^)\n]*(price|amount|total|cost)|\bNumber\([^)\n]*(price|amount|cost)|(price|amount|cost)(?!\w*(time|seconds|ms\b|count))\w*(\.toFixed| *[*/] *[\w(]| *[:=] *(parse)?float)'
  unless: '\bDecimal\b|BigDecimal|(?i:cents)'
  rules: [backend.float-money]
  is_narrow: true
time-zone:
  name: wrong time zones
  says: ['time.?zone|\butc(now)?\b|fuseau|fuso hor|naive datetime|часов\w+ пояс|таимзон|时区']
  lesson: Store times in UTC, and name the time zone wherever a date is shown, parsed or cut into days.
  code: '(?<!Date\(\))\.toLocale(Date|Time)String\(|DateTimeFormat\(|toISOString\(\)\.(split|slice)|\.setHours\(\d|\.getHours\(\)(?! *[-+])|utcnow\(|datetime\.now\(\)|LocalDate(Time)?\.now\(\)|\bformat\((?!new Date\(\)).*(yyyy|PP|MMM)'
  unless: '\btimeZone\b|ZoneInfo|ZoneId'
  is_narrow: true
weak-id:
  name: ids from `Date.now()` or `Math.random()`
  says: ['date\.now\(\)|math\.random', '\bids?\b|\bkeys?\b|collision|collide|unique|token']
  lesson: Make ids with a UUID generator. `Date.now()` and `Math.random()` collide, and can be guessed.
  code: '\$\{Date\.now\(\)\}|(?i:id|key)\b.*Date\.now\(\)|Math\.random\(\)\.toString'
  rules: [common.weak-random]
  is_narrow: true

# Input and configuration.
not-a-number:
  name: unchecked NaN
  says: ['\bnan\b|isfinite']
  lesson: Check that a parsed or computed number is finite and in range before using it.
  code: '\b(parse(Int|Float)|Number|float)\([^)\n]*(?i:param|query|input|value|body|form)[^\n|]*\n'
  room: '\bparse(Int|Float)\(|\bNumber\(|\bfloat\((?!.inf)'
  unless: '(?i)isNaN|isFinite|isInteger'
division-by-zero:
  name: division by zero
  says: ['divi\w+.(by|par|por).zero|zerodivision|делени\w на ноль|除以?零']
  lesson: Handle an empty list or a zero total before dividing by it.
  room: '[\w)] / (len\(|[\w.]*(length|[tT]otal|[cC]ount)\w*\b)'
blank-input:
  name: untrimmed input
  says: ['whitespace.only|only whitespace|\btrim(med|ming)?\b|espaces? (seul|uniquement)|пробел']
  lesson: Trim text before validating it, so that a value of spaces alone is refused.
  code: '\b[a-z]\w*: z\.string\(\)\.min\(1\b|\bstr\b.*min_length=1\b|@IsNotEmpty'
  unless: '\.trim\(|\.strip\(|strip_whitespace'
unbounded-input:
  name: input with no upper bound
  says: ['max.?length|(no|without|missing) (upper|max\w*|length|size) (bound|limit|cap|length|valid)|unbounded (string|input|text|length)|sans (borne|limite|`?\.?max)|`\.max\(|@size|longueur max']
  lesson: Give each text, number and list that a client sends an upper bound, in line with its column.
  code: '\b[a-z]\w*: z\.(string|array)\(\)(\.min\(.*)?,|@IsString\(|@NotBlank'
  unless: '\.max\(|(?i:max_?length)|@Size'
environment:
  name: unchecked environment variables
  says: ['env(ironment)?[ .]?var|variables? d.env|process\.env|\.env\.example|next_public_|vite_|переменн\w+ окруж|环境变量',
         '\b(no|not|never|without|lacks?|add|sans|pas|aucune?|non|sem|nao)\b|missing|absent|manqu|нет|без|\bне|отсутств|缺|未|没有|valid|check|document|fallback|default|undefined|unset|verif|валид|провер']
  lesson: Check each required environment variable at start-up, and add it to the sample file. Give no silent default.
  code: '(process|meta)\.env\.(?!NODE_ENV)\w+(!|\}| *(\|\||\?\?) *["''](["'']|http))|(getenv|environ\.get)\(.\w+., *["'']http|Deno\.env\.get\(.\w+.\)!'
  room: 'process\.env[.\[](?!NODE_ENV)|import\.meta\.env\.(?!DEV|PROD)|os\.(environ|getenv)|Deno\.env'
  rules: [common.undeclared-env]
input-validation:
  name: unvalidated input
  says: ['(no|missing|without|lacks?|add) ((input|zod|schema|request|body|param\w*|server.side|runtime|uuid|query|\S*`) ){0,2}validation(?! (error|message))|not validated|unvalidated|non validee?s?|(sans|pas de|aucune) validation|sem validac|nao valida|не валидир|(нет|без|отсутств\w+) валидац|(缺少|没有|未).{0,6}(验证|校验)|validate (all |every )?(user |request )?(input|bod)|input validation']
  lesson: Validate each body, path and query parameter against a schema on the server, and answer a bad one with a 400.
  code: '\b(req|request)\.(body|query|json\(\))|formData\.get\(|@Query\(''\w+''\)|\bnoValidate\b'
  room: '\b(req|request)\.(body|query|json\(\))|searchParams\.get\(|formData\.get\(|@(Query|Param)\(.\w|noValidate'
  unless: '(?i)\.(safe)?parse(Async)?\(|(?<!no)validate\w*[(,]|Pipe\b|\bschema: *\{|useForm|(?-i:<Form\b)|status(: |\()400|typeof (req|body)'
  rules: [backend.unvalidated-body, backend.mass-assignment]
hardcoded-url:
  name: hard-coded URLs
  says: ['hard.?cod|en dur|захардко|хардкод|硬编码', '\burls?\b|localhost|\bhost|\bport\b|domain|origin']
  lesson: Take URLs, hosts and ports from the configuration.
  code: '["''`](https?|wss?)://(localhost|127\.|app\.)'
  room: '(fetch|get|post)\(.https?://|https?://api\.'
  rules: [frontend.localhost-url]
  is_narrow: true

# The interface.
effect-cleanup:
  name: no clean-up on unmount
  says: ['unmount|demont|desmont|размонтир|(effect|listener|timer|interval|subscription|settimeout|objecturl|object url).{0,50}(clean.?up|not cleared|never (cleared|removed|revoked)|leak|nettoy)|(clean.?up|leak|fuite).{0,50}(effect|listener|timer|interval|settimeout|object ?url)|卸载']
  lesson: Have each effect undo what it starts. On unmount, clear its timers and listeners, cancel its requests and reset the shared state that it set.
  code: '(?s)(useEffect|onMounted)\((?:(?!\n *\}, \[).){0,400}?(setTimeout|setInterval|addEventListener|subscribe|fetch|\.then)\(|createObjectURL'
  room: '(?s)(useEffect|onMounted)\(.{0,400}?(setTimeout|setInterval|addEventListener|subscribe|fetch|\.then\(|async |Store\b)|createObjectURL'
  unless: 'return (\(\) *(=>|:)|unsub|clean)|onUnmounted|onBeforeUnmount|revokeObjectURL'
  rules: [frontend.effect-without-cleanup, frontend.listener-never-removed]
stale-closure:
  name: stale closures
  says: ['stale closure|dependency array|exhaustive-deps|(missing|useeffect|usecallback|usememo) dep|tableau de dependances']
  lesson: List every value that an effect or a callback reads among its dependencies, or read it from a ref.
stale-response:
  name: late responses that overwrite newer ones
  says: ['stale (response|result|request|fetch)|out.of.order (response|request)|(race|гонк).{0,60}(fetch|response|reponse|search|запрос)']
  lesson: Cancel or ignore a request once a newer one has started, so that a late answer cannot overwrite a fresh one.
  code: '(?s)useEffect\(.{0,300}?(await |\.then\().{0,200}?\bset[A-Z]'
  unless: '(?i)abort|cancel|ignore|mounted'
double-submit:
  name: double submits
  says: ['double.?(submi|click|clic|soumission|tap|clique)|duplicate submi|rapid (click|tap)|двоин\w+ (клик|отправк|нажат)|重复提交']
  lesson: Disable a button, and ignore its handler, while its action is in flight.
  code: '(handle|on)(Submit|Save|Delete|Confirm)\w* *= *(useCallback\()?async|async function (handle|on)(Submit|Save|Delete|Confirm)'
  unless: '\bdisabled\b'
  is_narrow: true
debounce:
  name: search with no debounce
  says: ['debounc|anti.rebond|every keystroke|防抖']
  lesson: Debounce a search field that queries the server.
  code: '(?i)onChange(Text)?=.*(search|query)|set(Search|Query)\w*\(e'
  unless: '(?i)debounc|useDeferredValue|setTimeout'
  is_narrow: true
cache-invalidation:
  name: stale caches after a write
  says: ['invalidatequeries|revalidate(path|tag)|cache.{0,30}invalid|invalid.{0,30}cache|stale cache']
  lesson: After a write, invalidate every cached query or page that shows the changed data.
  code: 'useMutation\(|.use server.'
  unless: '(?i)invalidate|revalidate|setQueryData'
list-key:
  name: indexes as list keys
  says: ['index as (a |react )?key|key=\{(i|idx|index)\}|array index .{0,20}key']
  lesson: Key a rendered list by a stable id, never by its index.
  code: '(?s)\.map\(\([a-z]\w*, (\w+)\).{0,300}?key=\{\1\}'
  rules: [frontend.unstable-key]
  is_narrow: true
dialog-focus:
  name: dialogs with no focus trap
  says: ['focus.?trap|trap\w* focus|focus (manag|restor|return)|aria-modal|role=.dialog|piege.{0,10}focus']
  lesson: Give a dialog its role and a name. Move the focus into it, keep it there, and give it back on closing.
  code: 'role=.dialog|createPortal\(|fixed inset-0'
  room: 'role=.dialog|createPortal\(|(function|const) \w*(Modal|Popup|Drawer)\b|fixed inset-0'
  unless: '(?i)focus.?(trap|lock|scope)|<(Alert)?Dialog|<Sheet|showModal|radix|\.focus\(\)'
  is_narrow: true
live-region:
  name: unannounced messages
  says: ['aria-live|role=.(alert|status)|live region|not announced',
         '\b(no|not|never|without|lacks?|add|sans|pas|aucune?|non|sem|nao)\b|missing|absent|manqu|нет|без|\bне|отсутств|缺|未|没有|\b(must|should|always|needs?|use|toujours)\b']
  lesson: Put errors and status messages in a live region, so that a screen reader announces them.
  code: '\{\w*[eE]rror\w* && '
  unless: 'aria-live|role=.(alert|status)'
keyboard:
  name: no keyboard access
  says: ['keyboard.{0,20}(access|navig|support|handler|user|operab)|(no|not|missing) keyboard|focus.(ring|visible|indicator)|tabindex|au clavier|клавиатур|键盘']
  lesson: Make each control work from the keyboard, with a visible focus. Use a real button or link.
  code: '<(div|span|li|tr|td)\b[^<]{0,200}(onClick|@click)='
  room: 'outline-none'
  unless: 'onKeyDown|@keydown|focus-visible|focus:ring'
  rules: [ux.click-without-keyboard, ux.focus-hidden]
accessible-name:
  name: missing accessible names
  says: ['\baria-|accessible (name|label)|accessibilitylabel|alt text|screen.?reader|lecteur d.ecran|htmlfor|\ba11y\b|wcag|无障碍']
  lesson: Give each control, icon and image an accessible name, and expose its state with ARIA.
  code: '<(input|select|textarea|img)\b|<button\b[^<]{0,300}>\s*<(svg|\w+Icon)\b'
  room: '<(button|input|select|textarea|svg|img|Pressable|TouchableOpacity)\b'
  unless: 'aria-|accessibilityLabel|htmlFor|\balt=|<\w*[lL]abel\b'
  rules: [ux.unnamed-button, ux.unlabelled-field, ux.missing-alt]
screen-states:
  name: no loading, empty or error state
  says: ['(no|missing|without|lacks?|add|pas d.|sans|aucun) ?(\w+ )?(loading|empty|error) (state|indicator|feedback|boundary)|etat (vide|de chargement|d.erreur)|no (user )?feedback']
  lesson: Give each screen that loads data a loading, an empty and an error state.
  code: '\buse(Query|SWR)\('
  unless: '(?i)error|return use(Query|SWR)\b'
navigation-entry:
  name: pages missing from the navigation
  says: ['\bnav(igation|bar)?\b|sidebar|\bmenu\b', '(no|missing|add|absent|manqu\w+|incomplete) .{0,50}(link|entry|item|integration|lien|navigation)|unreachable|not (reachable|linked|accessible)']
  lesson: Link each new page from the navigation in the story that adds it, and reach it that way once before review.
  room: 'export default (async )?function \w*Page\b'
untranslated-text:
  name: untranslated text
  says: ['i18n|untranslated|not translated|non traduit|(hard.?coded|en dur) ((ui|user.facing|error) (strings?|texts?|labels?)|english|french|locale)|(textes?|libelles?|chaines?).{0,20}en dur']
  lesson: Take every text that a user sees from the translation files, labels and error messages included.
  room: '>\s*[A-Z][a-z]+( [a-z]+)+[.!?]?\s*</|(placeholder|aria-label|title)="[A-Z]'
inline-style:
  name: inline styles
  says: ['inline styles?|styles? inline|styles? en ligne|内联样式']
  lesson: Style a component with the project's classes or theme, not with inline styles.
  code: '\bstyle=(\{\{|")'
touch-target:
  name: small touch targets
  says: ['(touch|tap) targets?|44 ?px|44x44|cibles? tactiles?']
  lesson: Make each control at least 44 pixels high and wide on a touch screen.
  code: '<(button|Button|Pressable)\b[^>]{0,200}\b(h|size)-[4-9]\b'
design-token:
  name: hard-coded colours
  says: ['colou?rs?|couleurs?|\bhex\b|rgba?\b|spacing|цвет|颜色', 'hard.?cod|en dur|token|захардко|хардкод|硬编码']
  lesson: Take colours and spacing from the design tokens. Write no literal value in a component.
  code: '["''\[ ]#[0-9a-fA-F]{6}\b|\brgba?\(\d'
  unless: '--[\w-]+: *#|export const (colou?rs|palette|tokens|theme)\b'

# Upkeep.
unsafe-cast:
  name: unsafe casts
  says: ['\bas (any|never|unknown)\b|`any`|\w: any[`\[),]|\bany.? types?|type (assertion|cast)|unsafe cast|unchecked cast|ts-ignore|\bcast\b.{0,30}(unsafe|bypass|sans|without)']
  lesson: Do not silence the type checker with `any` or a cast. Give the value its real type, or narrow it with a check.
  code: '\bas (any|unknown as)\b|: any\b|<any>'
  rules: [common.any-cast, common.type-suppression]
  is_narrow: true
non-null-assertion:
  name: non-null assertions
  says: ['non.?null assert|assertion non.?null|`[\w.]+!`']
  lesson: Handle the case where a value is null. A non-null assertion only moves the crash.
  code: '([a-z]|[^'']\))!(\.\w|,|\)|;)'
  is_narrow: true
debug-output:
  name: debugging output
  says: ['console\.(log|debug)|(leftover|remove[d]?|stray) debug|debug (statement|print)|\bprint\(\)|print statement']
  lesson: Log through the project's logger, and remove debugging output before review.
  code: 'console\.(log|debug)\(|(?<![\w.])print\('
  is_narrow: true
deprecated-api:
  name: deprecated APIs
  says: ['deprecat|deprecie|устаревш\w+ api|弃用']
  lesson: Treat a deprecation warning as a fault. Use the current API in new code, even where older code beside it does not.
  is_narrow: true
  is_in_a_name: true
unused-code:
  name: unused imports and dead code
  says: ['unused|dead (code|data|branch|export)|never (used|called|read|imported)|inutilise|non utilise|code mort|jamais (utilise|appele)|nao (usad|utilizad)|codigo morto|неиспольз|мертв\w+ код|未使用']
  lesson: Before review, remove the imports, exports, parameters and branches that nothing uses.
  rules: [common.unwired-code]
  is_wider_than_its_rules: true
copied-code:
  name: duplicated code
  says: ['\bduplicated|\bduplication|duplicate (\w+ )?(code|logic|function|type|definition|helper|interface|constant)|copy.?past|\bdry\b(?!.run)|dupliquee?s?|duplicad[oa]|дублирован|重复(代码|定义)']
  lesson: Search for an existing helper, type or constant before writing one. Move what two modules need into a shared one.
  rules: [common.copied-code, backend.duplicated-contract]
magic-value:
  name: magic values
  says: ['magic (number|string|value|constant)|(nombre|valeur)s? magique|магическ|魔法数']
  lesson: Give a limit, a delay or a status a named constant, defined once.
stale-comment:
  name: stale comments
  says: ['comment(s|aire)?\b|jsdoc|docstring|комментари', 'stale|outdated|misleading|obsolete|trompeu|incorrect|wrong|no longer|устарев|still (says|ref)']
  lesson: When code changes, correct the comments that describe it in the same change.
lint:
  name: lint or type errors
  says: ['\b(es)?lint(ing|er)?\b|biome|\bruff\b|prettier|mypy|\btsc\b|import (order|sort)|type.?check|(typescript|compilation|type) errors?']
  lesson: Run the linter, the formatter and the type checker before a story moves to review, and leave no new warning.
failing-tests:
  name: failing tests
  says: ['tests? (\w+ ){0,2}fail|failing (\w+ )?tests?|test failures?|tests? .{0,20}(not|never) (been )?(run|executed)|tests? (en echec|casses?)']
  lesson: Run the whole test suite before a story moves to review, and report its real result.
untested-failure:
  name: untested failure paths
  says: ['(no|missing|add|without|lacks?) (\S+ ){0,3}tests?\b|untested|not (tested|covered)|(aucun|pas de|sans) test|non teste|(sem|nenhum) teste|(нет|без) тест', 'error|fail|reject|invalid|edge|negative|boundar|erreur|\b40\d\b|ошиб']
  lesson: Test the failure paths and the boundaries of each new behaviour, not only its success.
untested:
  name: missing tests
  says: ['(no|missing|without|lacks?|zero) (\S+ ){0,3}(tests?|coverage)\b|untested|not (tested|covered)|tests? (\w+ )?(missing|absent|manquant)|(aucun|pas de|sans) test|non teste|(sem|nenhum) teste|(нет|без|отсутств\w+) тест|缺少.{0,6}测试']
  lesson: Give each acceptance criterion and each new module a test that runs the real code, in the story that adds it.
  rules: [common.untested-module]
