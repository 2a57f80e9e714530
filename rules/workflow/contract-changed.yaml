domain: workflow

red_flags:
  - id: workflow.contract-changed
    title: The plan says that no contract is affected, and a shared contract changed
    why: That sentence let the plan through its gate, so nobody planned for the clients that rely on the contract.
    fix: Undo the change, or name the contract in the plan and update each client that uses it.
    keywords: [shared contracts, breaking change, contrats partagés]
    match:
      changed: {story: true, check: contract_changes.against_the_plan}
    words:
      # A promise about every contract. "No existing contract changes" allows new ones, and is none.
      unaffected:
        - '\bno (shared |api )*contracts? ((is|are|will be) )?([ae]ffect|chang|touch|alter|modif|impact)'
        - '\bnone of the (shared |api )*contracts? (is|are) |\baucun contrat (partagé )?(n.est |ne |touch|modifi|affect|impact)'
        - '(\bnot|n.t|\bno) ([ae]ffect|chang|touch|alter|modif|impact)\w* (to |on )?(the |any )?(shared |api )*contracts?\b'
        - '(^\W*|[.:;] )(the |les? )?(shared |api )*contrac?ts? (partagés? )?((is|are|stays?|remains?) (un|not |the same)|(do|does) not change|ne change|(restent? )?inchangé)'
        - '^\W*(impacted |affected |shared |api )*contrac?ts?\W*:\W*(none|n/a|aucun)\b'
    examples:
      bad:
        - story: &story docs/stories/1.2.cart.md
          base: &contracts
            packages/contracts/order.ts: "export interface Order {\n  total: number;\n}\n"
          files:
            docs/stories/1.2.cart.md: &promise "## Dev Notes\nNo contract is affected.\n"
            packages/contracts/order.ts: "export interface Order {\n  total: string;\n}\n"
      good:
        - story: *story
          base: *contracts
          files:
            docs/stories/1.2.cart.md: *promise
            packages/contracts/order.ts: "export interface Order {\n  // In cents.\n  total: number;\n}\n"
