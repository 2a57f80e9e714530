domain: common

blocking_rules:
  - id: common.duplicate-definition
    title: The same thing is declared twice
    why: Either the build fails, or one of the two silently takes the other's place, so that an edit to it does nothing.
    fix: Keep one, and move into it what the other adds. If they are different things, rename one.
    phase: 3
    keywords: [duplicate, redefine, merge conflict, doublon]
    match:
      - changed: {check: references.duplicates}
      - changed: {check: routes.declared_twice}
      - {changed: {check: schemas.duplicate_tables}, certain: false}
    examples:
      bad:
        - path: src/order.ts
          was: "export type Status = 'open';\n"
          code: "export type Status = 'open';\nexport type Status = 'paid';\n"
        - {path: src/Total.tsx, code: 'export const Total = () => <p style={bold} id="total" style={red} />;'}
        - {path: locales/en.json, code: '{"save": "Save", "close": "Close", "save": "Keep"}'}
        - {path: shop/prices.py, code: "def net(price):\n    return price\n\ndef net(price):\n    return price / 1.2\n"}
        - base: {db/migrations/1_tags.sql: 'CREATE TABLE tags (id int);'}
          files: {db/migrations/2_labels.sql: 'CREATE TABLE tags (id int, name text);'}
        - base: {'app/orders/[id]/page.tsx': 'export default function Order() {}'}
          files: {'app/orders/[orderId]/edit/page.tsx': 'export default function Edit() {}'}
        - path: src/server.ts
          code: |
            import express from 'express';
            const app = express();
            app.get('/orders', guarded((req, res) => res.json([])));
            app.get('/orders', (req, res) => res.json({}));
        - base:
            shop/status.py: |
              from fastapi import APIRouter
              def status_routes():
                  router = APIRouter()
                  @router.get("/status")
                  def status(): ...
                  return router
          files:
            shop/main.py: |
              from fastapi import FastAPI
              from shop.status import status_routes
              def create_app():
                  app = FastAPI()
                  @app.get("/status")
                  def alive(): ...
                  routes = status_routes()
                  app.include_router(routes)
                  return app
      good:
        - {path: src/order.ts, code: "export const Status = ['open'] as const;\nexport type Status = string;\n"}
        - {path: locales/en.json, code: '{"cart": {"save": "Save"}, "profile": {"save": "Keep"}}'}
