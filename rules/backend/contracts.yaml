domain: backend

blocking_rules:
  - id: backend.shared-contracts
    title: The plan does not build on the shared contracts
    why: A server and its clients that each define the same payload drift apart, and nothing fails until production.
    fix: >-
      Name the shared package, types, schemas or OpenAPI document that the plan uses or extends,
      or state that no contract is affected.
    keywords: [shared contracts, shared types, DTO, OpenAPI, endpoint, contrats partagés, types partagés]
    applies_when: [shared-contracts]
    match:
      plan: {check: contracts.unreferenced}
    words:
      # A step that adds or changes an endpoint or a payload.
      api_changes:
        - '\b(add|create|implement|build|expose|extend|change|update|modify|new|ajouter|créer|implémenter|exposer|étendre|modifier|nouvel(le)?)\b[^:]{0,50}(\bendpoints?\b|\b(api|rest) routes?\b|\broutes? (d.)?api\b|\b(graphql|trpc) (query|mutation|procedure)|\b(get|post|put|patch|delete) \W?/\w)'
        - '^\W*((endpoint|route)\W+)?(post|put|patch|delete) \W?/\w'
        - '\b(add|create|define|extend|change|update|modify|rename|remove|return|ajouter|créer|définir|étendre|modifier|renommer)\b[^:]{0,50}(dtos?\b|\b(api|request|response) (body|payload|shape|schema|type)s?\b|\b(to|in|from|of) the (\w+ )?(payload|response)\W*$|\b(the|le) (\w+ )?payload (of|de|du)\b|\bcorps de (la )?(requête|réponse))'
      # Up to there, such a step shows that it only uses, tests or guards the API.
      api_uses:
        - '\b(tests?|e2e|mock\w*|documentation|call(s|ing)?|fetch\w*|appel\w*|hooks?|buttons?|boutons?)\b|\b(to|in) (the |an )?existing endpoint'
        - '\b(rate[ -]limit\w*|throttl\w*|cach(e|ing)|logging|middleware|guards?|auth\w+|index(es)?)\b.* (to|on|for|sur|pour) '
        - '\b(readme|docs|changelog)\b.* (for|of|about|pour|de) |\b(when|while|until|quand|lorsque)\b.*\b(get |endpoint)'
        - '^\W*((do not|don''t|never|no need to|ne pas) (add|create|change|modify|expose|ajouter|créer|modifier)|(no|aucun|pas de) (new|nouvel))'
        - '\b(that|which|to|qui|pour) (show|display|render|use|read|load|consum|affich|utilis|consomm)|\b(showing|displaying|consuming|affichant)\b'
        - '\b(from|using|via|(backed|fed|powered) by|depuis|à partir de|alimentée? par) (the |an |l.)?(existing|\W?get |endpoint)'
      # Anywhere in the step: the endpoint is not what it builds, or has no client in the project.
      outside_contracts:
        - '\bendpoints? (tests?|rate[ -]limit|documentation)|webhook|\b(health\w*|callback|cron)\b|/metrics\b'
      # How a plan says that no contract is affected.
      unaffected:
        - '(\b(no|none|not|never|without|aucune?|pas|sans)|n''t)( +[\w''-]+){0,3} +contrac?ts?( +[\w''-]+){0,3} +([ae]ffect|chang|touch|alter|modif|impact|concern|involv|updat)'
        - '(\b(no|not|never|without|aucune?|pas|sans|ne)|n''t)\b[\w'' ]{0,12}\b([ae]ffect|chang|touch|alter|modif|impact)\w*( +[\w''-]+){0,4} +contrac?ts?\b'
        - '\b(affect|chang|touch)\w* +no( +[\w-]+){0,2} +contracts?\b'
        - '\bcontrac?ts?\b[^.\n]{0,30}((\b(un|in|not |pas |non |ne )|n''t )([ae]ffect|chang|touch|alter|modif|impact|concern|involv)|\b(the same|identiques?)\b)'
        - '\bcontrac?ts?\b[\w ]{0,20}[:|?—-][\s-]*(n/a|none|no|aucun|non|néant)\b'
      # How a plan names the contracts. The project's own packages count too.
      mentions:
        - '\bshared[ _-]+((api|zod|typescript) +)?(\w+ +(and +\w+ +)?)?\w*(contract|type|schema|dto)s?\b'
        - '\b(shared|common)[ _-]+((api|typescript|pydantic|domain|data) )?(interface|model|enum|type|typing|schema|dto|contract|package|lib|library|workspace)s?\b|\b(contracts?|types) +package\b'
        - '\b(contrat|type|schéma|dto|interface|modèle|package|paquet|librairie)s? +((de +|d'')?\w+ +)?(partagé|commun)e?s?\b'
        - '\bapi[ -]contracts?\b|\bcontrats? +(d''|de l'')?api\b|\bcontracts?[ -]first\b'
        - '\bopen-?api\b|\bswagger[ .](json|ya?ml|spec)|\bgraphql schema\b|\bschéma graphql\b|\w\.(graphql|gql|proto)\b'
        - '(\b(packages|libs)/|@[\w.-]+/)([\w.]+-)?(shared|contracts?|types|schemas)\b|\bshared/(src/)?(type|schema|contract|dto)s?\b'
      # In the next two lists, `<contracts>` stands for such a name with these words before it.
      articles: [the, our, any, existing, "project's", l, le, les, des, du]
      bypassing:
        - '\b(duplicat|cop(y|ie)|re-?(defin|declar|creat|implement)|fork|dupliqu|recopi)[\w-]*( localement| of|( \w+){0,2} (type|schema|dto|interface)s?( from| of| de)?)? <contracts>'
        - '\b((bypass|circumvent|skip|ignor|avoid|contourn)\w*|(work|go)\w* around|without( using)?|sans( utiliser| passer par)?) <contracts>'
        - '(\b(not|never|no need to)|n''t) (going to |need to )?((re)?use|(be )?using|import( from)?|rely on|go through) <contracts>'
        - '\b(ne pas (utiliser|passer par)|n''(utilis|import)\w+ pas|ne pass\w+ pas par) <contracts>'
        - '<contracts> (is|are|will be|sont|seront) (duplicat|copi|redefin|bypass|skip|ignor|dupliqu|contourn)'
        - '<contracts> (will not be|won''t be|are not|is not|ne (sont|seront) pas) (used|utilisés?)( here)?([.;,]|$)'
        - '<contracts>.{0,80}\b((duplicate|copy|redefine|bypass|skip) them|les (dupliquer|copier|redéfinir|contourner))\b'
      # It gives a note in a plan that uses them elsewhere, and nothing in one that affects no contract.
      doing_without:
        - '\b(instead of|rather than|locally, not|au lieu|plutôt que)( (using|importing|them|from|in|de|d''utiliser))* <contracts>'
        - '((\bnot|n''t) need|\bno need for|\bpas besoin) <contracts>( here| for .*)?([.;,:]|$)'
        - '(^|[,:] )\W*<contracts> (is not|are not|aren''t|ne sont pas) (needed|required|nécessaires)( here)?([.;,]|$)'
      # These are struck out before a sentence is read.
      harmless:
        # It forbids going around them: "do not copy, fork or redefine".
        - '(\b(not|cannot|never|no|avoid\w*|without|instead of|rather than|(remov|delet|replac|prevent)\w*|ne|pas|sans|(évit|supprim|remplac)\w+|au lieu|plutôt)|n''t)( [\w''-]+){0,3}? (duplicat|cop(y|i)|re-?(defin|declar|creat|implement)|fork|circumvent|bypass|skip|ignor|work\w* around|dupliqu|recopi|contourn)[\w-]*((,| or| ou| ni)+ [\w-]+)*'
        # A build ships them as they are.
        - '\bcopi\w+ (to|into|dans) (the |le )?\S*\b(dist|build|image|container)\b'
        # A shared database schema is no contract.
        - '\bshared (database|db|prisma)'
    examples:
      bad:
        - Add POST /orders with a CreateOrderDto and update the Prisma schema.
        - Define the payload in the controller instead of using the shared types.
        - Copy the order types from packages/shared into the API.
        - We will not use the shared contracts for this endpoint.
        - Ajouter la route et dupliquer les schémas partagés dans l'API.
        - We will not go through the shared contracts.
        - Re-create the shared types in the API.
        - Fork the shared schemas for the mobile app.
        - On n'importe pas les contrats partagés.
      good:
        - Add POST /orders. No contracts are involved.
        - Add POST /orders, with the shared Zod validation schemas.
        - Add POST /orders, with the shared TypeScript interfaces.
        - Add POST /orders, contract-first.
        - Ajouter POST /orders avec les interfaces partagées.
        - Ajouter POST /orders. Les contrats restent identiques.
        - Add POST /orders. Its request and response come from `@acme/contracts`.
        - Extend the OpenAPI document, then generate the client.
        - Add an index on orders.created_at. No contract is affected.
        - Do not duplicate the shared types; import them.
        - Validate with the shared Zod schemas instead of a local DTO.
        - Valider l'entrée avec les schémas partagés.
        - Tâche interne, aucun contrat n'est touché.
