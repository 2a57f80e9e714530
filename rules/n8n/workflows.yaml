domain: n8n

red_flags:
  - id: n8n.inline-credential
    title: A credential is typed into a node
    why: Node parameters go in clear into every export and every copy of the workflow.
    fix: Revoke it, store the new one as an n8n credential, and select that in the node.
    keywords: [n8n, credentials, API key, authorization header, HTTP Request node, identifiants, clé API, en-tête]
    stack: [n8n]
    match:
      languages: [json]
      trigger: ['n8n-nodes-\w+\.', '(?i)authorization|key|token|secret|password']
      secret: true
      ast:
        kind: pair
        any:
          # A header, a query parameter or a field of a Set node.
          - regex: '^"value"\s*:\s*"=?((Bearer|Basic|Token|Bot) )?[\w+/=.:~!@#%*-]{8,}"$'
            inside:
              has: {regex: '(?i)^"name"\s*:\s*"[\w -]*(authorization|api[-_ ]?key|access[-_]?key|token|secret|password)"$'}
          - regex: '^"(password|apiKey|(access|api)Token|(client)?[sS]ecret)"\s*:\s*"[\w+/.:~!@#%*-][\w+/=.:~!@#%*-]{7,}"$'
          - regex: '(?i)^"url"\s*:\s*"[^"]*([?&](api_?key|key|(access_)?token|secret|appid)=[\w.-]{16,}|/bot\d+:[\w-]{20,})'
          - regex: '(?i)^"(jsonHeaders|headerParametersJson|jsCode|functionCode)"\s*:.*Bearer [\w.~+/-]{20,}'
        inside: {kind: pair, regex: '^"(parameters|credentials)"', stopBy: end}
      unless: '(?i)your[-_]|_here|example|placeholder|replace|change-?me|xxx|\*\*\*|redacted|(?-i:[" ][A-Z_]+"$)'
    examples:
      bad:
        - |
          {"type": "n8n-nodes-base.httpRequest", "parameters": {"headerParameters": {"parameters": [
            {"name": "Authorization", "value": "Bearer 4kd8-2mzq-77ab"}]}}}
        - '{"type": "n8n-nodes-base.httpRequest", "parameters": {"url": "https://crm.test/leads?api_key=4kd8-2mzq-77ab-c3"}}'
      good:
        - |
          {"type": "n8n-nodes-base.httpRequest", "parameters": {"headerParameters": {"parameters": [
            {"name": "Authorization", "value": "=Bearer {{ $json.token }}"},
            {"name": "X-Api-Key", "value": "YOUR_API_KEY"}, {"name": "Accept", "value": "application/json"}]}}}
        - '{"type": "n8n-nodes-base.slack", "credentials": {"slackApi": {"id": "7", "name": "Team token"}}}'

  - id: n8n.open-webhook
    title: A webhook has no authentication
    why: Anyone who learns the URL can run the workflow, with its credentials.
    fix: Set Authentication on the node (header, basic or JWT), or verify the sender's signature first.
    keywords: [n8n, webhook, authentication, signature, trigger, authentification, déclencheur]
    stack: [n8n]
    match:
      languages: [json]
      trigger: '"n8n-nodes-base\.webhook"'
      unless_file: 'createHmac|timingSafeEqual|"action"\s*:\s*"hmac"|(?i:headers(?:\.|\[\W+)[\w-]*(?:signature|secret|token|authorization|api-key))'
      ast:
        kind: pair
        regex: '^"path"'
        inside:
          not: {regex: '"authentication"\s*:\s*"\w+Auth"|"ipWhitelist"\s*:\s*"[^"]'}
          inside:
            regex: '^"parameters"'
            inside:
              has: {regex: '^"type"\s*:\s*"n8n-nodes-base\.webhook"'}
              not: {has: {regex: '^"disabled"\s*:\s*true'}}
      # A workflow that only talks to its own machine is a developer's tool.
      note_when: {regex: '://(?:localhost|127\.0\.0\.1)|/workspaces/', whole_file: true}
    examples:
      bad:
        - '{"parameters": {"httpMethod": "POST", "path": "refund"}, "type": "n8n-nodes-base.webhook"}'
        - was: |
            {"type": "n8n-nodes-base.webhook", "parameters": {
              "authentication": "headerAuth",
              "path": "refund"}}
          code: |
            {"type": "n8n-nodes-base.webhook", "parameters": {
              "path": "refund"}}
      good:
        - '{"parameters": {"path": "refund", "authentication": "jwtAuth"}, "type": "n8n-nodes-base.webhook"}'
        - |
          [{"parameters": {"path": "refund"}, "type": "n8n-nodes-base.webhook"},
           {"parameters": {"action": "hmac"}, "type": "n8n-nodes-base.crypto"}]

  - id: n8n.pinned-data
    title: Pinned data is exported with the workflow
    why: It is often a copy of real records, and manual runs use it in place of the node's true output.
    fix: Unpin the node and export again. Keep made-up samples in a fixture file.
    keywords: [n8n, pinned data, pinData, export, test data, données épinglées, données de test]
    stack: [n8n]
    match:
      languages: [json]
      kinds: [source, config]
      trigger: ['n8n-nodes-\w+\.', '"pinData"\s*:\s*\{\s*"']
      ast: {kind: pair, regex: '^"pinData"\s*:\s*\{\s*"'}
      # Most samples are made up. These look like real people, or a real request.
      level: note
      flag_when: {regex: '(?i)"(?:authorization|cookie|x-forwarded-for|iban)"|@(?:gmail|outlook|hotmail|yahoo)\.'}
    examples:
      bad:
        - '{"nodes": [{"type": "n8n-nodes-base.set"}], "pinData": {"Call": [{"json": {"x-forwarded-for": "203.0.113.7"}}]}}'
      note:
        - '{"nodes": [{"type": "n8n-nodes-base.set"}], "pinData": {"Ping": [{"json": {"ok": true}}]}}'
        - '{"nodes": [{"type": "n8n-nodes-base.set"}], "pinData": {"Order": [{"json": {"total": 40}}]}}'
      good: ['{"nodes": [{"type": "n8n-nodes-base.set"}], "pinData": {}}']

  - id: n8n.sql-expression
    title: An expression is built into SQL
    why: n8n pastes the value into the query, so a quote in it changes the query.
    fix: Write `$1`, `$2` in the query, and pass the values in the Query Parameters option.
    keywords: [n8n, Postgres node, MySQL node, SQL, execute query, injection, requête SQL, base de données]
    stack: [n8n]
    match:
      languages: [json]
      trigger: 'n8n-nodes-base\.(?:postgres|mySql|microsoftSql|oracle|snowflake|crateDb|questDb|timescaleDb|googleBigQuery)'
      ast:
        kind: pair
        # Database nodes resolve `{{ }}` in a query with or without the leading `=`.
        regex: '^"(query|sqlQuery)"\s*:.*\{\{[^}]*\$(json|input|node|item|fromAI|\()'
        inside:
          inside:
            inside:
              has:
                regex: '^"type"\s*:\s*"n8n-nodes-base\.(postgres|mySql|microsoftSql|oracle|snowflake|crateDb|questDb|timescaleDb|googleBigQuery)'
    examples:
      bad:
        - |
          {"type": "n8n-nodes-base.postgres",
           "parameters": {"query": "=SELECT id FROM guests WHERE email = '{{ $json.body.email }}'"}}
      good:
        - |
          {"type": "n8n-nodes-base.postgres", "parameters": {
            "query": "SELECT id FROM guests WHERE email = $1", "options": {"queryReplacement": "={{ $json.email }}"}}}
        - |
          [{"type": "n8n-nodes-base.postgres", "parameters": {"query": "SELECT '{{1,2},{3,4}}'::int[]"}},
           {"type": "n8n-nodes-base.gmail", "parameters": {"query": "=Select from {{ $json.sender }}"}}]

  - id: n8n.shell-expression
    title: Outside input is built into a shell command
    why: A quote or `$(...)` in the value runs as a command on the host.
    fix: Check the value against a strict pattern first, or pass it base64-encoded or in a file.
    keywords: [n8n, Execute Command node, SSH node, shell, script, commande]
    stack: [n8n]
    match:
      languages: [json]
      trigger: 'n8n-nodes-base\.(?:executeCommand|ssh)'
      ast:
        kind: pair
        # These come straight from a caller, a chat, a mail or a model. An earlier node may have escaped other fields.
        regex: '^"command"\s*:\s*"=.*\{\{[^}]*(\$fromAI\(|json\.(body|query|headers|chatInput|message\.text|subject)\b|\.fileName\b)'
      unless: 'base64Encode|\.(?:replace|replaceAll|split)\('
    examples:
      bad:
        - '{"type": "n8n-nodes-base.executeCommand", "parameters": {"command": "=zip out {{ $json.body.folder }}"}}'
      good:
        - '{"type": "n8n-nodes-base.executeCommand", "parameters": {"command": "=mkdir run-{{ $execution.id }}"}}'
        - '{"type": "n8n-nodes-base.ssh", "parameters": {"command": "=notify {{ $json.body.text.base64Encode() }}"}}'

  - id: n8n.no-error-handling
    title: An unattended workflow has no error handling
    why: When a run fails, nobody is told.
    fix: Choose an Error Workflow in the workflow's settings, or route the nodes' error outputs to an alert.
    keywords: [n8n, error workflow, Error Trigger, failure, alert, schedule, gestion des erreurs, échec, alerte]
    stack: [n8n]
    level: note
    match:
      languages: [json]
      trigger: ['n8n-nodes-base\.(?:webhook|cron|emailReadImap|\w+Trigger)"', '"connections"']
      unless_file: '"errorWorkflow"\s*:\s*(?:"[^"]|\d)|\.errorTrigger"|"continueErrorOutput"'
      ast:
        kind: pair
        regex: '^"type"\s*:\s*"n8n-nodes-base\.(webhook|cron|emailReadImap|\w+Trigger)"'
      unless: '(?:manual|executeWorkflow|evaluation)Trigger'
    examples:
      bad: ['{"nodes": [{"type": "n8n-nodes-base.scheduleTrigger"}], "connections": {}, "settings": {}}']
      good:
        - '{"nodes": [{"type": "n8n-nodes-base.cron"}], "connections": {}, "settings": {"errorWorkflow": "Alert7"}}'
        - '{"nodes": [{"type": "n8n-nodes-base.manualTrigger"}], "connections": {}}'

  - id: n8n.dropped-error
    title: A node's error output leads nowhere
    why: Failed items vanish, the run counts as a success, and the Error Workflow never starts.
    fix: Connect the error output, or set On Error back to Stop Workflow.
    keywords: [n8n, error output, continue on error, sortie d'erreur]
    stack: [n8n]
    match:
      languages: [json]
      trigger: '"continueErrorOutput"'
      when_file: '"connections"'
      ast:
        kind: pair
        regex: '^"onError"\s*:\s*"continueErrorOutput"'
        all:
          - inside: {has: {regex: '^"name"', has: {field: value, pattern: $NODE}}}
          - not:
              inside:
                stopBy: end
                has:
                  regex: '^"connections"'
                  has:
                    has:
                      # The error output comes after the node's own outputs.
                      regex: '\]\s*,\s*\[\s*\{|null\s*,\s*\[\s*\{'
                      has: {field: key, pattern: $NODE}
    examples:
      bad:
        - |
          {"nodes": [{"name": "Charge", "onError": "continueErrorOutput"}],
           "connections": {"Charge": {"main": [[{"node": "Ship"}], []]}, "Check": {"main": [[], [{"node": "Alert"}]]}}}
      good:
        - |
          {"nodes": [{"name": "Charge", "onError": "continueErrorOutput"}],
           "connections": {"Charge": {"main": [[{"node": "Ship"}], [{"node": "Alert"}]]}}}
