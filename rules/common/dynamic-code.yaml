domain: common

red_flags:
  - id: common.dynamic-code
    title: Text is run as code
    why: Whoever can influence the text can run anything with the program's rights.
    fix: Parse the data (JSON.parse, ast.literal_eval), or look the operation up in a table of allowed ones.
    keywords: [eval, dynamic code, formula, user script, code dynamique, formule]
    match:
      - languages: [typescript, tsx, javascript]
        trigger: '\beval\s*[(?)]|\[.eval.\]|\bFunction\s*\(|\brunIn\w*Context\(|\bvm\.(?:Script|compileFunction)|\bset(?:Timeout|Interval)\(\s*["''`]'
        ast:
          any:
            - kind: call_expression
              has:
                field: function
                regex: '^((window|globalThis|global|self)\.)?(eval|Function)$|^\(0, *eval\)$|^(window|globalThis)\[.eval.\]$|^(vm\.)?runIn(New|This)?Context$|^vm\.compileFunction$'
            - kind: new_expression
              has: {field: constructor, regex: '^((window|globalThis)\.)?Function$|^vm\.Script$'}
            - kind: call_expression
              regex: '^(window\.)?set(Timeout|Interval)\(\s*["''`]'
        note_roles: [mock, test]
        # Nobody can influence a fixed text, as in the usual way to hide an import from a compiler.
        note_when: {regex: '\bFunction\((?:\s*["''][^"''\n]*["''],?)+\s*\)'}
      - languages: [python]
        trigger: '(?:^|[^\w.]|builtins\.)(?:eval|exec)\s*\('
        ast:
          kind: call
          has: {field: function, regex: '^(builtins\.)?(eval|exec)$'}
        note_roles: [mock, test]
      - languages: [php]
        within: code
        trigger: '(?i)\b(?:eval|create_function)\s*\('
        regex: '(?i)(?:^|[^\w>:$])(?:eval|create_function)\s*\('
        unless: 'function +eval'
        note_roles: [mock, test]
      - languages: [java, kotlin]
        within: code
        trigger: ['ScriptEngine|GroovyShell|SpelExpressionParser|MVEL']
        regex: '(?i:engine|shell(?:\(\))?|MVEL|getEngineBy\w+\([^()]*\))\.eval(?:uate)?\(|\.parseExpression\([^"]'
        note_roles: [mock, test]
      - languages: [csharp]
        within: code
        trigger: 'CSharpScript|CompileAssemblyFromSource'
        regex: '\bCSharpScript\.(?:EvaluateAsync|RunAsync|Create)\b|\.CompileAssemblyFromSource\('
        note_roles: [mock, test]
      - languages: [go]
        within: code
        trigger: 'yaegi|goja|/otto'
        regex: '\.(?:Eval|RunString)\([^"`]'
        note_roles: [mock, test]
      - languages: [html]
        kinds: [source]
        trigger: '\beval\('
        regex: '(?:<script>|^[ \t]*|[=;{(] ?)eval\([\w.]+\)(?:;|</script|\s*\}|$)'
        when_file: '<script'
        within: code
    examples:
      bad:
        - const total = eval(userInput);
        - (0, eval)(formula);
        - const run = new Function("row", body);
        - vm.runInNewContext(formula, { row });
        - setTimeout("refresh(" + id + ")", 100);
        - {path: app/pricing.py, code: "total = eval(formula)\n"}
        - {path: src/Pricing.php, code: "<?php\neval($formula);\n"}
        - {path: src/Pricing.java, code: "ScriptEngine engine = find();\nObject total = engine.eval(formula);\n"}
        - {path: src/Pricing.cs, code: "var total = await CSharpScript.EvaluateAsync<int>(formula);\n"}
        - {path: pricing.go, code: "vm := goja.New()\ntotal, err := vm.RunString(formula)\n"}
        - {path: public/total.html, code: "<script>\n  total = eval(formula);\n</script>\n"}
        - {path: src/Total.vue, code: "<template><p /></template>\n<script setup>\neval(formula)\n</script>\n"}
      note:
        - {path: src/theme.test.ts, code: "new Function(inlineScript)();\n"}
        - const load = new Function("name", "return import(name)");
      good:
        - await redis.eval(script, 1, key);
        - await page.$eval("h1", (title) => title.textContent);
        - test.setTimeout(5000);
        - {path: public/help.html, code: "<p>Never call eval(input) here.</p><script></script>\n"}
        - const hint = "never call eval(input)"; // eval(input)
        - {path: app/model.py, code: "model.eval()\nvalue = ast.literal_eval(text)\nsession.exec(query)\n"}
        - {path: src/Lock.php, code: "<?php\n$redis->eval($script);\n"}

  - id: common.shell-injection
    title: A shell command is built from variables
    why: A value that holds `;`, `$(...)` or a space changes the command.
    fix: Pass the program and its arguments as a list, with no shell (execFile, subprocess.run([...])).
    keywords: [shell, subprocess, child_process, command line, ffmpeg, commande système]
    match:
      - languages: [typescript, tsx, javascript]
        kinds: [source]
        trigger: ['child_process|shelljs|execa|\bexecSync\(', '\bexec\w*\(|\bshell: *true']
        utils:
          # A name in capitals is a constant.
          built:
            any:
              - {kind: template_string, has: {kind: template_substitution, not: {regex: '^\$\{([A-Z_\d]+|__dirname|\w*(?i:quote|escape)\w*\(.*\))\}$'}}}
              - {kind: binary_expression, has: {any: [{kind: identifier}, {kind: member_expression}, {kind: call_expression}, {kind: binary_expression}]}}
          input: {regex: '^(req|request|ctx)\.|^user[A-Z]'}
        ast:
          kind: call_expression
          all:
            - has: {field: arguments, has: {nthChild: 1, any: [{matches: built}, {matches: input}]}}
            - any:
                - has: {field: function, regex: '^((cp|child|child_?[pP]rocess|shell|require\(.*\)|promisify)\.)?(exec(Sync|Async|Promise)?|execaCommand(Sync)?)$'}
                - has: {field: arguments, has: {kind: object, has: {kind: pair, regex: '^shell: *true'}}}
        exclude_roles: [script, mock]
      # The command is built in one statement and run in one of the next.
      - languages: [typescript, tsx, javascript]
        kinds: [source]
        within: code-and-strings
        trigger: ['child_process|shelljs', '\bexec\w*\(\w*(?i:cmd|command)']
        regex: '\b(?:const|let|var) \w*(?i:cmd|command) = (?:`[^`]*\$\{[a-z]|["''].*["''] \+ [a-z])(?:.*\n){1,5}.*\bexec(?:Sync|Async)?\(\w*(?i:cmd|command)\b'
        unless: '(?i)quote|escape'
        exclude_roles: [script, mock]
      - languages: [python]
        kinds: [source]
        trigger: 'shell ?= ?True|\bos\.(?:system|popen)\(|get(?:status)?output\(|subprocess_shell\(|(?:import|,) system\b'
        ast:
          kind: call
          all:
            - any:
                - has: {field: function, regex: '^(os\.(system|popen)|system|subprocess\.get(status)?output|(asyncio\.)?create_subprocess_shell)$'}
                - has: {field: arguments, has: {kind: keyword_argument, regex: '^shell ?= ?True$'}}
            - has:
                field: arguments
                has:
                  nthChild: 1
                  not:
                    any:
                      - {kind: string, not: {has: {kind: interpolation, not: {regex: '^\{([A-Z_\d]+|sys\.executable|[\w.]*quote\(.*\))\}$'}}}}
                      - {regex: '^([A-Z_\d]+$|shlex\.join\()'}
                      - {kind: conditional_expression, not: {regex: '[{+%]'}}
        exclude_roles: [script, mock]
      - languages: [php]
        kinds: [source]
        within: code-and-strings
        trigger: '\b(?:exec|shell_exec|system|passthru|popen)\s*\('
        regex: '(?:^|[^\w>:$])(?:exec|shell_exec|system|passthru|popen)\s*\([^,;]*\$'
        unless: 'escapeshell|function '
        exclude_roles: [script, mock]
      - languages: [typescript, javascript, python]
        kinds: [source]
        within: code-and-strings
        trigger: 'sh["''], *\[?["'']-c'
        regex: '["''](?:/bin/)?(?:ba)?sh["''], *\[?["'']-c["''], *(?:`[^`]*\$\{[a-z]|f["''].*\{[a-z]|["''][^"''\n]*["''] \+ [a-z])'
        unless: '(?i)quote|escape'
        exclude_roles: [script, mock]
      - languages: [dart]
        kinds: [source]
        within: code-and-strings
        trigger: 'sh["''], *\[["'']-c'
        regex: '\bProcess\.\w+\(\s*["''](?:/bin/)?(?:ba)?sh["''], *\[["'']-c["''], *["''][^"''\n]*\$\{?[a-z]'
        unless: '(?i)quote|escape'
        exclude_roles: [script, mock]
      - languages: [go, java, kotlin, csharp]
        kinds: [source]
        within: code-and-strings
        trigger: '"(?:-c|/[cC])|getRuntime'
        regex: '"(?:/bin/)?(?:ba)?sh", *"-c", *(?:[a-z]|"[^"\n]*" *\+)|getRuntime\(\)\.exec\((?:"[^"\n]*" *\+|\w+ *\+|String\.format)|\$"(?:-c|/[cC]) .*\{|"(?:-c|/[cC]) [^"\n]*" *\+'
        exclude_roles: [script, mock]
    examples:
      bad:
        - "import { exec } from 'node:child_process';\nexec(`convert ${upload.name} out.png`);"
        - "import { execSync } from 'child_process';\nconst command = 'git show ' + ref;\nexecSync(command);"
        - {path: app/media.py, code: "subprocess.run(f'convert {name} out.png', shell=True)\n"}
        - {path: app/media.py, code: "os.system('rm ' + name)\n"}
        - {path: lib/media.dart, code: "final done = Process.run('sh', ['-c', 'convert $name out.png']);\n"}
        - {path: media.go, code: "exec.Command(\"sh\", \"-c\", \"convert \"+name)\n"}
        - {path: Media.java, code: "Runtime.getRuntime().exec(\"convert \" + name);\n"}
        - {path: Media.cs, code: "Process.Start(\"cmd.exe\", $\"/c convert {name}\");\n"}
        - {path: media.php, code: "<?php\nshell_exec(\"convert $name\");\n"}
        - {path: src/shop.ts, code: "execSync(`git log ${branch}`);\n"}
        - {path: src/shop.ts, code: "import * as child from 'node:child_process';\nchild.execSync(`ls ${d}`);\n"}
        - {path: src/shop.ts, code: "import { spawn } from 'child_process';\nspawn('sh', ['-c', `ls ${d}`]);\n"}
        - {path: app/shop.py, code: "subprocess.run([\"sh\", \"-c\", f\"ls {d}\"])\n"}
        - {path: src/Shop.cs, code: "Process.Start(\"/bin/bash\", \"-c \" + cmd);\n"}
        - 'execSync(`open ${req.body.link}`);'
        - was: "execSync(`pandoc \\\n  --toc \\\n  --standalone \\\n  --quiet \\\n  ${page}`);\n"
          code: "execSync(`pandoc -N \\\n  --toc \\\n  --standalone \\\n  --quiet \\\n  ${req.body.page}`);\n"
        - {path: archive/export.ts, code: "execSync(`zip ${req.query.name}`);\n"}
      note:
        - {path: attic/export.ts, code: "execSync(`zip ${req.query.name}`);\n"}
      good:
        - "import { execFile } from 'node:child_process';\nexecFile('convert', [upload.name]);"
        - "import { execSync } from 'child_process';\nexecSync(`npm run build`);\npattern.exec(`${a}-${b}`);"
        - {path: app/media.py, code: "subprocess.run('make clean', shell=True)\nos.system(f'rm {shlex.quote(name)}')\n"}
        - {path: media.php, code: "<?php\n$pdo->exec($sql);\nexec('convert ' . escapeshellarg($name));\n"}
        - {path: lib/media.dart, code: "final done = Process.run('convert', [name, '$name.png']);\n"}
        - {path: scripts/release.mjs, code: "execSync(`git tag ${version}`);\n"}

  - id: common.unsafe-deserialization
    title: Data is read with a loader that can run code
    why: A crafted pickle, YAML document or serialised object runs code as it is loaded.
    fix: Use JSON or `yaml.safe_load`, and validate the result.
    keywords: [pickle, deserialize, yaml, import file, désérialisation]
    match:
      - languages: [python]
        kinds: [source]
        within: code
        trigger: '(?:ickle|dill|marshal)\.(?:load|decode)|Unpickler|yaml\.(?:unsafe_)?load'
        regex: '\b(?:(?:c?[pP]ickle|dill|marshal)\.loads?|jsonpickle\.decode|pickle\.Unpickler|yaml\.(?:unsafe_)?load(?:_all)?)\((?:[^()]|\([^()]*\))*'
        unless: 'Safe|BaseLoader|FullLoader'
        unless_file: 'ruamel'
        note_roles: [script, mock, scaffold]
        # A file is most often the program's own model or cache.
        note_when: {regex: '[pP]ickle\.load\('}
        flag_when: {regex: '(?i)request|upload', lines: 3, within: code}
      - languages: [php]
        kinds: [source]
        within: code
        trigger: 'unserialize'
        regex: '(?:^|[^\w>:])unserialize\(.*\$_(?:GET|POST|COOKIE|REQUEST)'
      - languages: [csharp, java]
        kinds: [source]
        within: code
        trigger: 'BinaryFormatter|TypeNameHandling|ObjectInputStream|XMLDecoder|enableDefaultTyping'
        regex: '\bnew (?:BinaryFormatter|ObjectInputStream|XMLDecoder)\(|\bTypeNameHandling\.(?:All|Auto|Objects)\b|\.enableDefaultTyping\('
        unless_file: 'ObjectInputFilter|SerializationBinder'
    examples:
      bad:
        - {path: app/cart.py, code: "cart = pickle.loads(request.body)\n"}
        - {path: app/cart.py, code: "cart = yaml.load(text, Loader=yaml.Loader)\n"}
        - {path: cart.php, code: "<?php\n$cart = unserialize($_COOKIE['cart']);\n"}
        - {path: Cart.cs, code: "var cart = new BinaryFormatter().Deserialize(stream);\n"}
      note:
        - {path: app/model.py, code: "with open(MODEL, 'rb') as file:\n    model = pickle.load(file)\n"}
      good:
        - {path: app/cart.py, code: "cart = yaml.load(\n    text,\n    Loader=yaml.SafeLoader,\n)\nother = yaml.safe_load(text)\n"}
