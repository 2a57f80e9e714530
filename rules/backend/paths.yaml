domain: backend

red_flags:
  - id: backend.path-prefix-test
    title: A path is taken to be inside a folder because it starts with the folder's name
    why: "`/srv/files-private` starts with `/srv/files`, so `../files-private` passes the test."
    fix: Compare whole segments, with `Path.is_relative_to` or `path.relative`, or end the folder's name with the separator.
    keywords: [path traversal, upload folder, file path, download, chemin de fichier, téléchargement]
    # `resolve`, `realpath` and `abspath` drop a trailing separator, so a folder that comes from them has none.
    match:
      - languages: [python]
        kinds: [source]
        trigger: ['\.startswith\((?:str\(|os\.|[\w.]+\))', '\.resolve\(|realpath\(|abspath\(']
        utils:
          resolved: {kind: call, has: {field: function, regex: '\b(resolve|realpath|abspath)$'}}
          folder:
            any:
              - matches: resolved
              - {kind: call, regex: '^str\((.*\.resolve\(\)|[\w.]*(?i:dir|root|base|folder|path)\w*)\)$'}
              - kind: identifier
                pattern: $FOLDER
                inside:
                  stopBy: end
                  follows:
                    stopBy: end
                    has: {kind: assignment, all: [{has: {field: left, pattern: $FOLDER}}, {has: {field: right, matches: resolved}}]}
        ast:
          kind: call
          all:
            - has: {field: function, regex: '\.startswith$'}
            - has: {field: arguments, has: {matches: folder}}
            - inside: {any: [{kind: not_operator}, {kind: return_statement}]}
        exclude_roles: [script, mock, scaffold]
        # A file's name is one segment, which cannot lead to the folder next door.
        note_when: &one_segment {regex: '(?: /|,) \w*(?i:file_?name)\)', lines: 4, within: code}
      - languages: [typescript, javascript]
        kinds: [source]
        trigger: ['\.startsWith\([a-zA-Z_]', '\bpath\.resolve\(|realpath|\bresolve\b.*["''](?:node:)?path["'']']
        utils:
          resolved: {kind: call_expression, has: {field: function, regex: '^((path|fs)\.)?(resolve|realpathSync)$'}}
          folder:
            any:
              - matches: resolved
              - kind: identifier
                pattern: $FOLDER
                inside:
                  stopBy: end
                  follows:
                    stopBy: end
                    has: {kind: variable_declarator, all: [{has: {field: name, pattern: $FOLDER}}, {has: {field: value, matches: resolved}}]}
        ast:
          kind: call_expression
          all:
            - has: {field: function, regex: '\.startsWith$'}
            - has: {field: arguments, has: {matches: folder}}
            - inside: {any: [{kind: unary_expression}, {kind: return_statement}]}
        exclude_roles: [script, mock, scaffold]
        note_when: *one_segment
    examples:
      note:
        - "const wanted = path.resolve(UPLOADS, fileName);\nif (!wanted.startsWith(path.resolve(UPLOADS))) throw new Forbidden();"
      bad:
        - {path: shop/files.py, code: "if not str(wanted.resolve()).startswith(str(UPLOAD_DIR)):\n    raise Forbidden()\n"}
        - {path: shop/files.py, code: "root = os.path.realpath(UPLOADS)\ndef is_upload(wanted):\n    return wanted.startswith(root)\n"}
        - 'if (!wanted.startsWith(path.resolve(UPLOADS))) throw new Forbidden();'
        - "const root = path.resolve('uploads');\nfunction send(wanted) { if (!wanted.startsWith(root)) throw new Forbidden(); }"
      good:
        - {path: shop/files.py, code: "if not str(wanted.resolve()).startswith(str(UPLOAD_DIR) + os.sep):\n    raise Forbidden()\n"}
        - {path: shop/files.py, code: "root = os.path.realpath(UPLOADS) + os.sep\nif not wanted.startswith(root):\n    raise Forbidden()\n"}
        - "const root = path.resolve('uploads');\nif (!wanted.startsWith(root + path.sep)) throw new Forbidden();"
        - "const root = path.resolve('uploads');\nif (!url.startsWith(origin)) throw new Forbidden();"
