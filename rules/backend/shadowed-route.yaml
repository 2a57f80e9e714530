domain: backend

red_flags:
  - id: backend.shadowed-route
    title: An earlier route with a parameter takes this route's requests
    why: Express, NestJS, Hono and FastAPI try routes in the order of their declaration, so the later one is never reached.
    fix: Declare the route with the fixed path above the one with the parameter.
    keywords: [route order, path parameter, endpoint, ordre des routes]
    match:
      changed: {check: routes.shadowed}
      trigger: '(?i)[.@](?:get|post|put|patch|delete)\('
    examples:
      bad:
        - path: shop/api.py
          code: |
            from fastapi import FastAPI
            app = FastAPI()
            @app.get("/orders/{order_id}")
            def order(order_id: int): ...
            @app.get("/orders/recent")
            def recent(): ...
      good:
        - path: shop/api.py
          code: |
            from fastapi import FastAPI
            app = FastAPI()
            @app.get("/orders/recent")
            def recent(): ...
            @app.get("/orders/{order_id}")
            def order(order_id: int): ...
