"""Every named check, by the name that a rule gives it. docs/architecture.md says how to add one.

An entry gives the check's kind, its function below `checks/`, and the names of the rule's word lists that it reads.

Users copy rules that hold these names. A function may move, but its name here stays. When a pattern takes a
check's place, the name leaves this table and the pattern's match says `replaces: NAME`.
"""

from functools import partial

from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.rulebook.named_check import CheckKind, CheckTable, NamedCheck


def _check(kind: CheckKind, function: str, word_lists: str = "") -> NamedCheck:
    return NamedCheck(kind, f"leadtech_bmad_mcp.checks.{function}", tuple(word_lists.split()))


def _code_patch(function: str, word_lists: str = "") -> NamedCheck:
    """Return a `patch` check that finds nothing in a change of documents alone, and is not imported for one."""
    return replace(_check("patch", function, word_lists), needs_code=True)


def _condition(function: str, if_unmet: str, word_lists: str = "") -> NamedCheck:
    return replace(_check("condition", function, word_lists), if_unmet=if_unmet)


_file = partial(_check, "file")
_compare = partial(_check, "compare")
_patch = partial(_check, "patch")
_plan = partial(_check, "plan")

_SECRET_WORDS = (
    "placeholders counted_off password_stand_ins public_names public_starts model_key_names harmless_claims local_hosts"
)
_CHOSEN_SECRET_WORDS = f"{_SECRET_WORDS} signing_names typed_secrets names_of_things"
_SESSION_WORDS = (
    "age_uses default_schemas signing_keys plumbing mergers writes readers "
    "session_names session_classes savers setters record_keys read_only_keys key_setters key_expirers "
    "store_methods key_stores table_makers stored_classes stored_decorators token_signers cookie_setters "
    "expiries not_expiries not_records sign_in_cookies other_cookies query_caches http_clients sign_in "
    "people credentials holders token_subjects business connection_fields not_credentials vendors wrappers neutral "
    "signing_libraries sign_in_tokens token_makers errands ended held_for_others "
    "expiring_caches expiring_setters age_tests lifetime_settings start_times databases"
)

CHECKS: CheckTable = {
    # A plan, before any code is written
    "plans.open_questions": _plan("plans:open_questions", "labels undecided replies answers"),
    "plans.uncovered_criteria": _plan("plans:uncovered_criteria", "needs_no_task preconditions outcomes stays_as_is"),
    "plans.new_endpoint": _plan("routes.plan:new_endpoint", "endpoints"),
    "plans.untested": _plan("plans:untested"),
    # What a finished story claims
    "artefacts.nothing_implemented": _patch(
        "claims.artefacts:nothing_implemented", "no_code verification_titles no_code_tasks"
    ),
    "claims.criteria_edited": _patch("claims.state:criteria_edited", "met"),
    "claims.no_gate_record": _patch("claims.state:no_gate_record"),
    "claims.open_tasks": _patch("claims.open_tasks:open_tasks", "manual_steps building checking tests set_aside"),
    "claims.status_mismatch": _patch("claims.state:status_mismatch"),
    "listed_files.phantom": _patch("claims.listed_files:phantom", "no_change"),
    "listed_files.unchanged": _patch("claims.listed_files:unchanged", "no_change new_file edits"),
    "listed_files.unchanged_target": _patch("claims.ticked_files:unchanged_target", "fixed_names"),
    "listed_files.untested": _patch(
        "claims.untested_story:untested", "needs_no_test test_tasks test_runs reasons declarative_files views"
    ),
    "open_review.open_findings": _patch("claims.open_review:open_findings", "no_second_review changes_made"),
    "unbuilt_tasks.unbuilt": _patch(
        "claims.unbuilt_tasks:unbuilt",
        "hedges conditions creating serving deleting answering deleted_from testing whole_thing endpoint"
        " units status_codes status_sources links kinds filler deleted departures removals",
    ),
    "ticked_names.unchanged": _patch("claims.ticked_names:unchanged_name", "editing no_edit"),
    "unlisted_files.unlisted": _patch("claims.unlisted_files:unlisted", "without_logic"),
    # Shared contracts
    "contract_changes.against_the_plan": _patch("contracts.changes:against_the_plan", "unaffected"),
    "contract_copies.in_patch": _patch("contracts.copies:in_patch", "local_names"),
    "contracts.unreferenced": _plan(
        "contracts.plan:unreferenced",
        "api_changes api_uses outside_contracts unaffected mentions articles bypassing doing_without harmless",
    ),
    # References to what the project does not have
    "references.commands": _code_patch("references.commands:missing_in_commands"),
    "references.cycles": _code_patch("references.cycles:new_cycles"),
    "references.dependencies": _code_patch(
        "references.dependencies:undeclared_packages",
        "from_the_platform npm_brings python_brings python_import_names python_plain_names",
    ),
    "references.duplicates": _code_patch("references.duplicates:declared_twice"),
    "references.environment": _code_patch(
        "references.environment:undeclared_variables",
        "connections guides deployments set_by_the_platform set_by_supabase build_configurations credentials",
    ),
    "references.imports": _code_patch("references.imports:dangling_imports"),
    "references.methods": _code_patch("references.methods:missing_methods"),
    "references.names": _code_patch(
        "references.names:undefined_names",
        "javascript_globals unrelated_globals test_globals python_globals auto_importers",
    ),
    "references.syntax": _code_patch("references.syntax:broken_files"),
    "references.translations": _code_patch("references.translations:missing_keys"),
    "unmapped.change": _patch("unmapped:unmapped_change"),
    # Code that nothing reaches, and copied code
    "copies.copied_code": _code_patch("copies:copied_code", "stand_alone_files required_names"),
    "reach.last_use_removed": _code_patch("reach.orphans:last_use_removed", "later kits routers"),
    "reach.unincluded_tasks": _code_patch("reach.registration:unincluded_tasks"),
    "reach.unincluded_urls": _code_patch("reach.registration:unincluded_urls"),
    "reach.unmounted_providers": _code_patch("reach.registration:unmounted_providers"),
    "reach.unread_limits": _code_patch("reach.limits:unread_limits", "later foundations limits"),
    "reach.unregistered_providers": _code_patch("reach.injection:unresolved_providers"),
    "reach.untested_modules": _code_patch("reach.untested:untested_modules"),
    "reach.unwired_code": _code_patch(
        "reach.unwired:unwired_code",
        "later promised unnamed foundations wiring kits programs routers protections plain_decorators called_unseen",
    ),
    # What the project does elsewhere, or says that it does
    "conventions.forbidden_uses": _code_patch("conventions.standards:forbidden_uses", "firm_openings practices"),
    "conventions.prints": _patch("conventions.printing:prints_beside_a_logger", "printing_files programs"),
    "conventions.unscoped_queries": _patch(
        "conventions.query_scopes:unscoped_queries",
        "tenant_columns owner_columns deletion_columns unique_columns unscoped_places unscoped_comments",
    ),
    "conventions.untranslated_texts": _patch(
        "conventions.untranslated:literal_texts",
        "translations read_attributes verbatim_tags phrases sure_phrases names",
    ),
    "conventions.unused_names": _code_patch("conventions.unused:unused_names"),
    "conventions.upward_imports": _patch("conventions.layers:upward_imports", "shared_files page_folders page_files"),
    # Where Next.js runs a file
    "rendering.client_code_on_server": _patch("rendering:client_code_on_server", "react_hooks library_hooks"),
    "rendering.globals_in_render": _file("rendering.browser_globals:read_in_render"),
    "rendering.node_code_on_edge": _patch("rendering:node_code_on_edge", "node_modules not_on_edge"),
    "rendering.server_code_in_client": _patch("rendering:server_code_in_client", "node_modules server_modules"),
    "rendering.unsuspended_search_params": _patch("rendering:unsuspended_search_params", "excuses gates"),
    # Routes, requests and links
    "routes.dead_links": _patch("routes:dead_links", "later"),
    "routes.declared_twice": _patch("routes:declared_twice"),
    "routes.missing": _patch("routes:missing", "later"),
    "routes.shadowed": _patch("routes:shadowed"),
    "routes.shut_out": _patch("routes:shut_out", "sessionless_paths"),
    "routes.unguarded": _patch(
        "routes:unguarded",
        "open_paths other_proofs store_calls paid_calls private_data row_security own_powers roles tenants tenant_ids "
        "limiters unlimited_paths callers_own callers_ids role_reads role_comparisons role_tests alterations "
        "public denials callers",
    ),
    # Schemas, migrations and SQL
    "built_sql.from_values": _file(
        "built_sql:from_values",
        "condition_calls query_calls other_calls own_names outside_names safe_calls allow_lists",
    ),
    "migrations.breaking": _file("migrations:breaking", "ways_back not_columns rename_calls text_types"),
    "migrations.destructive": _file("migrations:destructive", "ways_back drop_calls not_columns"),
    "migrations.definers": _file("migrations.definers:without_search_path"),
    "migrations.edited": _file("migrations.edits:edited", "ways_back guards failure_notes"),
    "schemas.duplicate_tables": _code_patch("schemas:duplicate_tables"),
    "schemas.migration_graph": _code_patch("schemas:migration_graph"),
    "schemas.non_atomic_writes": _code_patch(
        "schemas:non_atomic_writes",
        "amounts unset_marks side_records chosen_rows deriving find_or_make not_product_functions",
    ),
    "schemas.unknown_columns": _code_patch("schemas:unknown_columns", "system_tables"),
    "schemas.unprotected_tables": _code_patch("schemas:unprotected_tables"),
    "schemas.without_migration": _code_patch("schemas:without_migration"),
    # Secrets and sessions
    "credentials.chosen_by_hand": _file("secrets.credentials:chosen_by_hand", _CHOSEN_SECRET_WORDS),
    "credentials.in_settings": _file("secrets.credentials:in_settings", _CHOSEN_SECRET_WORDS),
    "credentials.in_text": _file("secrets.credentials:in_text", _SECRET_WORDS),
    "credentials.live": _file("secrets.credentials:live", _SECRET_WORDS),
    "sessions.deleted_expiry": _compare("sessions:deleted_expiry", _SESSION_WORDS),
    "sessions.without_expiry": _file("sessions:without_expiry", _SESSION_WORDS),
    # Values from outside
    "outside_values.unchecked": _file(
        "outside_values:unchecked", "outside_values outside_parameters address_sinks path_sinks tests"
    ),
    # Faults at run time
    "early_reads.before_declaration": _file("runtime.early_reads:before_declaration"),
    "results.own_functions": _code_patch(
        "results.own_functions:mishandled_results", "best_effort success_reports awaited_names"
    ),
    "results.unread": _file(
        "results.libraries:unread_results",
        "writes reads raising failure_fields best_effort answers noticed success_reports",
    ),
    "shared_sessions.across_tasks": _file("runtime.shared_sessions:across_tasks", "session_types session_makers"),
    "times.against_columns": _code_patch("runtime.mixed_times:against_columns"),
    "times.within_file": _file("runtime.mixed_times:within_file"),
    # Tests and pipelines
    "assertions.compares_itself": _file("testing.assertions:compares_itself", "about_equality"),
    "assertions.constant": _file("testing.assertions:constant", "constants"),
    "assertions.missing": _file("testing.assertions:missing", "checks not_checks skips only_runs"),
    "lost_tests.assertions_removed": _code_patch(
        "testing.lost_tests:assertions_removed", "implied checks not_checks skips only_runs"
    ),
    "lost_tests.assertions_weakened": _code_patch("testing.lost_tests:assertions_weakened", "exact vague"),
    "lost_tests.deleted": _code_patch("testing.lost_tests:deleted", "throwaway_files scaffold_titles"),
    "pipelines.disabled_checks": _file("testing.pipelines:disabled_checks", "checks builds not_runs"),
    "pipelines.dropped_checks": _compare("testing.pipelines:dropped_checks", "checks not_runs tests test_skips"),
    "pipelines.emptied_scripts": _compare("testing.pipelines:emptied_scripts", "scripts empty_commands"),
    "thresholds.coverage_lowered": _compare("testing.thresholds:coverage_lowered", "metrics limits about_coverage"),
    "thresholds.strictness_lost": _compare("testing.thresholds:strictness_lost", "switches"),
    # The conditions that a rule may name in `applies_when`
    "adopted-gate": _condition("claims.adoption:has_adopted_gate", "the project has not adopted the gate"),
    "authentication": _condition("routes.authentication:has_authentication", "the project signs nobody in"),
    "shared-contracts": _condition("contracts.plan:has_shared_contracts", "the project has no shared contracts"),
    "migrations": _condition("schemas.conditions:has_migrations", "the project has no migrations"),
    "test-harness": _condition("testing.harness:has_test_harness", "the project has no tests yet"),
    "focus-by-outline": _condition("accessibility:marks_focus_by_outline", "a style sheet rings every focused control"),
    "keyboard-support": _condition(
        "accessibility:handles_keys", "no screen of the project handles keys", "click_handlers key_handlers"
    ),
    "labelled-fields": _condition(
        "accessibility:labels_fields", "no screen of the project ties a label to a field", "fields field_labels"
    ),
    "named-controls": _condition(
        "accessibility:names_controls", "no screen of the project names its controls", "controls control_names"
    ),
}
