domain: backend

blocking_rules:
  - id: backend.missing-route
    phase: 3
    title: The client calls a route that the server does not have
    why: The call gets a 404 or a 405 at run time. Types do not see it, and tests that mock the network pass.
    fix: Correct the path or the method, or add the route. If the change removes a route, update its callers.
    keywords: [endpoint, api client, fetch, route prefix, appel api, préfixe]
    match:
      changed: {check: routes.missing}
    words:
      # In a line of the story that names the path.
      later: ['\b(later|future|subsequent|upcoming|not yet|deferred|out of scope|plus tard|futur\w*|ulterieur\w*|pas encore|a venir)\b']
    examples:
      bad:
        - base: &orders
            app/api/orders/route.ts: 'export async function GET() { return list(); }'
          files:
            lib/orders.ts: 'export const load = () => fetch("/api/order");'
        - base: *orders
          files:
            lib/orders.ts: 'export const add = (body) => fetch("/api/orders", { method: "POST", body });'
      good:
        - base: *orders
          files:
            lib/orders.ts: 'export const load = (page) => fetch(`/api/orders?page=${page}`);'
            lib/rates.ts: 'export const rates = () => fetch("https://rates.example.com/api/latest");'
