domain: backend

patterns:
  - id: backend.object-authorization
    title: Check that the caller may touch this very record
    why: Being logged in does not make an id in the URL one's own, and a hidden button protects nothing.
    fix: Take the user from the session, put the owner or role in the query, and test with another user's id.
    keywords: [authorization, permission, role, rbac, ownership, access control, admin, forbidden, autorisation, droits d'accès, propriétaire, rôle]

  - id: backend.tenant-isolation
    title: Scope every query to the tenant
    why: One forgotten filter shows a customer the data of another.
    fix: Take the tenant from the session, never from the request, and apply it in one layer, caches and jobs included. Test with two tenants.
    keywords: [tenant, multi-tenant, tenant id, organization, workspace, isolation, locataire, cloisonnement, organisation]

  - id: backend.password-storage
    title: Hash passwords slowly, and do not reveal who has an account
    why: A leaked table of fast hashes is cracked in hours, and a telling error message lists your users.
    fix: Use argon2id or bcrypt. Give the same answer for an unknown account and a wrong password.
    keywords: [password, login, sign up, registration, credentials, bcrypt, argon2, mot de passe, inscription, connexion, identifiants]

  - id: backend.single-use-tokens
    title: Make reset, invitation and verification tokens single-use
    why: These tokens sit in mailboxes and logs, and each one opens an account.
    fix: Store only a hash of a random token with a short expiry, and consume it in the statement that checks it.
    keywords: [password reset, invitation, magic link, email verification, otp, one-time code, réinitialisation, lien magique, usage unique, code de vérification]

  - id: backend.revocable-sessions
    title: End sessions on the server
    why: A stolen token outlives a logout that only clears the browser.
    fix: Keep access tokens short and rotate refresh tokens on use. Revoke them at logout, password change and deactivation.
    keywords: [refresh token, logout, revoke, jwt, token rotation, deactivate account, déconnexion, révocation, jeton de rafraîchissement]

  - id: backend.oauth-state
    title: Bind an OAuth callback to the browser that started it
    why: An unbound callback lets an attacker attach their account to a victim's session, or redirect the code.
    fix: Check `state`, use PKCE, allow only listed return URLs, and encrypt the provider's tokens at rest.
    keywords: [oauth, oidc, sso, social login, google sign-in, callback url, pkce, connexion sociale, authentification unique]

  - id: backend.row-level-security
    title: Give every exposed table row-level security
    why: The anonymous key is public, so policies are all that stands between a browser and the table.
    fix: Enable RLS in the migration that creates the table, write a policy for each operation, and test as another user. Keep the service key on the server.
    keywords: [rls, row level security, policy, new table, service role, security definer, rpc, politique d'accès, nouvelle table]
    stack: [supabase]
