domain: workflow

red_flags:
  - id: workflow.actions-injection
    title: Text from an outsider is pasted into a CI script
    why: "`${{ }}` is expanded before the script runs, so a crafted title or branch name runs as code."
    fix: Put the value in `env:`, and use it as a quoted variable.
    keywords: [GitHub Actions, pull request title, branch name, CI script, injection, nom de branche, script CI]
    match:
      languages: [yaml]
      files: ['**/.github/workflows/', 'action.{yml,yaml}']
      trigger: 'github\.(?:head_ref|event\.\S*\.(?:title|body|message|ref|label|head_branch|name|email))'
      ast:
        kind: block_mapping_pair
        regex: "^(run|script):(?s:.*)\\$\\{\\{\\s*([\\w.]+\\s*\\|\\|\\s*)?github\\.(head_ref|event\\.(\
          (issue|pull_request|discussion|comment|review)\\.(title|body)|pull_request\\.head\\.(ref|label)|\
          (workflow_run\\.)?(head_commit|commits\\[\\d+\\])\\.(message|author\\.(name|email))|\
          workflow_run\\.head_branch))\\s*(\\}\\}|\\|\\|)"
        # A job can be named `run` too.
        not: {has: {field: value, has: {kind: block_mapping}}}
    examples:
      bad:
        - 'run: echo "${{ github.event.issue.title }}"'
        - "run: |\n  git fetch\n  git switch ${{ github.head_ref || github.ref_name }}\n"
      good:
        - "run: echo \"$TITLE\"\nenv:\n  TITLE: ${{ github.event.issue.title }}\n"
        - 'run: echo ${{ github.event.pull_request.number }} ${{ github.head_ref == ''main'' }}'
        - "run:\n  concurrency: ${{ github.head_ref }}\n"

  - id: workflow.actions-untrusted-checkout
    title: A privileged workflow checks out a pull request's code
    why: Under `pull_request_target`, a fork's code runs with the repository's secrets and a write token.
    fix: Build and test under `pull_request`. Keep the privileged workflow to steps that run none of that code.
    keywords: [GitHub Actions, pull_request_target, fork, preview deployment, contribution externe]
    match:
      languages: [yaml]
      files: ['**/.github/workflows/']
      trigger: 'pull_request_target'
      when_file: '^[^#\n]*\bpull_request_target\b'
      regex: '\bref:.*(?:pull_request\.(?:head\.(?:sha|ref)|merge_commit_sha)|github\.head_ref|refs/pull/)|\bgh pr checkout\b'
      within: code-and-strings
      unless_file: 'head\.repo\.full_name\s*==\s*github\.repository'
    examples:
      bad: ["on: pull_request_target\nwith:\n  ref: ${{ github.event.pull_request.head.sha }}\n"]
      good:
        - "on: pull_request # not pull_request_target\nwith:\n  ref: ${{ github.event.pull_request.head.sha }}\n"
        - "on: pull_request_target\nsteps:\n  - uses: actions/checkout@v4\n"

  - id: workflow.actions-secret-in-condition
    title: A workflow's condition reads `secrets`
    why: GitHub does not offer that context to an `if`, so it refuses the whole workflow and none of its jobs run.
    fix: Put the secret in the job's `env:`, and test that variable in the step's `if`.
    keywords: [GitHub Actions, optional secret, conditional step, étape conditionnelle]
    match:
      languages: [yaml]
      files: ['**/.github/workflows/']
      trigger: ['\bif:', '\bsecrets[.\[]']
      ast:
        kind: block_mapping_pair
        # Outside the expression's strings and the line's comment. A step can be named `secrets` too.
        regex: "^if:(?:(?:[^'#]|'[^']*')*[^\\w.'#-])?secrets[.\\[]"
        not: {inside: {inside: {inside: {kind: block_mapping_pair, regex: '^(with|env):'}}}}
    examples:
      bad:
        - "- run: ./deploy\n  if: ${{ secrets.DEPLOY_TOKEN != '' }}\n"
        - "deploy:\n  if: >-\n    github.ref == 'refs/heads/main' &&\n    secrets.DEPLOY_TOKEN\n"
      good:
        - "- if: env.TOKEN != '' # from secrets.TOKEN\n  env:\n    TOKEN: ${{ secrets.TOKEN }}\n"
        - "- if: steps.secrets.outputs.found && needs.check-secrets.result == 'success'\n"
        - "- if: hashFiles('config/secrets.yml') != ''\n"

  - id: workflow.actions-moving-ref
    title: An action is taken from a branch
    why: Whatever is pushed to that branch next runs with this workflow's secrets.
    fix: Pin it to a release's commit SHA.
    keywords: [GitHub Actions, third-party action, pin version, supply chain, action tierce, épingler]
    # Several vendors document their action with a branch.
    level: note
    match:
      languages: [yaml]
      files: ['**/.github/workflows/', 'action.{yml,yaml}']
      regex: '^[ \t-]*uses:\s*["'']?[\w.-]+/[\w./-]+@(?:main|master|develop|dev|latest|HEAD)(?:["''\s]|$)'
      # A team's own reusable workflows follow a branch on purpose.
      unless: '/\.github/'
    examples:
      bad: ['- uses: acme/scan-action@master']
      good: ['- uses: acme/scan-action@v3', '- uses: ./tools/scan', 'uses: acme/ci/.github/workflows/test.yml@main']

  - id: workflow.actions-write-all
    title: The workflow's token may write everything
    why: Any step or dependency can then push code, publish packages and change releases.
    fix: Start from `contents` set to `read`, and add to each job only what it needs.
    keywords: [GitHub Actions, permissions, GITHUB_TOKEN, droits du jeton]
    match:
      languages: [yaml]
      files: ['**/.github/workflows/']
      regex: '^[ \t]*permissions:\s*["'']?write-all'
    examples:
      bad: ['permissions: write-all']
      good: ["# permissions: write-all\npermissions:\n  contents: read\n"]
