domain: backend

patterns:
  - id: backend.validate-input
    title: Validate every request at the boundary
    why: Types vanish at run time, and a client can send any body, query or path parameter.
    fix: Parse body, query and parameters with a schema that bounds lengths and ranges, and pass on only the parsed value.
    keywords: [validation, endpoint, request body, payload, dto, zod, pydantic, input, saisie, corps de requête, valider]

  - id: backend.error-format
    title: Answer every failure in one error format
    why: Clients branch on errors. With several shapes, or a 200 that means failure, they end up parsing messages.
    fix: Map errors in one handler to the right HTTP status and a stable code. Keep stacks and SQL in the log.
    keywords: [error response, error code, status code, exception filter, error handler, api, code d'erreur, format d'erreur, gestion des erreurs]

  - id: backend.paginate-lists
    title: Bound and order every list
    why: A list that is quick on ten rows takes the server down on a million, and pages without a total order repeat or skip rows.
    fix: Cap the page size on the server and sort on a unique tie-breaker. Use a cursor where rows arrive while the user pages.
    keywords: [pagination, paginated, list endpoint, cursor, page size, infinite scroll, feed, history, liste paginée, curseur, historique]

  - id: backend.explicit-responses
    title: Name the fields that a response returns
    why: A row returned whole also returns its password hash, and every column that is added later.
    fix: Select or map to a response type, and test that private fields are absent.
    keywords: [response, serializer, profile, public endpoint, personal data, expose, réponse, profil, données personnelles, exposer]

  - id: backend.compatible-api
    title: Change an API without breaking the clients in the field
    why: Installed apps and open tabs keep calling the old shape long after the deploy.
    fix: Add optional fields first, and remove or rename only once no client uses the old ones. Otherwise version the route.
    keywords: [breaking change, api version, backward compatible, deprecate, rename field, openapi, rétrocompatible, versionnement, déprécier]

  - id: backend.rate-limits
    title: Limit what can be guessed or costs money
    why: Open login, code and send endpoints invite guessing and run up the provider's bill.
    fix: Count attempts by account and by address in a store that all instances share, and answer 429 with Retry-After.
    keywords: [rate limit, throttle, brute force, login, otp, lockout, quota, limitation de débit, force brute, tentatives, connexion]

  - id: backend.safe-uploads
    title: Trust nothing about an uploaded file
    why: The client chooses the name, the declared type and the size.
    fix: Cap the size while reading, check the type from the content, store under a generated name, and serve private files by short-lived signed URL.
    keywords: [upload, attachment, multipart, avatar, bucket, s3, signed url, téléversement, pièce jointe, stockage de fichier]

  - id: backend.nestjs-global-guards
    title: Make guards and validation global, and opt out by name
    why: A guard that each controller must remember is missing from the next one, and a DTO checks nothing without its pipe.
    fix: Register the auth guard as APP_GUARD with a @Public() exception, and a global validation pipe that strips unknown fields.
    keywords: [controller, guard, pipe, dto, decorator, protected route, contrôleur, garde, route protégée]
    stack: [nestjs]

  - id: backend.express-error-flow
    title: Send every handler's failure to the error middleware
    why: Express 4 does not see a rejected promise, so the request hangs or the process exits.
    fix: Wrap async handlers (or use Express 5), return after each response, and mount the four-argument error handler last.
    keywords: [route handler, middleware, router, async handler, error handler, routeur, gestionnaire d'erreurs]
    stack: [express]

  - id: backend.fastapi-dependencies
    title: Declare auth, session and response on the route
    why: What a handler fetches by hand escapes the OpenAPI schema, the clean-up and the test overrides.
    fix: Put authentication on the router with Depends, yield the database session from a dependency, and give each route a response model.
    keywords: [endpoint, router, depends, dependency injection, response model, routeur, injection de dépendances]
    stack: [fastapi]
