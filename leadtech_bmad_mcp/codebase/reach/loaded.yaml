# The files that a framework, a tool or a platform loads without an import.
#
# `files` are globs as in .gitignore, which match below any folder. An entry with `packages` or `beside` holds only
# where a manifest above the file lists one of the packages, or a folder above it has one of the files.

- name: Programs
  files:
    - '{main,server,cli,worker,bootstrap,preload,lambda,handler,__main__,run,manage,wsgi,asgi}.*'
    - 'main_*.{dart,py}'
    - 'src/index.*'
    - '/lib/index.*'
    - '{app,application}.{js,mjs,cjs,ts,py}'
    - '{bin,public,static,assets,www,wwwroot}/'
    - '/{tool,tools}/'
    - '{sw,service-worker,*.worker}.*'

- name: Configuration and declarations
  files:
    - '*.{config,conf,setup,d}.*'
    - '.*'
    - '{gulpfile,Gruntfile,setupTests,setupProxy,global-setup,global-teardown}.*'
    - '{setup,conf,conftest,noxfile,fabfile,locustfile,sitecustomize,__init__}.py'
    - '*.pyi'

- name: Migrations
  files: ['{migrations,migration,alembic,versions}/', '*.{entity,subscriber}.*']

- name: React Native, whose bundler picks a file for each platform
  files: ['*.{ios,android,native,web}.*']

- name: Next.js, by names that nothing else uses
  files:
    - 'app/**/{page,layout,template,route,default,loading,error,global-error,not-found,global-not-found}.*'
    - 'app/**/{forbidden,unauthorized,sitemap,robots,manifest,icon,icon?,apple-icon,opengraph-image,twitter-image}.*'
    - 'pages/{_app,_document,_error}.*'
    - 'pages/api/'
    - '{instrumentation,instrumentation-client,mdx-components}.*'
    - 'i18n/request.*'

- name: Next.js
  packages: [next]
  beside: [next.config.js, next.config.mjs, next.config.ts]
  files: [pages/]

- name: Expo Router
  packages: [expo-router]
  beside: [_layout.tsx, _layout.jsx, _layout.js]
  files: [app/]

- name: Expo
  packages: [expo]
  files: ['App.*', plugins/]

- name: Nuxt
  packages: [nuxt]
  beside: [nuxt.config.js, nuxt.config.ts]
  files:
    - '{pages,layouts,components,composables,utils,middleware,plugins,modules,server,stores,shared}/'
    - '{app,error}.vue'
    - 'router.options.*'

- name: Plugins that import by name
  packages: [unplugin-auto-import, unplugin-vue-components]
  files: ['{components,composables,stores,utils}/']

- name: Routes by file
  packages: [astro, gatsby, vike, vite-plugin-pages, unplugin-vue-router, '@docusaurus/core', '@generouted/react-router']
  files: ['{pages,layouts,theme,templates}/', 'gatsby-*.*', 'actions/index.*']

- name: SvelteKit
  files: ['+*', 'src/hooks.*', src/params/]

- name: Remix, React Router, TanStack, SolidStart and Qwik
  packages:
    - '@remix-run/react'
    - '@remix-run/dev'
    - '@react-router/dev'
    - '@tanstack/react-router'
    - '@solidjs/start'
    - '@builder.io/qwik-city'
  files: [routes/, '{root,routes,router}.*', 'entry[.-]*']

- name: Fastify's autoload
  packages: ['@fastify/autoload', fastify-autoload, fastify-cli]
  files: ['{routes,plugins}/']

- name: Django, by names that nothing else uses
  files: ['{settings,local_settings,urls,admin,apps}.py', '{management/commands,templatetags}/', 'settings/*.py']

- name: Django
  packages: [django]
  beside: [manage.py, apps.py]
  files: ['{models,tasks,checks,wagtail_hooks,search_indexes,translation}.py', 'models/*.py']

- name: Celery
  packages: [celery]
  files: ['{tasks,celery,celery_app,celeryconfig}.py']

- name: Serverless functions
  files:
    - 'supabase/functions/*/index.*'
    - 'functions/*/index.*'
    - 'netlify/{functions,edge-functions}/'
    - '{lambda_function,function_app}.py'
    - '{lambdas,convex}/'

- name: Vercel
  packages: ['@vercel/node', '@vercel/functions', vercel]
  beside: [vercel.json, vercel.ts, .vercelignore]
  files: ['/api/']

- name: Cloudflare Pages, Azure, Netlify, Redwood and Twilio
  packages:
    - '@azure/functions'
    - wrangler
    - '@cloudflare/workers-types'
    - '@netlify/functions'
    - '@redwoodjs/api'
    - twilio-run
  beside: [host.json, wrangler.toml, wrangler.json, wrangler.jsonc, netlify.toml]
  files: ['{functions,edge-functions}/']

- name: Azure Functions with a folder for each
  beside: [function.json]
  files: ['/index.*']

- name: Amplify
  files: ['amplify/backend.*', 'amplify/backend/function/*/src/index.*']

- name: Nitro and Fresh
  packages: [nitropack, nitro]
  beside: [nitro.config.ts, nitro.config.js, fresh.config.ts, fresh.gen.ts]
  files: ['{api,routes,middleware,plugins,tasks,islands}/']

- name: Strapi and Medusa
  packages: ['@strapi/strapi', '@medusajs/medusa']
  files: ['/src/{api,admin,extensions,jobs,links,middlewares,policies,subscribers}/', /config/]

- name: oclif
  packages: ['@oclif/core']
  files: ['{commands,hooks}/']

- name: React Email's preview server
  packages: [react-email]
  files: [/emails/, previews/]

- name: Trigger.dev
  packages: ['@trigger.dev/sdk']
  files: [trigger/]

- name: The top of a package
  files: ['/{,src/}{index,middleware,proxy}.{js,mjs,cjs,jsx,ts,tsx}']
