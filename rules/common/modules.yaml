domain: common

red_flags:
  - id: common.commonjs-in-es-module
    title: An ES module uses a name that only CommonJS defines
    why: '`require`, `module` and `__dirname` do not exist in an ES module, so this line throws a ReferenceError when it runs.'
    fix: Use `import` and `export`, and `import.meta.dirname` for the folder.
    keywords: [esm, commonjs, es module, module ES]
    match:
      - &commonjs
        languages: [typescript, tsx, javascript]
        kinds: [source]
        # A tool loads its own configuration, and defines these names for it.
        exclude: ['*.{cjs,cts,d.ts}', '*.config.*', '.*rc.*', '.storybook/', '*preload*', 'public/']
        trigger: 'require[(.]|__dirname|__filename|module\.exports'
        ast:
          any:
            - {kind: call_expression, has: {field: function, regex: '^require$'}}
            - {kind: member_expression, regex: '^require\.main$'}
            # Where it is only read, `module` is a variable of the file.
            - kind: member_expression
              regex: '^module\.exports$'
              inside: {kind: assignment_expression, field: left, stopBy: end}
            - {kind: identifier, regex: '^__(dir|file)name$'}
        unless_file: 'createRequire|\b(?:const|let|var) (?:__dirname|__filename|require)\b|\b__(?:dir|file)name\b[\w, ]*\} (?:=|from) |typeof (?:require|module|__dirname)\b'
        when_package: '"type":\s*"module"'
        # These compile the module, or run it with those names defined.
        unless_package: '"(?:next|expo|react-native|electron|webpack|@types/bun|bun-types)"|"bun |--format[ =]cjs'
      - {<<: *commonjs, files: ['*.mjs'], when_package: null}
    examples:
      bad:
        - {path: src/rates.mjs, code: "module.exports = { rates };"}
        - {path: src/rates.mjs, code: "module.exports.rates = rates;"}
        - base: {package.json: '{"type": "module"}'}
          files: {src/rates.ts: "export function rates() { return require('./rates.json'); }"}
        - {path: src/serve.mjs, code: "export const root = join(__dirname, 'public');"}
      good:
        - {path: src/sizes.mjs, code: "export function measure(module) { size = module.exports.length; }"}
        - base: {package.json: '{"name": "shop"}'}
          files: {src/rates.ts: "export function rates() { return require('./rates.json'); }"}
        - {path: src/serve.mjs, code: "import { __dirname } from './paths.mjs';\nexport const root = join(__dirname, 'public');"}
        - {path: src/serve.mjs, code: "const __dirname = dirname(fileURLToPath(import.meta.url));\nexport const root = join(__dirname, 'public');"}

  - id: common.self-definition
    title: A type or a constant is defined as itself
    why: The definition is circular, so the compiler refuses it. A search and replace often leaves this.
    fix: Import the name and delete the alias, or give the right side its namespace.
    keywords: [type alias, rename, namespace, alias de type, renommer]
    match:
      languages: [typescript, tsx]
      kinds: [source]
      trigger: ' = [A-Z]\w*;?\r?$'
      when_file: '^(?:export )?(?:type|const) [A-Z]\w* = [A-Z]\w*;?\r?$'
      utils:
        circular:
          any:
            - {kind: type_alias_declaration, all: [{has: {field: name, pattern: $NAME}}, {has: {field: value, pattern: $NAME}}]}
            - {kind: lexical_declaration, has: {all: [{has: {field: name, pattern: $NAME}}, {has: {field: value, pattern: $NAME}}]}}
        statement: {any: [{matches: circular}, {kind: export_statement, has: {matches: circular}}]}
        same-shape: {regex: '^(export )?(type|const) [A-Z]\w* = [A-Z]\w*;?$'}
      # A run of them is one finding.
      ast: {matches: statement, not: {follows: {matches: same-shape, stopBy: end}}}
    examples:
      bad: ['type Order = Order;', 'export const Status = Status;']
      good: ['type Order = Contracts.Order;', 'type Sale = Order;']

  - id: common.test-code-in-product
    title: Product code imports a test framework or a test's helper
    why: Test packages are not installed in production and test files are not built, so the import fails there or ships fake behaviour.
    fix: Remove the import, or move what both need into the product's own code.
    keywords: [test helper, mock, fixture, utilitaire de test]
    match:
      - languages: [typescript, tsx, javascript]
        kinds: [source]
        exclude_roles: [script, mock, scaffold]
        exclude: &test_support ['*[tT]est*', '*[sS]etup*', '*{spec,bench,e2e,stor{y,ies},fixture,Fixture,factor,Factor,harness,msw}*', '*.{config,d}.*']
        trigger: 'vitest|jest/|:test|testing|supertest|__tests__|__mocks__|\.(?:test|spec)["'']'
        regex: '^import (?:[^t]|t[^y])[^;"'']*from ["''](?:vitest|@jest/globals|node:test|bun:test|@testing-library/[\w-]+|supertest|@nestjs/testing|[.@~][^"'']*/(?:__tests__|__mocks__)/[^"'']*|\.[^"'']*\.(?:test|spec))["'']'
        unless: '(?i)(?:api|swagger)[\w-]*\.spec'
        # A file that holds tests is only misnamed.
        unless_file: '^\s*(?:describe|it|test|beforeEach|afterEach)[(.]|\b(?:vi|jest)\.(?:fn|mock|spyOn)\b'
      - languages: [python]
        kinds: [source]
        exclude_roles: [script, mock, scaffold]
        exclude: *test_support
        trigger: 'unittest|from tests|pytest'
        regex: '^\s*(?:from (?:unittest\.mock|tests(?:\.\w+)*) import|import pytest\b)'
        within: code
        unless_file: '\bdef test_|@pytest\.'
    examples:
      bad:
        - {path: src/scan.ts, code: "import { expect } from 'vitest';\nexport const scan = (file) => file.size > 0;"}
        - {path: src/cart.ts, code: "import { sampleCart } from './__tests__/samples';\nexport const cart = sampleCart;"}
        - {path: shop/pay.py, code: "from unittest.mock import MagicMock\ngateway = MagicMock()\n"}
      good:
        - {path: src/scan.test.ts, code: "import { expect } from 'vitest';"}
        - {path: src/docs.ts, code: "import { document } from './openapi.spec';"}
        - {path: src/testing/render.tsx, code: "import { render } from '@testing-library/react';"}
