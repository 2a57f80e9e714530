domain: workflow

red_flags:
  - id: workflow.docker-root
    title: The container runs as root
    why: A flaw in the application then gives root in the container and on its mounted volumes.
    fix: Add `USER` with an unprivileged account to the last stage.
    keywords: [Dockerfile, container, root user, non-root, conteneur, utilisateur root]
    stack: [docker]
    match:
      - languages: [dockerfile]
        kinds: [config]
        exclude: &never_deployed
          - '{.devcontainer,mock,mocks,fakes,stubs,fixtures,examples,e2e,test,tests,tools,scripts}/'
          - '*[.-]{dev,test,local,ci,e2e,mock}'
          - '{dev,test}.[dD]ockerfile'
        # From the last FROM to the end, on a base image that is known to run as root.
        regex: '^FROM\s+(?:--\S+\s+)?(?:node|python|golang|ruby|rust|openjdk|eclipse-temurin|amazoncorretto|alpine|debian|ubuntu|oven/bun|mcr\.microsoft\.com/dotnet/\w+)\b.*(?:\n(?:[^F\n].*)?)*\z'
        trigger: '^(?:CMD|ENTRYPOINT)\s'
        unless: '^USER\s|gosu|su-exec|setpriv|runuser|^CMD.*(?:\bdev\b|--reload|--watch)'
        # Only an image that says it is for production is known to face the network.
        level: note
        flag_when: {regex: '(?i)\b(?:prod|production|gunicorn)\b|\sAS (?:runner|runtime|release|final)\b'}
      - languages: [dockerfile]
        kinds: [config]
        exclude: *never_deployed
        regex: '^USER\s+(?:root|0)\b.*(?:\n(?:[^FU\n].*)?)*\z'
        unless: '^CMD.*(?:\bdev\b|--reload|--watch)'
        unless_file: 'gosu|su-exec|setpriv|runuser'
    examples:
      bad:
        - "FROM acme/base:3\nUSER root\nRUN apk add curl\n"
        - "FROM node:22-slim\nENV NODE_ENV=production\nCMD [\"node\", \"main.js\"]\n"
      note:
        - "FROM python:3.13\nCMD [\"python\", \"report.py\"]\n"
        - "FROM node:22 AS build\nUSER node\nFROM node:22-slim\nCMD [\"node\", \"main.js\"]\n"
        - was: "FROM python:3.13\nUSER app\nCMD [\"serve\"]\n"
          code: "FROM python:3.13\nCMD [\"serve\"]\n"
      good:
        - was: "FROM node:20-alpine\nENV NODE_ENV=production\nCOPY . /srv\nCMD [\"serve\"]\n"
          code: "FROM node:22-slim\nENV NODE_ENV=production\nCOPY . /srv\nCMD [\"serve\"]\n"
        - "FROM node:22\nUSER root\nRUN corepack enable\nUSER node\nCMD [\"node\", \"main.js\"]\n"
        - "FROM node:22 AS build\nRUN npm ci\nFROM nginx:1.27\nCMD [\"nginx\"]\n"
        - {path: Dockerfile.dev, code: "FROM node:22\nCMD [\"npm\", \"start\"]\n"}
        - {path: mocks/bank/Dockerfile, code: "FROM node:22\nCMD [\"node\", \"bank.js\"]\n"}
        - "FROM node:22\nUSER root\nCMD [\"npm\", \"run\", \"dev\"]\n"

  - id: workflow.docker-latest
    title: The base image has no version
    why: The next build can bring a new major version, with no change in the repository.
    fix: Name a version tag or a digest.
    keywords: [Dockerfile, base image, image tag, image de base]
    stack: [docker]
    match:
      languages: [dockerfile]
      kinds: [config]
      regex: '(?i)^FROM\s+(?:--\S+\s+)?(?:\S+:latest|[\w.-]+/[\w./-]+|node|python|golang|ruby|php|nginx|postgres|mysql|redis|mongo|openjdk|alpine|debian|ubuntu)(?:[ \t]+AS\s.*|[ \t\r]*)$'
      unless: 'distroless|chainguard'
      unless_file: '(?i)\sAS\s+(?:node|python|golang|ruby|php|nginx|postgres|mysql|redis|mongo|openjdk|alpine|debian|ubuntu)\s*$'
      exclude: *never_deployed
    examples:
      bad:
        - "FROM node:latest AS build\n"
        - "FROM python\n"
        - "FROM --platform=linux/amd64 oven/bun\n"
        - {path: Dockerfile, code: "FROM postgres\n"}
      good: ["FROM node:22-slim AS base\nFROM base\n", "FROM scratch\n", "FROM node:latest@sha256:0c1d\n"]

  - id: workflow.docker-secret
    title: A secret is built into the image
    why: Build arguments, `ENV` values and copied files stay in the layers, for anyone who can pull the image.
    fix: Pass it at run time, or use `RUN --mount=type=secret` during the build.
    keywords: [Dockerfile, build argument, secret, env file, argument de build, fichier env]
    stack: [docker]
    match:
      - languages: [dockerfile]
        kinds: [config]
        regex: '^ARG\s+\w*(?:SECRET(?:_ACCESS)?(?:_KEY)?|PASSWORD|TOKEN|(?:API|PRIVATE|ROLE)_KEY)\b.*'
        # A long default is left to `common.secret`.
        unless: '(?i)PUBLIC|VITE_|REACT_APP_|dummy|placeholder|fake|=\w{32}'
        secret: true
        # The arguments of an earlier stage are not in the image that ships.
        note_when: {regex: '^COPY --from=', whole_file: true}
      - languages: [dockerfile]
        kinds: [config]
        regex: '^(?:COPY|ADD)\s+(?:\S+[ \t]+)*?(?:\S*/)?(?:\.env(?:\.(?:local|prod|production))?|id_rsa|id_ed25519)[ \t]+\S'
        # A web server's image holds only what the earlier stage built, and not the file that it copied.
        note_when: {regex: '(?s)\.env\b.*\nFROM\s+\S*(?:nginx|caddy|httpd)', whole_file: true}
      - languages: [dockerfile]
        kinds: [config]
        trigger: '^ENV\s.*(?:SECRET|PASSWORD|TOKEN|_KEY)'
        regex: '^ENV\s+\w*(?:SECRET(?:_KEY)?|PASSWORD|TOKEN|(?:API|PRIVATE|ROLE)_KEY)[= ]["'']?[^\s"''$]{1,15}["'']?$'
        # A longer value is left to `common.secret`.
        unless: '(?i)PUBLIC|VITE_|REACT_APP_|dummy|placeholder|fake|build|test'
        secret: true
    examples:
      bad:
        - "ARG NPM_TOKEN\n"
        - "COPY package.json .env ./\n"
        - {path: Dockerfile, code: "FROM node:20\nENV DB_PASSWORD=hunter2\nUSER node\n"}
      note:
        - "FROM node:22 AS build\nCOPY .env.production ./\nFROM nginx:1.27\nCOPY --from=build /dist /srv\n"
      good:
        - "RUN --mount=type=secret,id=npm_token npm ci\n"
        - "ARG NEXT_PUBLIC_MAPS_API_KEY\nARG TOKEN_TTL=60\nCOPY .env.example .env\n"

  - id: workflow.docker-host-access
    title: A container is given control of the host
    why: Privileged mode or the Docker socket turns a flaw in one service into root on the machine.
    fix: Grant single capabilities with `cap_add`, or put a filtering proxy in front of the socket.
    keywords: [compose, privileged, Docker socket, volume, privilégié]
    stack: [docker]
    match:
      languages: [yaml]
      kinds: [config]
      files: ['*compose*.{yml,yaml}']
      exclude: [.devcontainer/, '*[.-]{dev,test,local,ci,e2e}.{yml,yaml}']
      regex: '^[ \t]+(?:privileged:\s*true|- ["'']?/var/run/docker\.sock:)'
      unless_near: {regex: 'image:.*(?:socket-proxy|dind|traefik|portainer|watchtower|localstack|cadvisor)', lines: 25}
      note_when:
        # Its job is to start containers, or it is somebody else's image, set up as its makers ask.
        - {regex: '(?i)sandbox|runner|seccomp', lines: 12}
        - {regex: 'image: *["'']?[\w.-]+/', lines: 6}
    examples:
      note: [{path: compose.yaml, code: "services:\n  sandbox:\n    privileged: true\n"}]
      bad: [{path: compose.yaml, code: "services:\n  api:\n    privileged: true\n  worker:\n    build: .\n"}]
      good: [{path: compose.yaml, code: "services:\n  api:\n    # privileged: true\n    cap_add: [NET_ADMIN]\n"}]
