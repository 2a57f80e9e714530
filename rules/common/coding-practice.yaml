domain: common

patterns:
  - id: common.fail-visibly
    title: Let a failure look like a failure
    why: An empty list or a default returned from a `catch` reads as "no data", so nobody learns that something broke.
    fix: Catch only what you can handle, keep the cause when you rethrow, and never fall back to invented data.
    keywords: [error handling, fallback, graceful degradation, exception, gestion des erreurs, repli, mode dégradé]

  - id: common.parse-outside-data
    title: Parse outside data in place of casting it
    why: A cast on JSON from a model, a file or another service checks nothing, so the fault shows up far from its cause.
    fix: Take it as `unknown`, parse it with a schema where it enters, and derive the type from that schema.
    keywords: [JSON, external API, third party, LLM, scraper, parse, API externe, service tiers]
    stack: [typescript]

  - id: common.exhaustive-cases
    title: Handle a new status or kind everywhere
    why: A value added to an enum falls silently into the default branch of each switch, filter and label map.
    fix: Search for every use of the type, and make switches exhaustive so that the compiler finds the next one.
    keywords: [enum, new status, new role, new type, union, énumération, nouveau statut, nouveau rôle]

  - id: common.secrets-from-the-environment
    title: Keep keys out of the repository
    why: A key pasted into code, a story or an agent's settings stays in the history after it is deleted.
    fix: Read it from the environment with no default, and add only its name to `.env.example`.
    keywords: [api key, secret, credential, environment variable, SMTP, clé API, variable d'environnement]

  - id: common.standard-cryptography
    title: Encrypt with a vetted construction
    why: A reused nonce or a missing authentication tag breaks the encryption while every test passes.
    fix: Use AES-256-GCM or libsodium with a fresh nonce each time. Store a key id beside the data, so that keys can rotate.
    keywords: [encrypt, encryption, at rest, key rotation, KMS, chiffrement, chiffrer, rotation des clés]

  - id: common.untrusted-model-output
    title: Treat a language model's output as user input
    why: Any text that the model reads can steer it, so its answer can carry an attack or an invented id.
    fix: Validate it against a schema, check its tool calls against the user's rights, and never run or render it raw.
    keywords: [LLM, prompt, OpenAI, Anthropic, Gemini, chatbot, tool call, AI agent, IA générative, modèle de langage]
