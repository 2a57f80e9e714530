domain: common

red_flags:
  - id: common.swallowed-error
    title: An error is caught and dropped
    why: The failure leaves no trace, and the caller goes on as if the work was done.
    fix: Handle it, log it or let it rise. If ignoring it is right, catch only that error and say why in a comment.
    keywords: [error handling, exception, try catch, failure, gestion des erreurs, échec]
    match:
      - languages: [typescript, tsx, javascript, java, csharp, php]
        kinds: [source]
        trigger: '\bcatch\s*(?:\([^()]*\))?\s*\{\s*(?:\}|// *(?:TODO|FIXME))'
        ast:
          kind: catch_clause
          regex: '\{\s*(// *(TODO|FIXME).*\s*)?\}$'
          not:
            any:
              - regex: '\b(ignored?|expected)\)|Cancell?ed|Disposed'
              # One step of a fallback chain: it answers, or the next source does.
              - inside: {kind: try_statement, has: {field: body, regex: '\breturn [^;\s]'}, precedes: {stopBy: end, regex: '\breturn\b'}}
              - follows: {stopBy: end, regex: '^\{\s*(await )?[\w.?$>-]+[.>](?i:close|disconnect|destroy|dispose|abort|stop|kill|unlink\w*|(set|remove)Item|release\w*)\([^;]*;?\s*\}$'}
        level: note
        exclude_roles: [script, mock, scaffold]
      - languages: [typescript, tsx, javascript, vue, svelte]
        kinds: [source]
        trigger: '\.catch\('
        regex: '^[ \t]*(?:[^/*\s].*)?\.catch\((?:\(\w*\) =>|\w+ =>|function ?\(\w*\)) \{(?: *|\s*(?:/\* *\pL+ *\*/|// *\pL+$)\s*)\}\);? *$|^[ \t]*await [\w.]+\([^/\n]*\)\.catch\(\(\) => (?:null|undefined)\);? *$'
        # Nothing can be done about a failed clean-up, or a browser that refuses to play a sound.
        unless_near:
          regex: '(?i)\.(?:close|play|resume|disconnect|destroy|dispose|cancel|unlink|rm|quit|end|stop|abort|rollback|release|track\w*|prefetch\w*)\(|roll ?back|clean.?up|redis|haptic|fullscreen|splash|best.effort|fire.and.forget|non.?(?:blocking|bloquant|critical|fatal)|// .*(?:ignor|silen).* \S+ '
          lines: 4
          within: anywhere
        level: note
        exclude_roles: [script, mock, scaffold]
        flag_when:
          # Prisma throws for a row that is already gone, so a caught `delete` means "if it is there".
          regex: '\b(?:(?:save|insert|upsert|persist|charge|refund|revoke)(?:[A-Z]\w*)?|(?:prisma[\w.]*\.(?:create|update|deleteMany)|(?:db|tx|api|axios)[\w.]*\.(?:create|update|delete|post|put|patch))\w*)\(.*\s*\.catch\('
          lines: 1
        note_when:
          # The caller does not count on these.
          regex: &not_counted_on '(?i)cache|redis|storage|draft|audit|activity_?log|analytics|metric|telemetry|track|notif|last_?(seen|used|login)|log_?out|sign_?out|clean_?up|\bte?mp|revokeObjectURL'
          lines: 1
      - languages: [python]
        kinds: [source]
        within: code
        trigger: '\bexcept\b.*:\s*(?:#.*\s*)*(?:pass|continue|\.\.\.)'
        regex: '^[ \t]*except(?: \(?(?:[\w.]+, )*(?:Base)?Exception(?:, [\w.]+)*\)?(?: as \w+)?)?:\s*(?:pass|continue|\.\.\.) *$'
        # A comment of a few words gives the reason.
        unless: '# *(?:[^\s:]+ +){2}\S'
        # Nothing can be done about a failed clean-up, and a default may follow.
        unless_near:
          regex: '(?:\b|_)(?:a?close|disconnect|cancel|unlink|kill|terminate|rollback|stop|shutdown|cleanup|dispose)(?:_\w+)?\(|\breturn \S.*\n\s*except\b'
          lines: 1
        level: note
        exclude_roles: [script, mock, scaffold]
      - languages: [go]
        kinds: [source]
        trigger: 'err != nil \{\s*\}|_ = err\b'
        regex: '\berr != nil \{\s*\}|^[ \t]*_ = err *$'
        exclude_roles: [script, mock, scaffold]
      # Where it matters: around a write, a payment or a check of rights. A comment such as "ignore" gives no reason.
      - languages: [typescript, tsx, javascript, java, csharp, php]
        kinds: [source]
        exclude_roles: [script, mock, scaffold]
        trigger: &says_nothing '\bcatch\s*(?:\([^()]*\))?\s*\{\s*(?:(?://|/\*) *(?:(?:TODO|FIXME).*|(?i:(?:ignor|silen|swallow|no-?op|do nothing|empty)\pL*(?: \pL+)?|\pL+ silen\pL+)\.? *(?:\*/)?)\s*)?\}'
        utils: &stakes
          # It holds a write that the caller counts on.
          write:
            has:
              stopBy: end
              any:
                - regex: '(?i)^([\w.$>()-]*[.>])?(save|insert|upsert|persist|commit|charge|refund|transfer|revoke|authori[sz]e|authenticate|verify_?(token|signature)|jwt\.verify|constructEvent|write_?file|write_text)\w*\('
                - regex: '(?i)^([\w.$>-]*[.>])?_?(prisma|db|tx|session|\w*repo\w*|supabase|api|axios|stripe)\b([^;\n]|\n\s*\.)*\.(create|update|delete|add|post|put|patch|capture|confirm)\w*[(<]'
                - regex: '^await [\w.]*\b((?i:create|update|delete|submit|pay)\w*|(approve|cancel|reject|remove|send|upload)[A-Z_]\w+)\('
                - regex: '^([\w.]+\.)?(create|update|delete|send)_\w+\(|^(requests|httpx)\.(post|put|patch|delete)\('
                - regex: '^[\w.]+\([\s\S]*method: .(POST|PUT|PATCH|DELETE)'
              not: {regex: *not_counted_on}
          silent:
            all: [{regex: *says_nothing}, {regex: '^[^{]*\{[^{}]*\}$'}]
        ast:
          kind: catch_clause
          matches: silent
          follows: {stopBy: end, regex: '^\{', matches: write}
          not:
            any:
              - regex: '\b(ignored?|expected)\)|Cancell?ed|Disposed'
              # An undo that fails must not hide the first error.
              - inside: {stopBy: end, any: [{kind: catch_clause}, {kind: finally_clause}]}
        note_when: &said_to_be_optional {regex: '(?i)best.effort|non.?(?:blocking|bloquant|critical|fatal)|optional|secondary', lines: 8, within: comments}
      - <<: &in_python {languages: [python], kinds: [source], exclude_roles: [script, mock, scaffold]}
        trigger: '\bexcept\b.*:\s*(?:#.*\s*)?(?:pass|continue|\.\.\.) *(?:#.*)?$'
        utils: *stakes
        ast:
          kind: except_clause
          regex: '^except( \(?([\w.]+, )*(Base)?Exception\b[^:]*)?:\s*(# *\S+( \S+)?\n\s*)?(pass|continue|\.\.\.)( +#.*)?$'
          follows: {stopBy: end, kind: block, matches: write}
          not: {inside: {stopBy: end, any: [{kind: except_clause}, {kind: finally_clause}]}}
        unless_near: {regex: '# *(?:[^\s:]+ +){2}\S', lines: 0, within: comments}
        note_when: *said_to_be_optional
      - <<: *in_python
        trigger: 'suppress\((?:Base)?Exception\)'
        utils: *stakes
        ast:
          kind: with_statement
          regex: '^with (contextlib\.)?suppress\((Base)?Exception\)'
          has: {field: body, matches: write}
          not: {inside: {stopBy: end, any: [{kind: except_clause}, {kind: finally_clause}]}}
        note_when: *said_to_be_optional
      # A comment or a line in the log does not help the user who is then told that it worked.
      - <<: &in_javascript {languages: [typescript, tsx, javascript], kinds: [source], exclude_roles: [script, mock, scaffold]}
        trigger: '\}\s*(?:toast\.success|message\.success|set\w*(?:Success|Saved|Sent)\(true|(?:alert|setMessage|setStatus)\(.\w* ?(?i:saved|sent|success))'
        ast:
          kind: catch_clause
          regex: &only_logs '^[^{]*\{\s*((//.*|/\*.*\*/|(console|logger)\.\w+\(.*\);?)\s*)*\}$'
          follows: {regex: '\bawait\b'}
          inside:
            precedes: {regex: '^((toast|message)\.success|set\w*(Success|Saved|Sent)\(true|(alert|setMessage|setStatus)\(.\w* ?(?i:saved|sent|success))'}
          not: {follows: {regex: '(?i)cache|audit|activity_?log|analytics|track|notif|refresh|refetch|clipboard'}}
        note_when: *said_to_be_optional
      - <<: *in_javascript
        trigger: ['\bcatch\b', '\}\s*(?:return |res\.).*\b(?:success|ok): true']
        utils: *stakes
        ast:
          kind: catch_clause
          regex: *only_logs
          follows: {matches: write}
          inside:
            precedes: {regex: '^(return |res\.).*\b(success|ok): true'}
            # After other work, it may be an extra, and the success is that of the other work.
            not: {follows: {stopBy: end, regex: '\bawait\b'}}
        note_when: *said_to_be_optional
      - <<: *in_python
        trigger: ['\bexcept\b', 'return .*"(?:(?:success|ok)": True|status": "(?:ok|success))']
        utils: *stakes
        ast:
          kind: except_clause
          regex: '^except( Exception( as \w+)?)?:\s*((#|pass\b|print\(|(logger|logging|log)\.).*\s*)+$'
          follows: {stopBy: end, kind: block, matches: write}
          inside:
            precedes: {regex: '^return .*"((success|ok)": True|status": "(ok|success))'}
            not: {follows: {stopBy: end, matches: write}}
        note_when: *said_to_be_optional
      # The user asked for it and is shown nothing. A comment that only names the failure gives no reason.
      - <<: *in_javascript
        trigger: &names_failure '\bcatch\s*(?:\([^()]*\))?\s*\{\s*(?://|/\*) *(?i:(?:failed|unable|could ?n.t|cannot|handle errors?|error \pL+ing)\b[\pL ]*|[\pL ]+ failed)\.? *(?:\*/)?\s*\}'
        utils: *stakes
        ast:
          kind: catch_clause
          regex: *names_failure
          follows: {regex: '\bawait\b', matches: write}
          inside: {stopBy: end, has: {field: name, regex: '^(handle|on)[A-Z]'}}
          not: {regex: '(?i)\b(but|so|will|keeps?|retry|fall ?back|already|silently)\b'}
        note_when: *said_to_be_optional
      # A spinner stops as if the work were done, or the request that the `try` answers gets no answer.
      - <<: *in_javascript
        trigger: *says_nothing
        utils: *stakes
        ast:
          kind: catch_clause
          matches: silent
          follows: {regex: '\bawait\b'}
          any:
            - precedes: &stops_loading {regex: '(?i)^(finally \{[^}]*)?[\w.]*(loading|saving|sending|submitting)(\(|(\.value)? = )false'}
            - inside: {precedes: *stops_loading}
            - follows: {regex: '\b(res|reply)\.(json|send|status)\([^)]|\breturn (\w*Response\.json|new Response)\(|\btoast\.success\('}
          # A mutation reports its own failure.
          not: {follows: {regex: '\bmutateAsync\('}}
      # The user's own request fails, and only the console hears of it.
      - <<: *in_javascript
        trigger: ['\bmethod: .(?:POST|PUT|PATCH|DELETE)', '\bcatch\s*(?:\([^()]*\))?\s*\{\s*console\..*\s*\}']
        utils: *stakes
        ast:
          kind: catch_clause
          regex: '^[^{]*\{\s*console\.\w+\(.*\);?\s*\}$'
          follows: {regex: '\bawait fetch\([\s\S]*\bthrow new Error\(', matches: write}
          inside: {stopBy: end, has: {field: name, regex: '^(handle|on)[A-Z]'}}
        when_file: '\buseState\b|\bref\('
        note_when: *said_to_be_optional
      - languages: [typescript, tsx, javascript, vue, svelte]
        kinds: [source]
        exclude_roles: [script, mock, scaffold]
        trigger: '\}\)\s*\.finally\('
        regex: '\.catch\(\(\w*\) => \{\s*(?:(?://|/\*) *(?i:ignor|silen|swallow|no-?op|do nothing|empty)\pL*(?: \pL+)? *(?:\*/)?\s*)?\}\)\s*\.finally\([^;]{0,60}(?i:loading)(?:\(|(?:\.value)? = )false'
      # The server answers 500, and nothing anywhere says why. The caller does hear of it, so only money makes it a flag.
      - <<: *in_javascript
        level: note
        flag_when: &about_money {regex: '(?i)payment|payout|checkout|refund|withdraw|transfer|charge'}
        trigger: '\bcatch\s*(?:\([^()]*\))?\s*\{\s*(?:return |res\.|reply\.|throw new )[^;]*(?:\b500\b|InternalServerError)'
        ast:
          kind: catch_clause
          follows: {regex: '\bawait\b'}
          has:
            field: body
            has: {nthChild: 1, regex: '^(return |res\.|reply\.|throw new )[\s\S]*(\b500\b|InternalServerError)'}
          not:
            any:
              - all:
                  - has: {field: parameter, pattern: $ERROR}
                  - has: {field: body, has: {stopBy: end, pattern: $ERROR, not: {kind: property_identifier}}}
              - has: {field: body, has: {nthChild: 2}}
      # A query that fails gives the same answer as one that finds nothing. For a read, that is often the fallback that is wanted.
      - <<: *in_javascript
        level: note
        flag_when: {regex: '\.(?:create|update|upsert|delete)\w*\(', lines: 5, within: code}
        trigger: '\bcatch\s*(?:\([^()]*\))?\s*\{\s*return (?:\[\]|null|0|undefined)|\.catch\(\(\) => (?:\[\]|0)\)'
        utils:
          query: {regex: '\bawait (this\.)?((prisma|db|tx|pool|\w*[rR]epo(sitory)?)\s*\.|supabase\s*\.(from|rpc)\(|[A-Z]\w+\.(find|count|aggregate)\w*\()'}
        ast:
          any:
            - kind: catch_clause
              regex: '\{\s*return (\[\]|null|0|undefined);?\s*\}$'
              # These say "nothing" by throwing.
              follows: {matches: query, not: {regex: 'Or(Throw|Fail)\('}}
            - {kind: await_expression, regex: '\.catch\(\(\) => (\[\]|0)\)$', matches: query}
      # Money is not recorded, and the function goes on as if it were.
      - <<: *in_javascript
        trigger: &writes_money 'from\(.\w*(?:ledger|payment|invoice|commission|payout|refund|transaction|wallet)s?.\)\s*\.(?:insert\(|upsert\(|update\([^;]*?\b(?:status|amount|balance|paid))'
        ast:
          kind: if_statement
          regex: &logs_error '^if \(\w*[eE]rr(or)?\)\s*(\{\s*((//.*|(console|logger)\.\w+\(.*\);?)\s*)+\}|(console|logger)\.\w+\(.*\);?)$'
          follows: {regex: *writes_money}
      # For any other table, the log is a trace. It is a flag only where the very next step says that the write worked.
      - <<: *in_javascript
        level: note
        flag_when: {regex: '(?:console|logger)\.\w+\(.*\);?\s*\}?\s*(?:return [^;\s]|toast\.success)', lines: 2, within: code}
        trigger: ['\.from\(', '\bif \(\w*[eE]rr(?:or)?\)\s*(?:\{\s*(?://.*\s*)*)?(?:console|logger)\.']
        ast:
          kind: if_statement
          regex: *logs_error
          follows:
            kind: lexical_declaration
            any:
              - regex: '\.from\(.\w+.\)\s*(//.*\s*)*\.(insert|upsert)\('
              # After other work, an update is mostly bookkeeping.
              - regex: '\.from\(.\w+.\)\s*(//.*\s*)*\.(update|delete)\('
                inside: {inside: {any: [{kind: function_declaration}, {kind: method_definition}, {kind: arrow_function}]}}
                not: {follows: {stopBy: end, regex: '\bawait\b'}}
            not:
              any:
                - regex: *writes_money
                - regex: *not_counted_on
                - regex: '\.from\(.(\w+_)?(logs?|events?|history|activit(y|ies)|views?|usage|attempts)(_\w+)?.\)'
          not: {inside: {stopBy: end, any: [{kind: catch_clause}, {kind: finally_clause}]}}
          # The error may still be thrown or returned further down.
          all: [{not: {precedes: {regex: '^(if \(|return |throw )[^;]*\b\w*[eE]rror\b[^:]', not: {regex: 'console\.'}}}}]
        note_when: *said_to_be_optional
      # Supabase's error becomes an empty list or a zero.
      - <<: *in_javascript
        level: note
        trigger: ['\.(?:from|rpc)\(', '[eE]rr(?:or)?(?: \|\| [^()]*)?\)\s*(?:\{\s*)?return (?:\[\]|0)|[eE]rr(?:or)? \? (?:\[\]|0) :']
        utils:
          # To `single()`, a missing row is an error too.
          query: {kind: lexical_declaration, regex: '^const \{[^}]*\berror\b[^}]*\} = await [^;]*\.(from|rpc)\(', not: {regex: '\.single\('}}
        ast:
          any:
            - {kind: if_statement, regex: '^if \(\w*[eE]rr(or)?( \|\| [^()]*)?\)\s*(\{\s*)?return (\[\]|0);?\s*\}?$'}
            - {any: [{kind: lexical_declaration}, {kind: return_statement}], regex: '^(const \w+ =|return) \w*[eE]rr(or)? \? (\[\]|0) :'}
          follows: {stopBy: {not: {kind: comment}}, matches: query}
      # The server starts without its database, and no log says why. A comment does not tell the operator.
      - <<: *in_python
        trigger: ['def (?:lifespan|\w*startup\w*|create_app|init_db)\(', '\bexcept\b.*:\s*(?:#.*\s*)*pass']
        ast:
          kind: except_clause
          regex: '^except( (Base)?Exception( as \w+)?)?:\s*(#.*\s*)*pass( +#.*)?$'
          follows:
            stopBy: end
            kind: block
            regex: '(?i)postgres|mongo|database|\bconnect\w*\(|migrat|create_(all|pool)|\bdb\b|_db\('
            not: {regex: '(?i)close|dispose|disconnect|shutdown|\b(alter|create) (table|index)'}
          inside: {stopBy: end, kind: function_definition, has: {field: name, regex: '^(lifespan|\w*startup\w*|create_app|init_db)$'}}
      # A transaction is undone, and its caller is not told.
      - <<: *in_javascript
        trigger: '\bcatch\s*(?:\([^()]*\))?\s*\{\s*await .*(?i:rollback).*\s*\}'
        ast:
          kind: catch_clause
          regex: '^[^{]*\{\s*await [\w.]+(\.rollback\w*\(\)|\(.ROLLBACK.\));?\s*\}$'
          not: {inside: {stopBy: end, kind: catch_clause}}
      # Each failure comes back as a value, and nothing looks at it.
      - <<: *in_javascript
        trigger: '^[ \t]*await Promise\.allSettled\('
        utils: *stakes
        ast: {kind: expression_statement, regex: '^await Promise\.allSettled\(', matches: write, not: {regex: '\bcatch\b'}}
        note_when: *said_to_be_optional
      - <<: *in_python
        level: note
        within: code
        trigger: 'return_exceptions=True'
        regex: '\w = await (?:asyncio\.)?gather\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*return_exceptions=True'
        unless_near: {regex: '\b(?:raise|print)\b|\.(?:error|exception|warning|cancel)\(|Exception\)?\):|\bif isinstance\(\w+, \w*Exception\)|\breturn results?\b', lines: 15, within: code}
      # Python's forms of the bare 500 and of the query that answers "nothing", and a rollback that tells no one.
      - <<: *in_python
        level: note
        flag_when: [*about_money, {regex: '\.(?:commit|rollback)\(', lines: 2, within: code}]
        trigger: 'except(?: Exception(?: as \w+)?)?:\s*(?:raise HTTPException|return (?:None|\[\]|0)|.*\.rollback\()'
        ast:
          kind: except_clause
          any:
            - regex: '^except( Exception( as \w+)?)?:\s*raise HTTPException\(\s*(status_code=)?(500|status\.HTTP_500\w+)(,\s*(detail=)?["''][^"'']*["''])?,?\s*\)$'
            - regex: '^except( Exception( as \w+)?)?:\s*(await )?[\w.]+\.rollback\(\)$'
              not: {inside: {stopBy: end, kind: except_clause}}
            - regex: '^except( Exception( as \w+)?)?:\s*return (None|\[\]|0)$'
              follows: {stopBy: end, kind: block, regex: '\b(db|session)\.(query|exec(ute)?|scalars?)\(|\w*repo(sitory)?\.\w+\(|\.objects\.'}
      # A check of rights that lets everyone in when it fails.
      - <<: *in_javascript
        trigger: '\bcatch\s*(?:\([^()]*\))?\s*\{\s*return true\b'
        ast:
          kind: catch_clause
          regex: '\{\s*return true;?\s*\}$'
          inside:
            stopBy: end
            has: {field: name, regex: '^(is(Admin|Authori[sz]ed|Authenticated|Allowed)|has(Access|Permission|Role)|can(Access|Activate)|verify|authori[sz]e)'}
      # Spring's last resort, which cannot log an exception that it does not take.
      - languages: [java, kotlin]
        kinds: [source]
        within: code
        trigger: '@ExceptionHandler'
        regex: '@ExceptionHandler\((?:Exception|Throwable|RuntimeException)(?:\.|::)class\)\s+(?:@.*\s+)*[^(\n]+\(\)'
      # Any failure of what is awaited is taken for a plain "no", or for the end of the work.
      - <<: *in_javascript
        level: note
        trigger: '\bcatch\s*(?:\([^()]*\))?\s*\{\s*(?:return false|break)\b'
        ast:
          kind: catch_clause
          regex: '\{\s*(return false|break);?\s*\}$'
          # To a probe, a failure is the answer.
          follows: {regex: '\bawait\b', not: {regex: '(?i)\breturn true\b|\b(verify\w*|compare\w*|isVisible)\('}}
        # When the database is down, everyone is refused and no log says why.
        flag_when: {regex: '(?i)(?:\.from\(|\.find\w+\(|\bselect\b)(?s:.*)\b(?:role|owner_?id|is_?admin|permissions?)\b(?s:.*)\bcatch\b', lines: 8, within: code-and-strings}
      # The strict form: a comment is no handling.
      - languages: [typescript, tsx, javascript, java, csharp, php]
        kinds: [source]
        exclude_roles: [script, mock, scaffold]
        strict: true
        trigger: '\bcatch\s*(?:\([^()]*\))?\s*\{\s*/[/*]'
        ast: {kind: catch_clause, has: {field: body, regex: '^\{\s*((//.*|/\*([^*]|\*+[^*/])*\*+/)\s*)+\}$'}}
      - languages: [typescript, tsx, javascript, vue, svelte]
        kinds: [source]
        exclude_roles: [script, mock, scaffold]
        strict: true
        trigger: '\.catch\('
        regex: '^[^/*\n]*\.catch\((?:\(\w*\) =>|\w+ =>|function ?\(\w*\)) \{\s*(?:(?://.*|/\*.*\*/)\s*)+\}\)'
      - <<: *in_python
        strict: true
        trigger: '\bexcept\b.*:\s*(?:#.*\s*)*(?:pass|continue|\.\.\.)'
        regex: '^[ \t]*except\b[^:\n]*:\s*(?:(?:#.*\s*)+(?:pass|continue|\.\.\.)\b.*|(?:pass|continue|\.\.\.) +#.*)'
      - languages: [dart]
        kinds: [source]
        exclude_roles: [script, mock, scaffold]
        trigger: *says_nothing
        regex: '^[ \t]*\} (?:on (?:Exception|Object) )?catch \([^()]*\) \{\s*(?:// *\pL+$\s*)?\}'
        level: note
        flag_when: {regex: '\btry \{[^{}]*\bawait [\w.]*(?:\b(?:save|delete|charge|refund|transfer)\w*\(|\bfrom\([^()]*\)\s*\.(?:insert|upsert|update|delete)\()', lines: 4, within: code}
    examples:
      bad:
        - {path: lib/shop.dart, code: "void run() async {\n  try {\n    await orders.save(order);\n  } catch (e) {}\n}\n"}
        - try { await save(order); } catch (error) {}
        - saveOrder(order).catch(() => {});
        - "const handlePay = async () => {\n  try { await fetch('/pay', { method: 'POST' }); } catch {\n    // Payment failed\n  }\n};"
        - "async function onRemove(id) {\n  try { await api.delete(id); } catch (error) { /* Could not remove it. */ }\n}"
        - saveOrder(order).catch(() => { /* ignore */ });
        - "try { await deleteOrder(id); } catch {\n  // Silently ignore.\n}"
        - {path: pay.py, code: "try:\n    save(order)\nexcept Exception:\n    pass  # ignore\n"}
        - "api.delete('/orders/1').catch(() => {\n  // ignore\n});"
        - {path: pay.py, code: "with contextlib.suppress(Exception):\n    db.commit()\n"}
        - await Promise.allSettled(orders.map((order) => saveOrder(order)));
        - "try { await client.query('COMMIT'); } catch (error) {\n  await client.query('ROLLBACK');\n}"
        - loadOrders().then(setOrders).catch(() => {}).finally(() => setLoading(false));
        - try { orders.value = await loadOrders(); } catch {} finally { loading.value = false; }
        - {path: pay.py, code: "try:\n    db.commit()\nexcept Exception:\n    db.rollback()\n"}
        - "const { error } = await supabase.from('payments').insert(row);\nif (error) {\n  console.error(error);\n}"
        - {path: pay.py, code: "try:\n    save(order)\nexcept Exception:\n    pass\n"}
        - {path: Pay.java, code: "try { save(order); } catch (IOException e) {\n}\n"}
        - {path: src/shop.ts, code: "await save().catch(() => undefined);\n"}
        - {path: src/shop.ts, code: "await save().catch(() => null);\n"}
        - {path: shop.go, code: "func F() {\n\tif err := g(); err != nil {\n\t}\n}\n"}
        - {path: shop.go, code: "func F() {\n\terr := g()\n\t_ = err\n}\n"}
        - "try { await putOrder(order); } catch (error) {\n  console.error(error);\n}\ntoast.success('Saved');"
        - "async function hasAccess(user) {\n  try { return await askPolicy(user); } catch { return true; }\n}"
        - {path: Errors.java, code: "class Errors {\n  @ExceptionHandler(Exception.class)\n  public Reply other() { return FAILED; }\n}\n"}
        - "async function isStaff(id) {\n  try { return (await db.user.findUnique({ id })).role === 'staff'; } catch { return false; }\n}"
        - "async function put(order) {\n  try { await saveOrder(order); } catch (error) { console.error(error); }\n  return { ok: true };\n}"
        - "async function put(order) {\n  try { await saveOrder(order); } catch { /* ignore */ }\n  return { success: true };\n}"
        - path: pay.py
          code: "def put(order):\n    try:\n        save(order)\n    except Exception:\n        log.warning('no')\n    return {\"ok\": True}\n"
        - {path: pay.py, code: "try:\n    save(order)\nexcept Exception:\n    # Ignore errors\n    pass\n"}
        - {path: main.py, code: "async def lifespan(app):\n    try:\n        await pool.connect()\n    except Exception:\n        # It may be down on a laptop.\n        pass\n    yield\n"}
        - "async function place(lines) {\n  const { error } = await supabase.from('order_lines').insert(lines);\n  if (error) console.error(error);\n  return { placed: true };\n}"
        - "async function rename(id, name) {\n  const { error } = await supabase.from('shops').update({ name }).eq('id', id);\n  if (error) {\n    console.error(error);\n  }\n  toast.success('Renamed');\n}"
        - "try { res.json(await pay(order)); } catch {\n  res.status(500).json({ error: 'Payment failed' });\n}"
        - "async function rename(id, data) {\n  try { return await prisma.shop.update({ where: { id }, data }); } catch { return null; }\n}"
        - "try { await orders.save(order); forget(cacheKey); } catch {\n  // Fail silently\n}"
        - "try { res.json(await listOrders()); } catch (error) {}"
        - "try { await book(room); } catch {} finally { setSaving(false); }"
        - "const [room] = useState();\nasync function handleBook() {\n  try {\n    const reply = await fetch('/book', { method: 'POST' });\n    if (!reply.ok) throw new Error('Refused');\n  } catch (error) {\n    console.error(error);\n  }\n}"
        - {path: pay.py, code: "try:\n    accounts.create_customer(form)\nexcept Exception:\n    pass\n"}
      note:
        - "const { error } = await supabase.from('order_lines').insert(lines);\nif (error) console.error(error);"
        - "async function rename(id, name) {\n  const { error } = await supabase.from('shops').update({ name }).eq('id', id);\n  if (error) {\n    console.error(error);\n  }\n}"
        - "try { await tellPartner(order); } catch { /* Best effort. */ }\ntoast.success('Saved');"
        - 'prisma.hold.delete({ where: { seat } }).catch(() => {});'
        - {path: pay.py, code: "found = await asyncio.gather(a(), b(), return_exceptions=True)\nrates = [rate for rate in found if isinstance(rate, Rate)]\n"}
        - {path: pay.py, code: "def orders():\n    try:\n        return db.query(Order).all()\n    except Exception:\n        return []\n"}
        - const orders = await db.select().from(table).catch(() => []);
        - "async function orders() {\n  try { return await prisma.order.findMany(); } catch { return []; }\n}"
        - {path: pay.py, code: "try:\n    ship(order)\nexcept Exception:\n    raise HTTPException(status_code=500)\n"}
        - "try { await ship(order); } catch {\n  throw new InternalServerErrorException('Failed');\n}"
        - "try { res.json(await listOrders()); } catch (error) {\n  res.status(500).json({ error: 'Failed' });\n}"
        - 'async function share(link) { try { await navigator.clipboard.writeText(link); } catch {} }'
        - "try { reason = (await res.json()).error; } catch {}"
        - "try { await booking.mutateAsync(room); toast.success('Booked'); } catch {}"
        - "async function tags() {\n  const { data, error } = await supabase.from('tags').select();\n  return error ? [] : data;\n}"
        - {path: lib/shop.dart, code: "void run() async {\n  try {\n    await warmUp();\n  } catch (_) {}\n}\n"}
        - try { await cache.save(order); } catch {}
        - try { await save(order); } catch (error) { try { await db.orders.delete(id); } catch {} throw error; }
        - "async function isOwner(id) {\n  try { return (await load(id)).mine; } catch { return false; }\n}"
        - {path: pay.py, code: "try:\n    warm_up()\nexcept Exception:\n    pass\n"}
        - {path: src/shop.ts, code: "try { await f(); } catch (e) {\n  // TODO\n}\n"}
        - {path: src/shop.ts, code: "try { data = JSON.parse(s); } catch (e) {}\n"}
        - {path: src/shop.ts, code: "f().then(g).catch(function () {});\n"}
        - 'prisma.key.update({ where, data: { lastUsedAt } }).catch(() => {});'
      strict:
        - "async function onSave() {\n  try { await save(order); } catch {\n    // Failed but the next sync saves it\n  }\n}"
        - "try { await save(order); } catch {\n  // The next sync saves it again.\n}"
        - "save(order).catch(() => { /* The next sync saves it. */ });"
        - {path: pay.py, code: "try:\n    save(order)\nexcept Exception:\n    pass  # The next sync saves it.\n"}
      good:
        - "const { error } = await supabase.from('mail_logs').insert(row);\nif (error) console.error(error);"
        - "async function add(row) {\n  const { error } = await supabase.from('shops').insert(row);\n  if (error) console.error(error);\n  return { error };\n}"
        - try { socket.close(); } catch {}
        - video.play().catch(() => {});
        - "try { res.json(await listOrders()); } catch (problem) {\n  res.status(500).json({ error: report(problem) });\n}"
        - "try { res.json(await listOrders()); } catch (error) {\n  res.status(500).json({ error });\n}"
        - const results = await Promise.allSettled(orders.map((order) => saveOrder(order)));
        - "const { error } = await supabase.from('payments').insert(row);\nif (error) {\n  throw error;\n}"
        - {path: pay.py, code: "try:\n    db.commit()\nexcept Exception:\n    db.rollback()\n    raise\n"}
        - path: pay.py
          code: "found = await gather(a(), return_exceptions=True)\nfor rate in found:\n    if isinstance(rate, Exception):\n        log.error(rate)\n"
        - {path: pay.py, code: "found = await gather(a(), return_exceptions=True)\nfailed = [rate for rate in found if isinstance(rate, Exception)]\n"}
        - "async function order(id) {\n  try { return await prisma.order.findUniqueOrThrow({ where: { id } }); } catch { return null; }\n}"
        - 'const script = "try { run(); } catch (e) {}";'
        - {path: pay.py, code: "try:\n    path.unlink()\nexcept FileNotFoundError:\n    pass\n"}
        - {path: Pay.java, code: "try { save(order); } catch (IOException ignored) {}\n"}
        - "function theme() {\n  try { return readTheme(); } catch {}\n  return 'light';\n}"
        - {path: pay.py, code: "def label(order):\n    try:\n        return order.shop.name\n    except Exception:\n        pass\n    return '?'\n"}
        - {path: scripts/load.ts, code: "try { await save(order); } catch {}\n"}
        - "async function close(id) {\n  await settle(id);\n  try { await sendReceipt(id); } catch (error) { console.error(error); }\n  return { ok: true };\n}"
        - "async function put(order) {\n  await saveOrder(order);\n  try { await saveCopy(order); } catch (error) { logger.warn(error); }\n  return { success: true };\n}"
