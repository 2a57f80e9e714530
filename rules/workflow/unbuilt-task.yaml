domain: workflow

red_flags:
  - id: workflow.unbuilt-task
    title: A ticked task is not in the code
    why: Reviewers take a ticked box for finished work, and agents tick tasks that they skipped.
    fix: Build it, untick the task, or say in the completion notes what took its place.
    keywords: [ticked task, tâche cochée]
    match:
      changed: {story: true, check: unbuilt_tasks.unbuilt}
    words:
      # A task with one of these promises nothing firm.
      hedges:
        - '\b(if (needed|necessary|required|applicable)|optional(ly)?|e\.g|such as|similar|[ée]quivalent|not needed|placeholder|stub|future|later)\b'
        - '\b(si (besoin|nécessaire)|par exemple)\b'
        - '\b(already (done|handled|implemented)|déjà (fait|géré|en place)|(inlined?|merged) in)'
        # It offers a choice of names, or names a type, which is often written inline.
        - '`( \w+)?\)? \(?(or|ou)\b|` (type|interface)\b'
      # These are hedges too, except after a status, where they say when it is given: "404 if not found".
      conditions: ['\b(if (absent|missing|not|any|it)|unless|already|instead|si (absent|pas)|déjà)\b']
      # How a completion note says that the work went another way.
      departures:
        - '\b(instead|rather|not|never|because|already|still|kept|left|vs|equivalent|no (need|longer|separate))\b|n''t\b'
        - '\b(renam|inlin|fold|merg|mov|skip|defer|postpon|dismiss|deviat|cover|supersed|unnecessar|redundan)\w*|\b(replaced|handled) (by|with|in)\b|\b(implemented|built|named|done) as\b'
        - '\b(au lieu|plutôt|pas|aucune?|car|déjà|não|em vez|en lugar)\b|\b(renomm|remplac|conserv|gard|fusionn|déplac|report[ée]|intégr[ée]e?s? )|вместо| не '
      # They say so too, unless the task was to delete it.
      removals: ['\b(removed|deleted|dropped|replaced|reverted|(supprimé|retiré)e?s?)\b']
      # Each of the next five lists matches all that a task says between its label and the thing that it promises.
      creating:
        - '^(created?|add(ed)?|implement(ed)?|write|build|define|export|expose|créer|ajouter|implémenter|écrire|définir|exporter|criar|crear|adicionar|añadir|implementar|создать|добавить|реализовать)( [\pL''-]+){0,3}\W*$'
        - '^(new )?(function|method|class|component|hook|fonction|méthode|classe|composant)\W*$'
      serving:
        - '^((created?|add(ed)?|implement(ed)?|build|expose|créer|ajouter|implémenter|exposer|criar|crear|implementar|создать|реализовать)( [\pL'']+){0,3}|endpoint|route)?\W*$'
        - '^(create|add|implement|créer|ajouter|implémenter)( (an?|the|new|une?|la))* (endpoint|route)( [\w'']+){1,6} ?:\W*$'
      deleting:
        - '^(deleted?|removed?|supprimer|retirer|remover|eliminar|удалить)( (the|le|la|old|ancien(ne)?|l.ancien(ne)?|unused|orphan|legacy|obsolete|deprecated|dead|file|fichier|module|helper|route|endpoint|function|fonction|class|component|composant))*\W*$'
      testing:
        - '^((write|add(ed)?|created?|écrire|ajouter|créer) (an? |des |les |un )?(unit |component )?tests?( unitaires?)? (for|of|pour|de)|(unit|component) tests?( for)?|tests? unitaires?( pour| de)?|assert( that)?)( (the|le|la))?\W*$'
      answering:
        - '\b(returns?|responds?( with)?|answers?( with)?|reject(s|ed)?( \w+){0,4} with|throws?|raises?|retourner?|renvoyer|renvoie|répondre)\b( (an?|une?|http|status|code|erreur))*\W*$'
        - '\b(raise|throw)s? `?(new )?httpexception\((status_code=)?$|(→|->) ?`?$'
      # With one of these in a lead of `creating`, the name is not the thing that is created.
      links: ['\b(to|in|into|for|from|with|using|on|of|via|and|or|as|by|when|calls?|imports?|tests?|mocks?|index|state|inline|local|dans|pour|de|du|avec|sur|au|et|ou|appel|em|en|para|com|con)\b| (в|для|из|с) ']
      # Next to a capitalised name with no backticks, or as its last word, they show that it is code.
      kinds: ['\b(component|class|method|hook|service|controller|repository|adapter|guard|dto|form|dialog|modal|composant|classe|méthode)\b']
      # The words of a name that code which is written inline does without.
      filler: [use, handle, 'on', by, to, for, of, with]
      # What follows the path that starts a task, if the file is to go.
      deleted: ['^\W*(deleted?|removed?|supprimer)( (the |this |le )?(file|fichier))?\s*($|[(,.;—]|--? )']
      # What follows the name in "delete NAME from FILE", and what follows a name or a path that is deleted whole.
      deleted_from: ['^\W*(\w+ )?(from|in|de|du|dans)\b']
      whole_thing: ['^`?( (file|module|route|endpoint|function|helper|class|component|entirely))?\s*($|[(,.;—]|- |and |et )']
      # What follows a path that is given with no method, if it is the server's and not a page.
      endpoint: ['^`? (api )?(endpoint|api route)\b']
      # What follows a number that is no status.
      units: ['^ ?(ms|px|%|characters|chars|caractères|items|rows|results)']
      # Frameworks give the others unasked.
      status_codes: ['201', '202', '204', '400', '401', '402', '403', '404', '409', '410', '413', '415', '422', '423', '429']
      # A status, then the names in code that answer with it without saying so.
      status_sources:
        - 201 nestjs ModelViewSet CreateAPIView ListCreateAPIView CreateModelMixin CreatedAtAction CreatedAtRoute
        - 204 ModelViewSet DestroyAPIView DestroyModelMixin
        - 400 ValidationPipe ValidationError zValidator validator fastify celebrate rest_framework ApiController Valid
        - 401 AuthGuard passport jwt jwtVerify bearerAuth basicAuth OAuth2PasswordBearer HTTPBearer IsAuthenticated Authorize
        - 403 CanActivate UseGuards PermissionDenied permission_classes permission_required HTTPBearer Forbid Authorize PreAuthorize
        - 404 get_object_or_404 findOrFail ModelViewSet
        - 413 PayloadTooLargeException multer bodyLimit limit
        - 422 fastapi ninja litestar elysia UnprocessableEntity UnprocessableEntityException UNPROCESSABLE_ENTITY
        - 429 throttler ThrottlerGuard rateLimit rateLimiter limiter slowapi throttle_classes
    examples:
      bad:
        - story: &story docs/stories/1.2.cart.md
          files:
            docs/stories/1.2.cart.md: "## Tasks\n- [x] Implement `applyCoupon()`\n"
            src/cart.ts: &cart "export const cart = [];\n"
        - story: *story
          base: {src/basket.ts: *cart}
          files:
            docs/stories/1.2.cart.md: "## Tasks\n- [x] Delete `src/basket.ts`\n"
            src/cart.ts: *cart
        - story: *story
          files:
            docs/stories/1.2.cart.md: "## Tasks\n- [x] Return 409 when the cart is paid\n"
            src/cart.ts: *cart
        - story: *story
          files:
            docs/stories/1.2.cart.md: &tested "## Tasks\n- [x] Write unit tests for `cartTotal`\n"
            src/cart.ts: &total "export function cartTotal(items) {\n  return items.length;\n}\n"
      good:
        - story: *story
          files:
            docs/stories/1.2.cart.md: *tested
            src/cart.ts: *total
            src/prices.test.ts: "import { cartTotal } from './cart';\ntest('empty', () => expect(cartTotal([])).toBe(0));\n"
        - story: *story
          files:
            docs/stories/1.2.cart.md: "## Tasks\n- [x] Implement `applyCoupon()`\n- [x] Return 409 when the cart is paid\n"
            src/cart.ts: "export function applyCoupon() {\n  throw new ConflictException();\n}\n"
        - story: *story
          files:
            docs/stories/1.2.cart.md: "## Tasks\n- [x] Add `applyCoupon()` if needed\n- [ ] Add `removeCoupon()`\n"
            src/cart.ts: *cart
