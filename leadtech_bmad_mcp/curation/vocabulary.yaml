# The English and French that curation understands. Words are folded: lower case, no accents.
# In a list of phrases, `*` stands for the rest of a word.

# The inbox ------------------------------------------------------------------------------------------------------------

# Labels that always name a field of an entry.
labels:
  target: [fichier cible, fichiers cibles, target file, target_file, cible, target]
  why: [pourquoi, why]
  proposal: [proposition, proposal]
# Labels that lessons use in their own text too. They name a field only where the entry lacks it.
loose_labels:
  target: [fichier, file, destination]
  why: [raison, reason, rationale, contexte, context, probleme, problem, constat, symptome, symptom, cause, motivation]
  proposal: [lecon, lesson, lesson learned, learning, apprentissage, regle, rule, solution, fix, correctif,
             recommandation, recommendation, suggestion, proposed change, contenu, content]
  project: [projet, project, source, source project, projet source]
  date: [date]
  title: [titre, title, sujet, subject]
months: [jan, feb fev, mar, apr avr, may mai, jun juin, jul juil, aug aou, sep, oct, nov, dec]
placeholder_dates: [yyyy-mm-dd, aaaa-mm-jj, yyyy/mm/dd, dd/mm/yyyy, jj/mm/aaaa, date]

# Headings that only group entries.
group_headings: [inbox, entries, entrees, lessons, lessons learned, lecons, propositions, proposals, pending, en attente,
                 a capitaliser, a trier, capitalisation, capitalization, notes, misc, divers, backend, frontend, ux, n8n,
                 product, workflow, common]
# First words of the headings under which an introduction explains the inbox.
explaining_headings: [format, expected format, entry format, template, modele, gabarit, example*, exemple*, rules, regles,
                      how to, how it works, mode d'emploi, usage, utilisation, instructions, consignes, about, a propos,
                      purpose, role]
# First words of the headings that divide one lesson.
part_headings: [example*, exemple*, symptom*, risque*, risk*, checklist, validation, implementation, analyse, analysis,
                bonnes pratiques, before, after, avant, apres, code, details, notes, see also, voir aussi]
# Only an introduction says these...
about_the_file: [this file, ce fichier, this inbox, cette inbox, one entry, une entree, each entry, chaque entree,
                 no entries, aucune entree]
# ...and these mark a paragraph at the top as one.
about_the_inbox: [inbox, capitalis*, capitaliz*, lessons, lecons, entry, entries, entree*, proposal*, propos*, curat*,
                  append*, format, template, modele, triage, knowledge, connaissance*, below, ci-dessous, tampon,
                  lead_tech, leadtech, agents]

# What a lesson claims -------------------------------------------------------------------------------------------------

# They turn their clause into a prohibition or a denial.
negations: [not, never, "no", don't, dont, doesn't, shouldn't, mustn't, can't, cannot, isn't, aren't, won't, needn't,
            avoid*, stop using, ban, banned, forbid*, prohibit*, unnecessary, needless, useless, skip, omit, nothing,
            rien, pas, jamais, aucun*,
            evit*, interdi*, proscri*, banni*, arreter de, cesser, inutile*, ne plus, omettre, se passer]
# What follows them is the rejected alternative.
alternatives: [instead of, rather than, but not, and not, and never, but never, in place of, au lieu d*, plutot qu*,
               a la place d*, et non, et pas, mais pas, mais jamais, et jamais]
neutral: [whether or not, or not, not only, no matter, ou non, ou pas, pas seulement, pas uniquement, don't forget,
          do not forget, never forget, pas oublier, jamais oublier]
conditions: [when, whenever, if, that is, that are, that has, that have, quand, lorsque, lorsqu, si, s'il, qui]
withouts: [without, sans]
# What follows them explains, and claims nothing.
purposes: [so that, so, because, since, otherwise, to avoid, to prevent, in order to, or else, which, pour eviter,
           pour ne pas, pour que, pour qu, pour pouvoir, afin, car, parce, sinon, ce qui, pour empecher]
# A clause with one of these describes a fault, so it speaks against what it names.
harms: [breaks, causes, leaks, fails, crashes, corrupts, loses, hides, exposes, blocks, locks, silently, dangerous, unsafe,
        insecure, risky, pitfall, trap, gotcha, beware, watch out, anti-pattern, antipattern, mistake, casse, provoque,
        entraine, fuit, echoue, plante, corrompt, perd, masque, bloque, silencieusement, dangereux, dangereuse, risque,
        risk, piege, attention, mefier]
# A sentence that starts with one of these describes; it instructs only with a word of `duties`.
subjects: [a, an, the, this, that, these, it, they, we, our, un, une, le, la, les, l, des, ce, cette, ces, il, elle, nous]
duties: [must, should, always, has to, have to, needs to, need to, doit, doivent, devrait, toujours, faut]
earlier: [before, avant, ahead of]
later: [after, apres]
# Advice that says one side, where similar advice says the other, conflicts with it.
opposites:
  enabling: ["enabl*, activer, activez, turn on", "disabl*, desactiv*, turn off"]
  allowing: ["allow*, accept, permit, autoriser, accepter", "deny, reject, refuse, refuser, rejeter"]
  including: ["include, inclure", "exclude, exclure"]
  keeping: ["keep, retain, preserve, garder, conserver", "delete, remove, drop, clear, reset, purge, supprimer, vider, reinitialiser"]
  raising: ["increase, raise, augmenter", "decrease, lower, reduce, reduire, diminuer"]
  sameness: ["same, identical, meme, identique*", "different*, distinct*"]
  place: ["inside, within, a l'interieur", "outside, hors, en dehors"]
  side: ["client, clients, browser, navigateur", "server, servers, serveur*"]
  timing: ["sync, synchron*", "async, asynchron*"]
  need: ["required, mandatory, obligatoire*", "optional, facultati*, optionnel*"]
  position: ["first, premier*", "last, dernier*"]
  showing: ["show, display, afficher", "hide, masquer, cacher"]
  form: ["raw, brut", "parsed, parse"]
  secrecy: ["hash*, hach*, encrypt*, chiffr*", "plaintext, plain text, cleartext, en clair"]
  truth: ["true", "false"]
  zone: ["utc", "local time, heure locale"]
# A lesson that adds little to an entry but one of these may well undo it.
reversals: [stop, remove, drop, delete, disable, ignore, bypass, abandon, replace, get rid, turn off, overkill, wrong,
            obsolete, deprecated, harmful, waste, bad idea, fine, acceptable, safe, retir*, supprim*, enlev*, desactiv*,
            ignorer, contourner, abandonner, remplacer, superflu*, mauvaise idee, erreur de]
# They announce an addition to something known.
additions: [also, in addition, additionally, as well, on top of, besides, moreover, aussi, en plus, de plus, egalement,
            en complement, en outre]

# Whom a lesson is for, and whether it can be used ---------------------------------------------------------------------

this_project: [this repo*, this project, this codebase, this app, this application, this monorepo, this service,
               this client, this customer, our repo*, our project, our codebase, our monorepo, project-specific, only here,
               ce projet, ce depot, ce repo*, ce monorepo, cette app*, cette base de code, ce client, notre projet,
               notre depot, notre repo*]
only_for: [specific*, only, particular, local to, propre*, specifique*, uniquement, seulement]
ours: [our, we use, here, notre, nos, chez nous, ici, on utilise, nous utilisons]
surroundings: [staging, preprod*, recette, vps, server, serveur, branch, branche, team, equipe, legacy, seed*, port, ci,
               database, bucket, cluster, account, compte, vpn]
any_project: [any project, every project, all projects, in general, other projects, tout projet, tous les projets,
              en general, autres projets, de maniere generale]
examples: [e.g, for example, for instance, such as, par exemple, ex, comme]
# Words that fit any lesson, and so say nothing of one.
vague: >-
  careful carefully care better best practice practices quality improve improving improvement maybe perhaps point things
  stuff properly important problem problems bug bugs todo tbd wip misc remember think attention everything always
  sure cleaner nice nicer good bad more refactor performance security handling communicate communication rigorous
  thorough double cleanup investigate look sometimes somehow weird strange broken works soon ok fine pay mistakes faster
  qualite ameliorer amelioration gestion gerer penser verifier prochaine prochain mieux meilleur bonnes pratiques
  vigilant vigilance rigoureux rigueur prudent soin probleme problemes trucs revoir regarder faudrait peut-etre
  correctement securite performances bizarre marche parfois jour nettoyer communiquer essayer general avenir
progress: [is done, is complete*, was completed, is finished, is merged, was merged, went well, all tests pass*,
           est termine*, terminee, est fini*, est livre*, bien passe*, tous les tests passent]

# Where a lesson goes: the words of each domain's usual topics.
topics:
  backend/auth: auth login password token jwt session oauth permission role cookie
  backend/database: database sql postgres mysql migration query transaction column index orm prisma timestamp
  backend/api: api endpoint http rest graphql pagination webhook upload cors dto
  backend/payments: payment stripe invoice billing amount subscription
  backend/cache: cache redis
  backend/jobs: queue job cron worker retry batch
  backend/operations: deploy docker log monitoring sigterm replica kubernetes
  frontend/forms: form input submit
  frontend/state: zustand redux hook useeffect
  frontend/rendering: react vue angular nextjs component render hydration css tailwind image browser url dom
  ux/accessibility: accessibility aria contrast keyboard focus
  ux/feedback: toast modal wizard onboarding screen wording spinner button
  n8n/workflows: n8n staticdata
  product/scope: prd metric roadmap persona mvp pricing kpi
  workflow/stories: story epic sprint reviewer bmad criteria retrospective
  workflow/tests: test mock fixture flaky e2e
  workflow/git: git commit branch merge rebase
