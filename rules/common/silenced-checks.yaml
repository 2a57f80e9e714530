domain: common

red_flags:
  - id: common.type-suppression
    title: The type checker is silenced
    why: The error is still there, and every later error on that line is hidden with it.
    fix: Mend the type. If the checker is wrong, use `@ts-expect-error` or name the error code, and give the reason.
    keywords: [type error, type check, typing, mypy, tsc, erreur de type, typage]
    match:
      - languages: [typescript, tsx, javascript, vue, svelte]
        within: comments
        trigger: '@ts-(?:ignore|nocheck)'
        regex: '(?://|/\*)[/* ]*@ts-(?:ignore|nocheck)\b'
        level: note
        note_roles: [script, mock, scaffold, test]
        # The whole file is unchecked, or a line on request data, money, rights or a write is, with no reason given.
        flag_when:
          - {regex: '@ts-nocheck *(?:\*/|$)'}
          - &unexplained_at_stake
            regex: '@ts-(?:ignore|expect-error) *(?:\*/\}?)?\n.*(?:\breq(?:uest)?\.(?:body|query|params|json\()|(?i:\b(?:charge|refund|transfer)\w*\(|price|amount|balance)|\.(?:role|isAdmin) [!=]=|(?:\b(?:prisma|db|tx|supabase|\w*[rR]epo\w*)\..*\.?\b(?:create|update|delete|save)|\.(?:insert|upsert))(?:Many)?\()'
            lines: 1
      - languages: [typescript, tsx, vue, svelte]
        kinds: [source]
        within: comments
        trigger: '@ts-expect-error'
        regex: '(?://|/\*) *@ts-expect-error *(?:\*/|$)'
        level: note
        note_roles: [script, mock, scaffold]
        flag_when: *unexplained_at_stake
      # A test passes a wrong type on purpose.
      - languages: [python]
        kinds: [source]
        within: comments
        trigger: '(?:type|pyright): ?ignore(?:[^\[]|$)|mypy: ?ignore-errors'
        regex: '# *(?:(?:type|pyright): ?ignore *(?:#|$| [^\[ ])|mypy: ?ignore-errors)'
        level: note
        note_roles: [script, mock, scaffold]
        flag_when: &at_stake {regex: '\brequest\.(?:data|json|form|POST|GET)\b|(?i:\b(?:charge|refund|transfer)\w*\(|(?:price|amount|balance)\b)|\bDecimal\(|\.(?:role|is_admin) [!=]=', within: code}
      # These codes are about the project's own calls and values. Those on imports and on a library's attributes are not.
      - languages: [python]
        kinds: [source]
        within: comments
        trigger: 'type: ?ignore\['
        regex: '# *type: ?ignore\[(?:arg-type|assignment|return-value|union-attr|index|operator)(?:, ?[\w-]+)*\] *$'
        unless_near: &reason {regex: '(?:#|//) *\pL+ +\S+ +\S+', lines: 1, within: comments}
        level: note
        note_roles: [script, mock, scaffold]
        flag_when: *at_stake
      - languages: [java, csharp, php]
        kinds: [source]
        trigger: '"unchecked"|#nullable disable|@phpstan-ignore|@psalm-suppress'
        regex: '@SuppressWarnings\(\{?"unchecked"|^#nullable disable|@(?:phpstan-ignore(?:-next-line|-line)?|psalm-suppress \w+) *(?:\*/|$)'
        exclude: [Migrations/]
        unless_near: *reason
        level: note
    examples:
      bad:
        - // @ts-nocheck
        - {path: src/pay.ts, code: "// @ts-ignore\nawait charge(order.amount);\n"}
        - {path: src/pay.ts, code: "// @ts-expect-error\nconst order: Order = req.body;\n"}
        - {path: src/pay.ts, code: "// @ts-ignore\nawait prisma.order.update({ where, data });\n"}
        - {path: app/pay.py, code: "due = invoice.amount - paid  # type: ignore[operator]\n"}
      note:
        - {path: src/pay.ts, code: "// @ts-ignore: the SDK's types lack this option\nawait charge(order.amount);\n"}
        - {path: src/pay.test.ts, code: "// @ts-ignore\nawait charge('ten');\n"}
        - "// @ts-ignore\nsend(order);"
        - {path: src/pay.ts, code: "// @ts-expect-error\nsend(order);\n"}
        - {path: pay.py, code: "send(order)  # type: ignore\n"}
        - {path: app/shop.py, code: "x = f()  # type: ignore[arg-type]\n"}
        - {path: src/Shop.java, code: "class A { @SuppressWarnings(\"unchecked\") void a() {} }\n"}
        - {path: src/Shop.cs, code: "#nullable disable\n"}
        - {path: src/Shop.php, code: "<?php\n/** @phpstan-ignore-next-line */\nf();\n"}
        - {path: app/shop.py, code: "x: int = \"a\"  # type: ignore[assignment]\n"}
      good:
        - "// @ts-expect-error: the SDK's types lack `region`\nconnect({ region });"
        - // Never add @ts-ignore here.
        - {path: pay.py, code: "import stripe  # type: ignore[import-untyped]\n"}

  - id: common.lint-suppression
    title: A lint rule is silenced with no reason given
    why: The warning is gone and its cause stays, and a reviewer cannot tell a decision from a shortcut.
    fix: Mend the code. If the rule is wrong here, name it and give the reason in the same comment.
    keywords: [lint, eslint, ruff, warning, linter, avertissement]
    match:
      # These name no rule, so they hide every warning.
      - languages: [typescript, tsx, javascript, vue, svelte]
        within: comments
        trigger: 'lint[-:]disable|deno-lint-ignore'
        regex: '(?://|/\*|<!--) *(?:(?:es|ox|ts)lint[-:]disable(?:-next-line|-line)?|deno-lint-ignore(?:-file)?) *(?:\*/|-->|$)'
        level: note
        note_roles: [script, mock, scaffold, test]
        flag_when: {regex: '\breq(?:uest)?\.(?:body|query|params)\b|\b(?:charge|refund|transfer)\w*\(', lines: 1, within: code}
      - languages: [python]
        within: comments
        trigger: '(?i:noqa)(?:[^:]|$)|nosec|pylint: ?(?:skip-file|disable=all)'
        regex: '# *(?:(?:(?:ruff|flake8): *)?(?i:noqa) *(?:#|$| [^: ])|nosec *$|pylint: ?(?:skip-file|disable=all))'
        level: note
        note_roles: [script, mock, scaffold, test]
        flag_when: *at_stake
      - languages: [typescript, tsx, javascript, vue, svelte]
        kinds: [source]
        exclude: ['*.d.ts']
        within: comments
        trigger: 'lint-disable|biome-ignore'
        regex: '(?://|/\*|<!--) *(?:(?:es|ox)lint-disable(?:-next-line|-line)? +[\w@][\w@/-]*(?:, *[\w@/-]+)* *(?:\*/|-->|$)|biome-ignore(?:-all)? \S+ <explanation>)'
        # Rules on style and on imports are not worth a flag.
        unless: 'import/|prettier/|turbo/|max-|naming|camelcase|no-require|no-var-req|no-img-element|only-export|no-namespace|no-empty-(?:interface|object)|no-alert|ban-ts-comment'
        # The reason can be a comment of its own, of three words or more. `common.any-cast` reports a cast,
        # and a check for exhaustiveness needs its unused variable.
        unless_near: {regex: '(?://|/\*)\s*[\pL`](?:[^\s-]*|[^\s-]*-[^d\s]\S*) +\S+ +\S+|: never = |no-explicit-any.*\n.*\bas any\b|\bas any\b.*no-explicit-any', lines: 2, within: anywhere}
        level: note
      - languages: [python]
        kinds: [source]
        within: comments
        trigger: 'noqa: ?(?:S\d|F8|E722)|pylint: ?disable'
        regex: '# *(?:noqa: ?(?:S[1-7](?:0[2-9]|[1-9]\d)|F821|F841|E722)(?:, *\w+)*|pylint: ?disable=(?:ba|br|unused-[av]|undefined|no-member|eval|exec)[\w, -]*) *$'
        unless: S311
        level: note
      - languages: [dart]
        kinds: [source]
        within: comments
        trigger: '// ignore(?:_for_file)?: '
        # Rules on style are not worth a note.
        regex: '// ignore(?:_for_file)?: [\w, ]*\b(?:use_build_context|unawaited|discarded_futures|avoid_dynamic|empty_catches|invalid_|dead_code)[\w, ]*$'
        unless_near: *reason
        level: note
      - languages: [go, java, csharp, php]
        kinds: [source]
        trigger: 'nolint|SuppressWarnings\("all|warning disable|phpcs:|NOSONAR'
        regex: '//nolint(?::[\w,]+)? *$|^[ \t]*@SuppressWarnings\("all"\)|^[ \t]*#pragma warning disable(?: CS8\d+(?:, ?\w+)*)? *$|// *(?:phpcs:(?:disable|ignore|ignoreFile)|NOSONAR) *$'
        level: note
    examples:
      bad:
        - {path: src/pay.ts, code: "// eslint-disable-next-line\ncharge(req.body.card);\n"}
      note:
        - {path: src/pay.test.ts, code: "// eslint-disable-next-line\ncharge(card);\n"}
        - /* eslint-disable */
        - {path: src/cart.ts, code: "// eslint-disable-next-line react-hooks/exhaustive-deps\nuseEffect(load, []);\n"}
        - {path: pay.py, code: "import os  # noqa\n"}
        - {path: lib/pay.dart, code: "// ignore_for_file: use_build_context_synchronously\n"}
        - {path: pay.go, code: "file.Close() //nolint\n"}
        - {path: app/shop.py, code: "x = f()  # noqa: F841\n"}
        - {path: app/shop.py, code: "x = f()  # pylint: disable=broad-except\n"}
        - {path: shop.go, code: "f() //nolint:errcheck\n"}
        - {path: src/Shop.cs, code: "#pragma warning disable CS8618\n"}
      good:
        - {path: src/cart.ts, code: "// eslint-disable-next-line no-console -- this is the command's output\nconsole.log(sum);\n"}
        - {path: src/cart.ts, code: "// Runs once, on purpose.\n// eslint-disable-next-line react-hooks/exhaustive-deps\nuseEffect(load, []);\n"}
        - {path: src/cart.ts, code: "// eslint-disable-next-line @typescript-eslint/no-explicit-any\nsave(cart as any);\n"}
        - {path: src/cart.ts, code: "// eslint-disable-next-line no-unused-vars\nconst unhandled: never = kind;\n"}
        - {path: pay.py, code: "from . import models  # noqa: F401\n"}
        - 'const banner = "/* eslint-disable */";'

  - id: common.any-cast
    title: A value is cast to `any`
    why: The compiler stops checking it, so a wrong field or argument fails only at run time.
    fix: Give the value its real type, or narrow it from `unknown` with a guard or a schema.
    keywords: [type error, typing, cast, erreur de type, typage]
    stack: [typescript]
    match:
      - languages: [typescript, tsx, vue, svelte]
        kinds: [source]
        within: code
        trigger: '\bas any\b|[=(,] ?<any>'
        regex: '\bas any(?:\[\])* *(?:[),;}\]:?|&]|as\b|$)|[=(,] ?<any>[\w({]'
        # A suppression with its reason is a decision that someone made.
        unless_near: {regex: 'no-explicit-any.* -- \w|noExplicitAny: \w', lines: 1, within: comments}
        exclude_roles: [script, mock, scaffold]
        # To look a value up in a list of constants, it has to be widened. Nothing unchecked flows on.
        unless: '\.(?:includes|has|indexOf)\([\w.?]+ as any\)'
        level: note
        flag_when:
          # What a request holds.
          - regex: '(?:\breq(?:uest)?\.(?:body|query|params)[\w.?]*|\breq(?:uest)?\.json\(\)\)?|\b(?:formData|searchParams)\.get\([^()]*\)|(?:data: |\.(?:values|insert|create|update|set)\()(?:body|input)) as any'
          # Money that is read, and a role that is given or tested.
          - regex: 'as any\)\??\.(?:amount|price|balance)\b|\b(?:order|invoice|cart) as any\)\??\.total\b|\b(?:amount|price|balance) as any'
          - regex: '\brole\)? as any|as any\)\??\.(?:user\??\.)?(?:role [!=]=|isAdmin\b)'
        # A schema or a guard checks the value.
        note_when: {regex: '\b(?:validate|saniti[sz]e|safe)\w*\(|\.(?:safeParse|parse)\(', lines: 4, within: code}
        # The project works round this value's type everywhere, and one more cast is not the place to mend that.
        note_habit: '\w+\)? as any'
      # The strict form: `any` as a type, and a cast by way of `unknown`.
      - languages: [typescript, tsx, vue, svelte]
        kinds: [source]
        exclude: ['*.d.ts']
        exclude_roles: [script, mock, scaffold]
        strict: true
        within: code
        trigger: ': any\b|as unknown as'
        regex: ': any(?:\[\])* *[,;)={]|\bas unknown as \w'
    examples:
      bad:
        - const total = (order as any).total;
        - const order = req.body as any;
        - const mayRefund = (session as any).user.role === 'clerk';
        - const { id } = request.params as any;
        - 'await prisma.order.update({ where, data: body as any });'
        - 'await db.insert(members).values({ role: metadata.role as any });'
      note:
        - 'const form = useForm({ resolver } as any);'
        - save(rows as any[]);
        - base: {src/a.ts: &role_cast 'export const may = (user) => (user as any).isAdmin;', src/b.ts: *role_cast, src/c.ts: *role_cast}
          files: {src/refund.ts: 'export function refund(session) { if ((session.user as any).role !== "admin") throw denied; }'}
        - {path: src/shop.ts, code: "const a = <any>b;\n"}
      strict:
        - const order = body as unknown as Order;
        - 'function total(cart: any) {}'
      good:
        - const hint = "as good as any"; // as any
        - const text = <p>Use it as any other card</p>;
        - {path: src/cart.test.ts, code: "const db = { find } as any;\n"}
        - const isOpen = OPEN_STATES.includes(state as any);

  - id: common.lowered-coverage
    title: A coverage threshold is lowered or removed
    why: The check passes because the bar moved, not because the code is tested.
    fix: Restore the threshold and add the missing tests.
    keywords: [coverage, threshold, couverture, seuil]
    match:
      compare: thresholds.coverage_lowered
      trigger: '(?i)lines?\b|branch|functions|statements|fail.under|threshold|minimum|target|(?:\.|min.)coverage'
      files:
        - '{jest,vite,vitest,karma,nyc,codecov}*.{js,cjs,mjs,ts,mts,json,yml,yaml}'
        - '{package.json,.nycrc*,.c8rc*,.codecov.y*ml,bunfig.toml,pom.xml,*.gradle,*.gradle.kts,*.csproj}'
        - '{pyproject.toml,setup.cfg,tox.ini,pytest.ini,.coveragerc,Makefile,justfile,*.sh,.gitlab-ci.yml}'
        - .github/workflows/
    words:
      metrics: [lines, branches, functions, statements]
      # These are thresholds only where the file's path, or the text before them, is `about_coverage`.
      limits: [line, function, 'fail[_-]under', '(coverage)?threshold', minimum, 'min[_-]coverage', target]
      about_coverage: [coverage, 'fail[_-]under', codecov, nyc, c8, jacoco]
    examples:
      bad:
        - path: jest.config.js
          was: "export default { coverageThreshold: { global: { lines: 80, branches: 70 } } };\n"
          code: "export default { coverageThreshold: { global: { lines: 80, branches: 50 } } };\n"
        - path: vitest.config.ts
          was: "export default { 'src/tax/**': { lines: 90 }, 'src/mail/**': { lines: 60 } };\n"
          code: "export default { 'src/tax/**': { lines: 60 }, 'src/mail/**': { lines: 90 } };\n"
        - {path: pyproject.toml, was: "[tool.coverage.report]\nfail_under = 90\n", code: "[tool.coverage.report]\n"}
        - {path: .github/workflows/ci.yml, was: "run: pytest --cov-fail-under=90\n", code: "run: pytest --cov-fail-under=60\n"}
        - {path: .github/workflows/ci.yml, was: "run: very_good test --min-coverage 90\n", code: "run: very_good test --min-coverage 60\n"}
      good:
        - path: vitest.config.ts
          was: "export default { 'src/tax/**': { lines: 80 }, 'src/mail/**': { lines: 60 } };\n"
          code: "export default { 'src/vat/**': { lines: 80 }, 'src/web/**': { lines: 40 } };\n"
        - {path: pyproject.toml, was: "fail_under = 80\n", code: "fail_under = 90\n"}
        - {path: vite.config.ts, was: "export default { build: { target: 2022 } };\n", code: "export default { build: { target: 2020 } };\n"}

  - id: common.disabled-ci-step
    title: A check can no longer fail the build
    why: The pipeline is green whatever the tests, the linter or the compiler say.
    fix: Let the step fail the build, and mend what it reports.
    keywords: [CI, pipeline, github actions, quality gate, intégration continue]
    match:
      - files: &pipelines
          - '{.github/workflows,.circleci,.husky,.buildkite}/'
          - '{.gitlab-ci,azure-pipelines*,bitbucket-pipelines}.{yml,yaml}'
          - Jenkinsfile
        check: pipelines.disabled_checks
        trigger: 'continue-?[oO]n-?[eE]rror|allow_failure|\bif: .*false|\|\|'
        note_when:
          # A build that says why it is skipped is optional, and hides no test.
          - {regex: '\bbuild\S* *\|\| *echo '}
          # The step is meant only to inform.
          - {regex: '(?i)advisory|informational', lines: 3}
          # It hands its status to a later step, which decides.
          - {regex: '=\$\?.*GITHUB_(?:OUTPUT|ENV)', lines: 2}
      - files: [package.json]
        regex: '"(?:test|lint|type-?check|build)(?::[\w:-]+)?": *".*(?:\|\| *(?:true|exit 0)|; *exit 0)"'
      - files: [package.json]
        compare: pipelines.emptied_scripts
        trigger: '"(?:test|lint|type-?check)'
      - files: *pipelines
        compare: pipelines.dropped_checks
        trigger: 'test|lint|analyze|tsc|check|mypy|verify|phpunit'
    words:
      checks:
        - '\b(npm|pnpm|yarn|bun|turbo|nx|make|go|dotnet|cargo|mvnw?|gradlew?|playwright|composer|flutter|dart|melos)( +[^\s|&;]+){0,4}? +(test|lint|analyze|type-?check|verify|e2e)\b'
        - '/(run[-_])?(tests?|lint)\.sh\b'
        - '(^|[ /])(pytest|jest|vitest|eslint|tsc|mypy|pyright|ruff check|flake8|phpunit|golangci-lint run)( |$)'
      builds: ['\b(npm run|pnpm( run)?|yarn) build\b']
      # Lines that name a check and do not run it, or run it to mend files. Benchmarks are too noisy to fail a build.
      not_runs: ['\b(install|add|echo|name:|pkill|grep)\s', '(--|:)fix\b', benchmark]
      tests: [test, verify, pytest, jest, vitest, phpunit]
      test_skips: ['-DskipTests', '-Dmaven\.test\.skip', ' -x test\b']
      # The scripts of a package.json that check something, and the whole commands that do nothing.
      scripts: [test, lint, 'type-?check']
      empty_commands: ['echo [^&;|]*(&& exit 0)?', 'true', exit 0, '^$']
    examples:
      bad:
        - path: .github/workflows/ci.yml
          was: "steps:\n  - name: Test\n    run: npm test\n"
          code: "steps:\n  - name: Test\n    run: npm test\n    continue-on-error: true\n"
        - path: .github/workflows/ci.yml
          was: "jobs:\n  unit:\n    steps:\n      - run: pytest\n"
          code: "jobs:\n  unit:\n    if: false\n    steps:\n      - run: pytest\n"
        - {path: .github/workflows/ci.yml, code: "steps:\n  - run: flutter analyze || true\n"}
        - {path: .github/workflows/ci.yml, code: "steps:\n  - run: npm ci --omit=optional\n  - run: npm test || true\n"}
        - {path: .gitlab-ci.yml, code: "lint:\n  script: ruff check . || true\n"}
        - {path: .github/workflows/ci.yml, was: "steps:\n  - run: npm test\n", code: "steps:\n  # - run: npm test\n"}
        - {path: package.json, code: '{"scripts": {"lint": "eslint . || true"}}'}
        - {path: package.json, was: '{"scripts": {"test": "jest"}}', code: '{"scripts": {"test": "echo ok"}}'}
        - {path: .github/workflows/ci.yml, code: "jobs:\n  t:\n    steps:\n      - run: npm run build || true\n"}
        - path: .github/workflows/ci.yml
          was: "jobs:\n  t:\n    steps:\n      - run: npm ci\n      - run: npm test\n"
          code: "jobs:\n  t:\n    steps:\n      - run: npm ci\n"
        - path: .github/workflows/ci.yml
          was: "jobs:\n  t:\n    steps:\n      - run: npm test\n"
          code: "jobs:\n  t:\n    steps:\n      - run: echo \"skip tests\"\n"
        - path: .github/workflows/ci.yml
          was: "jobs:\n  t:\n    steps:\n      - run: mvn verify\n"
          code: "jobs:\n  t:\n    steps:\n      - run: mvn verify -DskipTests\n"
      note:
        - {path: .github/workflows/ci.yml, code: "jobs:\n  t:\n    steps:\n      - name: Run tests\n        run: ./scripts/test.sh\n        continue-on-error: true\n"}
        - {path: .github/workflows/ci.yml, code: "steps:\n  - name: Types (advisory)\n    run: mypy src\n    continue-on-error: true\n"}
        - {path: .github/workflows/ci.yml, code: "steps:\n  - run: npm run build:ios || echo 'No Xcode here'\n"}
        - {path: .github/workflows/ci.yml, code: "steps:\n  - run: |\n      pytest\n      echo status=$? >> $GITHUB_OUTPUT\n    continue-on-error: true\n"}
      good:
        - path: .github/workflows/ci.yml
          code: "steps:\n  - run: npm test\n  - name: Upload test results\n    uses: codecov/codecov-action@v5\n    continue-on-error: true\n"
        - {path: .github/workflows/ci.yml, code: "steps:\n  - run: docker rm test-db || true\n"}
        - {path: package.json, code: '{"scripts": {"test": "echo no tests yet"}}'}
        - {path: .github/workflows/tidy.yml, code: "steps:\n  - run: npm run lint -- --fix || true\n"}

  - id: common.loosened-compiler
    title: Type or lint errors no longer stop the build
    why: Errors that the compiler would have caught now reach users.
    fix: Restore the setting and mend the errors.
    keywords: [tsconfig, strict mode, build error, mode strict, erreur de compilation]
    match:
      - files: ['next.config.*']
        within: code
        regex: '\b(?:ignoreBuildErrors|ignoreDuringBuilds): *true'
        # The linter mostly has a step of its own.
        note_when: {regex: 'ignoreDuringBuilds'}
      - files: ['tsconfig*.json', pyproject.toml, mypy.ini, setup.cfg, analysis_options.yaml, '*.csproj', Directory.Build.props]
        compare: thresholds.strictness_lost
        trigger: '(?i)strict|noImplicitAny|noUnchecked|disallow_untyped|WarningsAsErrors|Nullable'
    words:
      switches: [strict, strictNullChecks, noImplicitAny, noUncheckedIndexedAccess, disallow_untyped_defs, strict-casts, TreatWarningsAsErrors, Nullable]
    examples:
      bad:
        - {path: next.config.js, code: "export default { typescript: { ignoreBuildErrors: true } };\n"}
        - {path: tsconfig.json, was: '{"compilerOptions": {"strict": true}}', code: '{"compilerOptions": {"strict": false}}'}
        - {path: pyproject.toml, was: "[tool.mypy]\nstrict = true\n", code: "[tool.mypy]\n"}
        - path: analysis_options.yaml
          was: "analyzer:\n  language:\n    strict-casts: true\n"
          code: "analyzer:\n  language:\n    strict-casts: false\n"
      note:
        - {path: next.config.js, code: "export default { eslint: { ignoreDuringBuilds: true } };\n"}
      good:
        - {path: tsconfig.json, was: '{"compilerOptions": {"strict": true}}', code: '{"extends": "../tsconfig.base.json"}'}
        - {path: tsconfig.json, was: '{"compilerOptions": {"noImplicitAny": true}}', code: '{"compilerOptions": {"strict": true}}'}
