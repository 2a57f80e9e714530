domain: common

red_flags:
  - id: common.dynamic-code
    title: Text is run as code
    why: Whoever can influence the text can run anything with the program's rights.
    fix: Parse the data (JSON.parse, ast.literal_eval), or look the operation up in a table of allowed ones.
    keywords: [eval, exec, dynamic code, formula, code dynamique, formule]
    match:
      - languages: [typescript, tsx, javascript]
        trigger: '\beval\s*[(?]|\bFunction\s*\('
        ast:
          any:
            - kind: call_expression
              has: {field: function, regex: '^((window|globalThis|global|self)\.)?eval$|^Function$'}
            - kind: new_expression
              has: {field: constructor, regex: '^Function$'}
      - languages: [python]
        trigger: '(?:^|[^\w.])(?:eval|exec)\s*\('
        ast:
          kind: call
          has: {field: function, regex: '^(eval|exec)$'}
      - languages: [php]
        ast: {pattern: eval($$$CODE)}
    examples:
      bad:
        - const total = eval(formula);
        - const run = new Function("row", body);
        - {path: app/pricing.py, code: "total = eval(formula)\n"}
        - {path: src/Pricing.php, code: "<?php\neval($formula);\n"}
        - {path: src/Total.vue, code: "<template><p /></template>\n<script setup>\neval(formula)\n</script>\n"}
      good:
        - await redis.eval(script, 1, key);
        - const hint = "never call eval(input)"; // eval(input)
        - {path: app/model.py, code: "model.eval()\nvalue = ast.literal_eval(text)\n"}
