domain: backend

blocking_rules:
  - id: backend.shared-contracts
    title: The plan does not build on the shared contracts
    why: A server and its clients that each define the same payload drift apart, and nothing fails until production.
    fix: >-
      Name the shared package, types, schemas or OpenAPI document that the plan uses or extends,
      or state that no contract is affected.
    keywords: [shared contracts, shared types, DTO, OpenAPI, endpoint, contrats partagés, types partagés]
    match:
      plan: {check: contracts.unreferenced}
    examples:
      bad:
        - Add POST /orders with a CreateOrderDto and update the Prisma schema.
        - Define the payload in the controller instead of using the shared types.
        - Copy the order types from packages/shared into the API.
        - We will not use the shared contracts for this endpoint.
        - Ajouter la route et dupliquer les schémas partagés dans l'API.
      good:
        - Add POST /orders. Its request and response come from `@acme/contracts`.
        - Extend the OpenAPI document, then generate the client.
        - Add an index on orders.created_at. No contract is affected.
        - Do not duplicate the shared types; import them.
        - Validate with the shared Zod schemas instead of a local DTO.
        - Valider l'entrée avec les schémas partagés.
        - Tâche interne, aucun contrat n'est touché.
