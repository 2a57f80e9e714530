"""Test-driven development on evidence: real test runs, a cycle, and checks of specs."""
