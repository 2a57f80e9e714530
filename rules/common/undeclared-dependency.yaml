domain: common

blocking_rules:
  - id: common.undeclared-dependency
    title: A package is imported that no manifest declares
    why: It works on the machine that happens to have it, and fails after a clean install, in CI or in production.
    fix: Add the package to the manifest of the code that imports it, and update the lock file. Or drop the import.
    phase: 3
    keywords: [dependency, package.json, requirements.txt, pubspec, install, dependance]
    match:
      changed: {check: references.dependencies}
    words:
      # Imports that a runtime or a build gives, with nothing to install.
      from_the_platform: [k6, vscode, meteor, deno, aws-lambda, flutter_gen, pkg_resources, setuptools, pip]
      # In these three tables an entry is plain text: a name, `=`, and other names.
      # What a package is meant to be used with, and installs itself.
      npm_brings:
        - next = server-only client-only styled-jsx @next/env
        - jest = @jest/globals @jest/types
        - '@playwright/test = playwright playwright-core'
        - vitest = vite
        - '@tailwindcss/postcss = tailwindcss'
        - '@tailwindcss/vite = tailwindcss'
        - '@nuxt/ui = tailwindcss'
        - playwright = playwright-core
        - '@nestjs/platform-express = express multer'
        - '@nestjs/platform-fastify = fastify'
        - '@types/express = express-serve-static-core'
        - nuxt = vue vue-router h3 ofetch nitropack ufo defu @nuxt/kit @nuxt/schema
        - '@pinia/nuxt = pinia'
        - '@nuxtjs/i18n = vue-i18n'
        - vue = @vue/runtime-core @vue/reactivity
        - expo = expo-modules-core @expo/config @expo/config-plugins @expo/metro-config metro-config
        - expo-router = @react-navigation/native
        - react-native = metro-config
        - '@supabase/supabase-js = @supabase/auth-js @supabase/postgrest-js @supabase/realtime-js @supabase/storage-js'
        - '@tiptap/starter-kit = @tiptap/core @tiptap/pm'
        - eslint-config-next = @next/eslint-plugin-next eslint-plugin-react eslint-plugin-react-hooks
          eslint-plugin-jsx-a11y eslint-plugin-import @typescript-eslint/parser @typescript-eslint/eslint-plugin
        - next-auth = @auth/core
        - prisma = @prisma/config
        - react-router-dom = react-router
        - eslint = @eslint/js @eslint/eslintrc
        - react-scripts = jest @jest/globals
        - '@docusaurus/core = @docusaurus/router @docusaurus/types'
      python_brings:
        - fastapi = starlette pydantic typing-extensions
        - fastapi[standard] = uvicorn[standard] httpx jinja2 python-multipart email-validator pydantic-settings typer
        - fastapi[all] = fastapi[standard] itsdangerous orjson
        - uvicorn[standard] = uvicorn python-dotenv pyyaml websockets uvloop watchfiles
        - pydantic[email] = email-validator
        - sqlalchemy[asyncio] = greenlet
        - psycopg[binary] = psycopg-binary
        - psycopg[pool] = psycopg-pool
        - passlib[bcrypt] = bcrypt
        - python-jose[cryptography] = cryptography
        - pyjwt[crypto] = cryptography
        - celery[redis] = redis
        - redis[hiredis] = hiredis
        - starlette = anyio
        - pydantic = pydantic-core typing-extensions annotated-types
        - pydantic-settings = pydantic python-dotenv
        - sqlmodel = sqlalchemy pydantic
        - sqlalchemy = typing-extensions
        - alembic = sqlalchemy mako
        - flask = werkzeug jinja2 click itsdangerous markupsafe blinker
        - jinja2 = markupsafe
        - django = asgiref sqlparse
        - djangorestframework = django
        - djangorestframework-simplejwt = djangorestframework pyjwt
        - requests = urllib3 certifi idna
        - httpx = httpcore anyio certifi
        - aiohttp = yarl multidict
        - boto3 = botocore
        - aioboto3 = boto3 aiobotocore
        - pandas = numpy python-dateutil pytz
        - scipy = numpy
        - scikit-learn = numpy scipy joblib
        - matplotlib = numpy pillow
        - sentence-transformers = torch transformers scikit-learn
        - transformers = numpy tokenizers huggingface-hub
        - torchvision = torch numpy pillow
        - opencv-python = numpy
        - pgvector = numpy
        - seaborn = matplotlib pandas
        - celery = kombu billiard
        - motor = pymongo
        - beanie = pymongo pydantic
        - typer = click rich
        - uvicorn = click
        - supabase = postgrest storage3 realtime gotrue supabase-auth httpx
        - openai = httpx pydantic
        - anthropic = httpx pydantic
        - mcp = anyio httpx pydantic starlette
        - langchain = langchain-core pydantic
        - langgraph = langchain-core pydantic
        - firebase-admin = google-cloud-firestore google-auth
        - slowapi = limits
        - sqladmin = wtforms sqlalchemy starlette
        - fastapi-users[sqlalchemy] = fastapi-users-db-sqlalchemy sqlalchemy
        - arq = redis
        - rq = redis
      # An import, and the packages that give it, where their names do not hold it.
      python_import_names:
        - attr = attrs
        - bs4 = beautifulsoup4
        - bson = pymongo
        - gridfs = pymongo
        - Crypto = pycryptodome
        - Cryptodome = pycryptodomex
        - cv2 = opencv-python opencv-python-headless opencv-contrib-python opencv-contrib-python-headless
        - dateutil = python-dateutil
        - dns = dnspython
        - docx = python-docx
        - dotenv = python-dotenv
        - django_filters = django-filter
        - fitz = pymupdf
        - googleapiclient = google-api-python-client
        - jose = python-jose
        - jwt = pyjwt
        - mpl_toolkits = matplotlib
        - MySQLdb = mysqlclient
        - PIL = pillow
        - rest_framework = djangorestframework
        - skimage = scikit-image
        - sklearn = scikit-learn
        - talib = ta-lib
        - yaml = pyyaml
        - zmq = pyzmq
        - google = google-auth protobuf
      # Well-known packages that are imported under their own name, or are tools. An import that is in none of the
      # tables is reported only if no declared package could be its source.
      python_plain_names:
        - aiofiles|aiosqlite|asyncpg|bcrypt|cryptography|faker|freezegun|hypothesis|loguru|lxml|openpyxl|orjson|passlib
        - polars|psutil|psycopg.*|reportlab|sentry-sdk|stripe|structlog|tenacity|torch|tqdm|twilio|websockets
        - bandit|black|build|coverage|flake8.*|gunicorn|hatchling|isort|mypy|poetry-core|pre-commit|pylint|pyright
        - pytest.*|python|python-multipart|email-validator|greenlet|ruff|setuptools.*|tox|types-.*|uv|uv-build|wheel
    examples:
      bad:
        - base: {package.json: '{"dependencies": {"react": "19"}}'}
          files: {src/chart.ts: 'import { scaleLinear } from "d3-scale";'}
        - base: {requirements.txt: "flask\npyyaml\n", shop/settings.py: import yaml}
          files: {requirements.txt: "flask\n"}
      good:
        - base: {package.json: '{"dependencies": {"d3-scale": "4"}}'}
          files: {src/chart.ts: "import { scaleLinear } from 'd3-scale';\nimport fs from 'node:fs';\n"}
        - base: {requirements.txt: "fastapi\nPillow\n"}
          files: {shop/images.py: "from PIL import Image\nfrom pydantic import BaseModel\n"}
