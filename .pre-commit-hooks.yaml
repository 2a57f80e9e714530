- id: leadtech
  name: leadtech
  description: Gate the staged change.
  entry: leadtech check --staged
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
  # Red flags do not fail the hook, and would otherwise never be shown.
  verbose: true
  minimum_pre_commit_version: 3.2.0
