domain: common

red_flags:
  - id: common.undeclared-env
    title: A required environment variable is not declared
    why: Whoever sets up or deploys the project goes by the sample and the schema, and finds the gap when the code fails.
    fix: Add the variable to the env sample, with a placeholder, and to the schema if there is one. Or give it a default.
    keywords: [environment variable, env, api key, configuration, "variable d'environnement"]
    match:
      changed: {check: references.environment}
    words:
      set_by_the_platform:
        - NODE_ENV|NODE_OPTIONS|PORT|HOST|HOSTNAME|HOME|PATH|PWD|USER|USERNAME|USERPROFILE|SHELL|LANG|TZ|TERM|UID|GID
        - TMP|TEMP|TMPDIR|APPDATA|LOCALAPPDATA|XDG_\w+|CI|DEBUG|PYTHONPATH|VIRTUAL_ENV|DJANGO_SETTINGS_MODULE
        - MODE|DEV|PROD|SSR|BASE_URL|PUBLIC_URL|NEXT_RUNTIME|NEXT_PHASE|EXPO_OS|EAS_BUILD\w*|JEST_\w+|VITEST\w*
        - (NEXT_PUBLIC_)?VERCEL(_ENV|_REGION|_\w*URL|_GIT_\w+|_DEPLOYMENT_ID)?|NETLIFY|DEPLOY_\w*URL|CF_PAGES\w*
        - RAILWAY_\w+|RENDER(_\w+)?|FLY_\w+|DYNO|K_SERVICE|K_REVISION|KUBERNETES_\w+|DENO_\w+|COMPOSE_PROJECT_NAME
        - AWS_(DEFAULT_)?REGION|AWS_LAMBDA_\w+|AWS_EXECUTION_ENV|LAMBDA_\w+|CDK_DEFAULT_\w+|GCLOUD_PROJECT
        - GITHUB_(ACTIONS|SHA|REF\w*|RUN_\w+|REPOSITORY|WORKSPACE|OUTPUT|ENV|EVENT_\w+|STEP_SUMMARY)|RUNNER_\w+|CI_\w+
      # In Supabase's edge functions only.
      set_by_supabase: ['SUPABASE_\w+', 'SB_\w+']
      # The paths of files that can set a variable as the project is built.
      build_configurations: ['(^|/)(next|vite|webpack|astro|rsbuild)\.config\.\w+$']
      # For these, a fallback to a text is no default.
      credentials: ['(SECRET|(API|SECRET|SIGNING|ENCRYPTION)_KEY)$']
      # Code that is handed one of these seldom works without it. Any other name that is only passed on gives a note.
      connections: ['(KEY|SECRET|TOKEN|_UR[LI])$']
      # The paths of the documents that tell how to set the project up.
      guides: ['(?i)readme|set-?up|install|deploy|config|getting.started']
      # The paths of the settings whose variables a server or a pipeline sets. A Compose file is never one.
      deployments: ['\b(prod|production|staging)\b']
    examples:
      bad:
        - base: {.env.example: "DATABASE_URL=\n"}
          files: {src/mail.ts: 'export const mailer = connect(process.env.MAIL_URL!);'}
        - base: {.env.example: "MAIL_URL=\nLOG_LEVEL=\n", shop/mail.py: "import os\nURL = os.environ['MAIL_URL']\n"}
          files: {.env.example: "LOG_LEVEL=\n"}
        - base: {.env.example: "MAIL_URL=\n"}
          files: {src/start.ts: "const required = ['MAIL_URL', 'MAIL_KEY'];\nfor (const name of required) assert(process.env[name]);"}
      good:
        - base: {.env.example: "MAIL_URL=\n"}
          files: {src/env.ts: "z.object({ SHOP_URL: z.preprocess((url) => url || HERE, z.url()) }).parse(process.env);"}
        - base: {.env.example: "MAIL_URL=\n"}
          files: {src/mail.ts: 'export const mailer = connect(process.env.MAIL_URL!, process.env.MAIL_RETRIES ?? 3);'}
