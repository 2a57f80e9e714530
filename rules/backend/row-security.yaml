domain: backend

red_flags:
  - id: backend.open-row-policy
    title: Row-level security lets anyone write
    why: A policy that is always true opens the table to every holder of the public key. The service role needs no policy.
    fix: Tie the policy to auth.uid() or the tenant, or remove it and write through a function.
    keywords: [rls, policy, row level security, insert policy, politique d'accès]
    stack: [supabase]
    match:
      - &always_true
        languages: [sql]
        kinds: [source]
        exclude: &not_run ['*rollback*', '{down,*[._-]down}.sql']
        exclude_roles: [archived]
        trigger: '(?i)\(\s*true\s*\)'
        regex: '(?i)\bCREATE\s+POLICY\s[^;]*?\b(?:USING|CHECK)\s*\(\s*true\s*\)[^;]*'
        within: code
        # The last form is a public form, such as a waiting list: visitors are named, and may only add rows.
        unless: '(?i)\bFOR\s+SELECT\b|\bTO\s+"?\w*(?:service|admin|postgres)|\bAS\s+RESTRICTIVE|auth\.\w+\(|\bFOR\s+INSERT\s+TO\s+"?anon\b'
        note_when:
          # Its name says that visitors may add rows.
          - {regex: '(?is)POLICY\s+"(?:anyone|public|guests?) can [^"]*".*\bFOR\s+INSERT\b'}
          # It is for signed-in users alone, who may well share the table.
          - {regex: '(?i)\bTO\s+"?authenticated"?\s+\w'}
        # Its name promises a limit that it does not set.
        flag_when: {regex: '(?i)POLICY\s+(?:"[^"]*|\w*)(?:\b|_)(?:own|owners?|their|admins?|managers?|service|system)(?:\b|_)'}
        unless_near: {regex: &changes_private_rows '(?i)\bCREATE\s+POLICY\s[^;]*?\bON\s+(?:"?\w+"?\.)?"?(?:user_)?(?:users|profiles|accounts|roles|payments|orders|invoices|subscriptions|wallets|messages)"?\s+(?:FOR\s+(?:ALL|UPDATE|DELETE)\s+)?TO\s+"?authenticated"?\s[^;]*?\b(?:USING|CHECK)\s*\(\s*true\s*\)[^;]*', lines: 0}
      # Users do not share their accounts, their money or their messages, unless the policy's name says so.
      - <<: *always_true
        regex: *changes_private_rows
        unless_near: null
        note_when: {regex: '(?i)POLICY\s+"[^"]*(?:authenticated|signed.in|logged.in|staff|team)'}
      - languages: [sql]
        kinds: [source]
        exclude: *not_run
        exclude_roles: [archived]
        level: note
        trigger: '(?i)\(\s*true\s*\)'
        regex: '(?i)\bCREATE\s+POLICY\s[^;]*?\bFOR\s+INSERT\s+TO\s+"?anon\b[^;]*?\bCHECK\s*\(\s*true\s*\)[^;]*'
        within: code
      - languages: [sql]
        kinds: [source]
        exclude: *not_run
        exclude_roles: [archived]
        trigger: '(?i)DISABLE'
        regex: '(?i)\bDISABLE\s+ROW\s+LEVEL\s+SECURITY'
        within: code
        unless_file: '(?i)\bENABLE\s+ROW'
    examples:
      bad:
        - CREATE POLICY "write" ON scores FOR UPDATE USING (true);
        - ALTER TABLE scores DISABLE ROW LEVEL SECURITY;
        - CREATE POLICY "Allow all" ON payments FOR ALL TO authenticated USING (true);
        - "CREATE POLICY edit\n  ON public.profiles\n  FOR UPDATE\n  TO authenticated\n  USING (true);"
        - CREATE POLICY "Edit own score" ON scores FOR UPDATE TO authenticated USING (true);
      note:
        - CREATE POLICY "Staff share the orders" ON orders FOR ALL TO authenticated USING (true);
        - CREATE POLICY "join" ON waiting_list FOR INSERT TO anon WITH CHECK (true);
        - CREATE POLICY "Users edit the rota" ON shifts FOR UPDATE TO authenticated USING (true);
        - CREATE POLICY "Anyone can sign the book" ON entries FOR INSERT WITH CHECK (true);
      good:
        - CREATE POLICY "read" ON countries FOR SELECT USING (true);
        - CREATE POLICY "jobs" ON scores FOR ALL TO service_role USING (true);
        - CREATE POLICY "own" ON scores FOR UPDATE USING (user_id = auth.uid());

  - id: backend.user-editable-role
    title: A role is read from metadata that the user can edit
    why: Any signed-in user can rewrite their own user_metadata, and so make themselves an administrator.
    fix: Keep roles and tenants in app_metadata or in a table that only the server writes.
    keywords: [role, user metadata, admin, claims, rôle, métadonnées]
    stack: [supabase]
    match:
      languages: [typescript, tsx, javascript, python, sql]
      kinds: [source]
      exclude_roles: [archived]
      trigger: 'user_meta_?data'
      regex: 'user_meta_?data''?\s*(?:\??\.(?:get\()?|\[|->>?\s*)["'']?(?:role|is_?[aA]dmin)\b'
      within: code-and-strings
    examples:
      bad:
        - const isAdmin = user.user_metadata?.role === "admin";
        - {path: supabase/migrations/1_roles.sql, code: "CREATE POLICY p ON t USING (auth.jwt() -> 'user_metadata' ->> 'role' = 'admin');"}
      good:
        - const isAdmin = user.app_metadata.role === "admin";
        - const name = user.user_metadata.full_name;

  - id: backend.definer-search-path
    title: A SECURITY DEFINER function has no fixed search_path
    why: It runs with its owner's rights, and the caller's search path decides which tables and functions its names mean.
    fix: Add `SET search_path = ''` and write each name with its schema.
    keywords: [security definer, database function, rpc, search path, trigger, fonction sql, déclencheur]
    stack: [supabase]
    match:
      languages: [sql]
      kinds: [source]
      exclude: *not_run
      exclude_roles: [archived]
      trigger: '(?i)DEFINER'
      check: migrations.definers
      note_roles: [script]
    examples:
      bad:
        - 'CREATE FUNCTION close_day() RETURNS void LANGUAGE sql SECURITY DEFINER AS $$ DELETE FROM carts $$;'
        - 'CREATE FUNCTION close_day() RETURNS void AS $$ BEGIN DELETE FROM public.carts; UPDATE days SET open = false; END $$ SECURITY DEFINER;'
      note:
        - 'CREATE FUNCTION close_day() RETURNS void LANGUAGE sql SECURITY DEFINER AS $$ DELETE FROM public.carts $$;'
        - 'CREATE FUNCTION due() RETURNS int AS $$ WITH late AS (SELECT id FROM shop.carts) SELECT count(*) FROM late $$ SECURITY DEFINER;'
        - "SELECT pg_catalog.set_config('search_path', '', false);\nCREATE FUNCTION close_day() RETURNS void SECURITY DEFINER AS $$ DELETE FROM carts $$;"
      good:
        - "CREATE FUNCTION close_day() RETURNS void LANGUAGE sql SECURITY DEFINER\nSET search_path = '' AS $$ DELETE FROM public.carts $$;"
        - "CREATE FUNCTION close_day() RETURNS void SECURITY DEFINER AS $$\nBEGIN\n\n\nDELETE FROM carts;\nEND\n$$ LANGUAGE plpgsql SET search_path = public;"
        - {path: supabase/migrations.backup/1_day.sql, code: 'CREATE FUNCTION close_day() RETURNS void SECURITY DEFINER AS $$ DELETE FROM carts $$;'}
        - '-- No SECURITY DEFINER is needed here.'

  - id: backend.table-without-rls
    title: A new table has no row-level security
    why: Supabase serves every table of the public schema, so anyone with the public key can read and write all its rows.
    fix: Enable row-level security in the migration that creates the table, and write its policies.
    keywords: [rls, new table, row level security, policy, nouvelle table, politique d'accès]
    stack: [supabase]
    match:
      changed: {check: schemas.unprotected_tables}
    examples:
      bad:
        - base: &protected
            supabase/migrations/1_notes.sql: 'CREATE TABLE notes (id int); ALTER TABLE notes ENABLE ROW LEVEL SECURITY;'
          files: {supabase/migrations/2_tags.sql: 'CREATE TABLE tags (id int);'}
      note:
        - base:
            supabase/migrations/1_notes.sql: 'CREATE TABLE notes (id int); ALTER TABLE notes ENABLE ROW LEVEL SECURITY;'
            supabase/migrations/2_days.sql: 'CREATE TABLE days (id int);'
            supabase/migrations/3_weeks.sql: 'CREATE TABLE weeks (id int);'
            supabase/migrations/4_years.sql: 'CREATE TABLE years (id int);'
          files: {supabase/migrations/5_tags.sql: 'CREATE TABLE tags (id int);'}
      good:
        - base: *protected
          files:
            supabase/migrations/2_tags.sql: 'CREATE TABLE tags (id int); CREATE TABLE private.keys (id int);'
            supabase/migrations/3_policies.sql: 'alter table public."tags" enable row level security;'
        - base: *protected
          files: {supabase/migrations/2_keys.sql: 'CREATE TABLE keys (id int); REVOKE ALL ON TABLE keys FROM anon, authenticated;'}
        - files: {supabase/migrations/1_tags.sql: 'CREATE TABLE tags (id int);'}
