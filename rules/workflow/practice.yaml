domain: workflow

patterns:
  - id: workflow.test-each-criterion
    title: Prove each acceptance criterion with a test that can fail
    why: A test that passes without the change, or only exercises its own mocks, proves nothing.
    fix: See it fail first. Assert what the user or caller observes, and cover the refusal as well as the happy path.
    keywords: [acceptance criteria, test, unit test, integration test, coverage, TDD, critères d'acceptation, tests unitaires, couverture]

  - id: workflow.reuse-first
    title: Look for the existing code before writing new code
    why: A second client, helper or component drifts from the first, and fixes then reach only one.
    fix: Search for the concept, read the nearest similar feature and the last story's notes, and extend what is there.
    keywords: [reuse, existing, helper, shared component, convention, duplicate, réutiliser, existant, composant partagé, duplication]

  - id: workflow.wire-it-in
    title: Reach the new code from the real entry point
    why: A route, job or component can pass its tests and never be registered or mounted.
    fix: Run the application, and use the feature once as its user would.
    keywords: [integration, wiring, register, route, navigation, end to end, smoke test, intégration, branchement, bout en bout]

  - id: workflow.stay-in-scope
    title: Change only what the story asks for
    why: Unasked refactoring hides the real change from the reviewer and breaks other stories.
    fix: Note other findings as deferred work. In a refactoring, pin today's behaviour with tests first and update every caller.
    keywords: [scope, refactor, cleanup, rename, technical debt, out of scope, périmètre, refactorisation, nettoyage, dette technique]

  - id: workflow.reproduce-first
    title: Reproduce a bug before mending it
    why: A guessed fix hides the symptom and leaves the cause.
    fix: Write the failing test, mend the cause, and look for the same mistake elsewhere.
    keywords: [bug, fix, regression, debug, root cause, hotfix, flaky, bogue, correctif, régression, cause racine, anomalie]

  - id: workflow.record-what-ran
    title: Record only what was run and seen
    why: Reviewers and later stories trust the record, so a false "all tests pass" costs more than an open task.
    fix: After the last edit, run tests, types and lint, and note the results. Take the File List from git, and leave unfinished tasks open.
    keywords: [Dev Agent Record, File List, completion notes, definition of done, review, fichiers modifiés, notes de complétion, revue]

  - id: workflow.new-dependency
    title: Verify a package before adding it
    why: A remembered name or API may not exist, and a look-alike package can be malicious.
    fix: Check that it is maintained and that the project has no equivalent. Read the installed version's docs, and commit the lock file.
    keywords: [dependency, package, library, install, upgrade, SDK, lock file, dépendance, paquet, bibliothèque, mise à niveau]

  - id: workflow.safe-rollout
    title: Plan the deployment and the way back
    why: Old and new versions run side by side for a while, and a missing variable shows only in production.
    fix: List new variables in `.env.example` and check them at start. Gate the release on a health check, and know how to roll back.
    keywords: [deploy, release, rollback, environment variable, feature flag, staging, health check, déploiement, mise en production, variable d'environnement]

  - id: workflow.lean-image
    title: Build a small, repeatable image
    why: Build tools, `.env` files and floating versions in an image make it unsafe and different each time.
    fix: Install from the lock file in a build stage, copy only the output, and list `.env` and `.git` in `.dockerignore`.
    keywords: [Docker, Dockerfile, container, image, compose, multi-stage, conteneur, conteneurisation]
    stack: [docker]

  - id: workflow.least-privilege-ci
    title: Give CI the project's own commands and few rights
    why: A pipeline runs other people's code next to the deployment secrets.
    fix: Run the scripts that developers run, from the lock file. Set read-only `permissions` and a timeout, and keep secrets to the job that deploys.
    keywords: [CI, pipeline, GitHub Actions, continuous integration, CI/CD, runner, intégration continue]
