domain: common

patterns:
  - id: common.mend-the-code
    title: When a test fails, mend the code
    why: A test that is skipped, loosened or rewritten to match the output hides the fault that it found.
    fix: Change an expectation only when a criterion changes the behaviour. If you are stuck, leave it red and say so.
    keywords: [failing test, broken test, regression, fix tests, red build, test en échec, régression, corriger les tests]

  - id: common.mock-at-the-edge
    title: Mock only what leaves the process
    why: A test that mocks the project's own modules checks the mocks, and stays green when the real parts no longer fit.
    fix: Fake the network, the clock and third parties. Run your own code for real, and assert on its results.
    keywords: [mock, unit test, test double, third party, external service, test unitaire, simulation, service externe]

  - id: common.real-database-test
    title: Test queries against a real database
    why: A mocked client accepts a wrong column, a missing filter and a broken constraint alike.
    fix: Run each new query and migration in at least one test on the engine that production uses.
    keywords: [integration test, repository, SQL query, migration, test d'intégration, requête SQL]

  - id: common.independent-tests
    title: Let each test make its own data
    why: Tests that share rows or rely on their order fail at random, and then get skipped.
    fix: Create what the test needs in the test, with unique values, and reset mocks and global state after it.
    keywords: [fixture, seed, test data, flaky, parallel tests, jeu de données, données de test, test instable]

  - id: common.control-the-clock
    title: Control the clock in tests
    why: A test that sleeps or reads today's date is slow, and fails at midnight or in another time zone.
    fix: Inject the time or use fake timers, and test just before and just after each deadline.
    keywords: [expiry, timeout, debounce, countdown, deadline, schedule, expiration, délai, échéance, compte à rebours]

  - id: common.test-the-boundaries
    title: Test each limit from both sides
    why: Faults gather at zero, at the maximum and one past it, where a typical example never goes.
    fix: For each limit in the criteria, test the last value that passes and the first that is refused, with the exact error.
    keywords: [maximum, minimum, threshold, quota, range, edge case, seuil, plafond, cas limite]

  - id: common.unconditional-assertions
    title: Keep assertions out of `if`
    why: A test that asserts only if the element or the row is there passes when the feature is missing.
    fix: Set up the state that the test needs, and assert without a condition.
    keywords: [e2e, end-to-end, playwright, cypress, bout en bout]

  - id: common.user-facing-locators
    title: Find elements as a user does
    why: CSS paths break at each restyling, and pass on controls that nobody can reach.
    fix: Use `getByRole` and `getByLabel` with assertions that retry, such as `await expect(...).toBeVisible()`.
    keywords: [e2e, end-to-end, selector, component test, testing library, bout en bout, sélecteur]
    stack: [playwright, react, vue]

  - id: common.pin-before-refactoring
    title: Pin the behaviour before you refactor
    why: When code and tests change together, nothing shows that the behaviour stayed the same.
    fix: Cover the current behaviour first, then restructure with those tests unchanged, and delete the old path.
    keywords: [refactor, extract, rewrite, legacy, technical debt, refonte, refactorisation, dette technique]
