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
# A heading that is made of these words and those below explains the inbox.
explaining_headings: [format, template, modele, gabarit, example*, exemple*, rules, regles, how to, how it works,
                      mode d'emploi, usage, utilisation, instructions, consignes, about, a propos, purpose, role,
                      guidelines, fonctionnement, objectif]
# First words of the headings that divide one lesson.
part_headings: [example*, exemple*, symptom*, risque*, risk*, checklist, validation, implementation, analyse, analysis,
                bonnes pratiques, before, after, avant, apres, code, details, notes, see also, voir aussi]
# They tie a paragraph to the one before it.
connectives: [also, and, but, then, so, it, this, that, these, they, otherwise, instead, if, when, for example, e.g, see,
              note, finally, in addition, however, aussi, et, mais, puis, ensuite, cela, ca, ceci, sinon, si, quand,
              par exemple, ex, voir, enfin, de plus, en plus, attention]
# Text at the top is an introduction where these outweigh its other words. They name the inbox...
names_of_the_inbox: [this file, ce fichier, this inbox, cette inbox, inbox, boite de reception, capitalis*, capitaliz*,
                     lessons, lecons, learnings, apprentissages, proposals, propositions, curator*, curateur*, curation,
                     triage*, zone tampon, lead_tech, leadtech, knowledge base, base de connaissance*]
# ...and these say how it is used, but a lesson may have them too.
uses_of_the_inbox: [lesson, lecon, entry, entries, entree*, propos*, append*, format, template, modele, gabarit, example*,
                    exemple*, knowledge, connaissance*, below, bottom, ci-dessous, here, ici, agents, pending, waiting,
                    await*, attente, collect*, recueill*, depos*, tri, trier, learn*, appris, notes, attendu, expected,
                    following, suivant*, moment, copy, copier, copiez, human, humain*, reviewed, relu*, valide, validee*,
                    validated]
# A comment with one of these is for a program.
tool_comments: [markdownlint*, prettier*, cspell, vale, toc]

# What a lesson claims -------------------------------------------------------------------------------------------------

# They turn their clause into a prohibition or a denial.
negations: [not, never, "no", don't, dont, doesn't, shouldn't, mustn't, can't, cannot, isn't, aren't, won't, needn't,
            avoid*, stop using, ban, banned, forbid*, prohibit*, unnecessary, needless, useless, skip, omit, nothing,
            ignore, ignorer, rien, pas, jamais, aucun*,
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
articles: [a, an, the, each, every, all, any, your, le, la, les, l, un, une, des, chaque]
duties: [must, should, always, has to, have to, needs to, need to, doit, doivent, devrait, toujours, faut]
# They open an instruction, as do the words that end in -ize, -ify and the like.
verbs: >-
  abort accept add allow announce answer append apply archive ask assert attach await batch bind block build bump cache
  call cancel cap catch check choose clamp clean clear close commit compare compress compute configure confirm convert
  copy cover create debounce declare decode dedupe deduplicate default define delete deploy derive describe design detect
  disable discard display do document drain drop emit enable encode encrypt enforce ensure escape exclude explain export
  expose extract fail fetch filter flush follow force format generate give group guard handle hash have hide hold honor
  honour ignore implement import include index inject insert install invalidate isolate keep let limit link list load
  lock log make map mark mask measure merge mock monitor mount move name offer open order page paginate parse pass
  persist pick pin place prefer prefix preload preserve protect provide publish purge put queue raise read record redact
  redirect refresh refuse register reject release reload remember remove rename render replace require reserve reset
  resolve restore restrict retain retry return reuse review revoke roll rotate round route run save scope seed select
  send separate serve set share ship show sign skip snapshot sort split start state stop store stream strip switch tag
  take tell test throttle throw track treat trim turn type update upgrade upload use validate version wait warm warn wrap
  write
  acheminer activer afficher ajouter annoncer annuler appeler appliquer arreter attendre borner cacher calculer charger
  chiffrer choisir comparer configurer conserver construire controler convertir couvrir creer declarer decouper
  dedoublonner definir demander demarrer deplacer deployer desactiver documenter donner echapper ecrire effacer
  encapsuler enregistrer envelopper envoyer epingler executer exiger exposer extraire faire fermer figer filtrer fixer
  forcer fournir garder generer gerer hacher ignorer imposer inclure indexer indiquer injecter invalider isoler jouer
  laisser lancer limiter lire lister marquer masquer mesurer mettre migrer nettoyer nommer ouvrir paginer passer penser
  persister placer plafonner porter poser preferer prefixer prendre prevoir privilegier proposer proteger publier purger
  rafraichir ranger reessayer refuser regrouper rejeter rejouer relancer remplacer rendre renvoyer reserver respecter
  retirer retourner revoquer sauvegarder separer servir signer sortir stocker suivre supprimer surveiller tenir tester
  tracer traiter trier valider verrouiller versionner vider
# A statement with one of these recommends what it describes.
benefits: [prevents, avoids, ensures, guarantees, keeps, helps, lets, protects, saves, speeds, solves, fixes, explains,
           belong*, go in, goes in, works best, better, best, safer, faster, simpler, enough, need*, require*, each, every,
           permet*, evite*, garanti*, protege*, accelere*, resout, suffi*, mieux, preferable, chaque, tout, toute, sont a]
numbers: {two: 2, three: 3, four: 4, five: 5, six: 6, seven: 7, eight: 8, nine: 9, ten: 10, twelve: 12, fifteen: 15,
          twenty: 20, thirty: 30, sixty: 60, deux: 2, trois: 3, quatre: 4, cinq: 5, sept: 7, huit: 8, dix: 10, douze: 12,
          quinze: 15, vingt: 20, trente: 30, soixante: 60}
earlier: [before, avant, ahead of, then, puis]
later: [after, apres]
# Advice that says one side, where similar advice says the other, conflicts with it.
opposites:
  enabling: ["enabl*, activer, activez, turn on", "disabl*, desactiv*, turn off"]
  allowing: ["allow*, accept, permit, autoriser, accepter", "deny, reject, refuse, refuser, rejeter"]
  including: ["include, inclure", "exclude, exclure"]
  keeping: ["keep, retain, preserve, garder, conserver", "delete, remove, drop, clear, reset, purge, supprimer, vider, reinitialiser"]
  raising: ["increase, raise, augmenter", "decrease, lower, reduce, reduire, diminuer"]
  sameness: ["same, identical, meme, identique*", "different*, distinct*, separate, separe*"]
  place: ["inside, within, a l'interieur", "outside, hors, en dehors"]
  side: ["client, clients, browser, navigateur", "server, servers, serveur*"]
  timing: ["sync, synchron*", "async, asynchron*"]
  need: ["required, mandatory, obligatoire*", "optional, facultati*, optionnel*"]
  position: ["first, premier*", "last, dernier*"]
  showing: ["show, display, afficher", "hide, masquer, cacher"]
  form: ["raw, brut", "parsed, parse"]
  secrecy: ["hash*, hach*, encrypt*, chiffr*", "plaintext, plain text, cleartext, en clair"]
  bound: ["at most, no more than, maximum, au plus", "at least, minimum, au moins"]
  truth: ["true", "false"]
  zone: ["utc", "local time, heure locale"]
# A duplicate has no word that its entry lacks, but for these four lists. Add none that could change a piece of advice.
# What follows these, up to the end of its clause, is a reason or a rejected alternative.
asides: [so that, because, to avoid, to prevent, in order to, instead of, rather than, pour eviter, pour ne pas,
         pour que, pour qu, pour pouvoir, afin, parce, pour empecher, au lieu d*, plutot qu*]
# One may be added, but may not replace another.
light_verbs: keep show send wait compute write create define
fillers: >-
  use using used make making sure ensure need needs require put set get give go goes belong work become apply adopt prefer
  rely choose pick include including contain come take happen perform provide run add call avoid prevent inside against
  something anything thing way individual single simply directly explicitly properly systematically afterwards
  otherwise soon stay remain receive arrive see say state move turn value one ones seen hit pass appear
  utiliser utilisez employer mettre mettez poser placer ajouter appliquer preferer privilegier choisir prendre donner
  penser veiller assurer falloir devoir pouvoir passer rester restant lieu moyen aide systematiquement directement
  explicitement imperativement bien eviter arriver recevoir lancer apparaitre figurer contenir inclure fournir
  appeler execute executer executee effectuer
interchangeable:
  - store keep save record persist retain garder conserver enregistrer sauvegarder ranger
  - show display render present montrer afficher
  - skip ignore discard ignorer
  - create build generate produce creer construire generer
  - check verify validate verifier valider controler
  - send post deliver emit notify envoyer poster transmettre
  - return answer respond reply response renvoyer renvoie renvoient retourner retourne retournent repondre
  - ask prompt demander
  - switch swap basculer
  - finish complete end terminer finir
  - clear reset empty wipe vider reinitialiser
  - delete remove supprimer retirer enlever
  - attach associate link associer attacher rattacher lier
  - route redirect acheminer rediriger
  - start begin prefix commencer prefixer
  - limit cap bound restrict limiter borner plafonner
  - compute calculate calculer
  - reject refuse deny rejeter refuser
  - cancel abort annuler
  - handle process traiter gerer
  - define declare specify configure definir declarer configurer
  - batch chunk lot paquet
  - large big huge heavy lourd gros grosse grand volumineux
  - user people person utilisateur
  - several multiple many plusieurs
  - mask redact hide masquer
  - connection connexion
  - wrap enclose envelopper encapsuler entourer
  - pin freeze epingler figer
  - split decouper
  - compare comparer
  - expose exposer
  - publish publier
  - close fermer
  - open ouvrir
  - read lire
  - load fetch charger recuperer
  - convert convertir
  - escape echapper
  - protect proteger
  - enforce exiger imposer
  - same identical identique
# The search passes over these words, but they narrow a piece of advice.
qualifiers: [some, sometimes, unless, except, until, certain, certains, certaines, parfois, sauf, a moins]
# They announce an addition to something known.
additions: [also, in addition, additionally, as well, on top of, besides, moreover, aussi, en plus, de plus, egalement,
            en complement, en outre]

# Whom a lesson is for, and whether it can be used ---------------------------------------------------------------------

this_project: [this repo*, this project, this codebase, this app, this application, this monorepo, this service,
               this client, this customer, this product, this team, our repo*, our project, our codebase, our monorepo,
               our app, project-specific, repo-specific, only here, ce projet, ce depot, ce repo*, ce monorepo, cette app*,
               cette base de code, ce client, ce produit, ce service, notre projet, notre depot, notre repo*, notre app*]
only_for: [specific*, only, particul*, local to, propre*, specifique*, uniquement, seulement, convention]
ours: [our, here, notre, nos, ici]
our_habits: [we use, we chose, we keep, we deploy, we name, we call, we run, we decided, we agreed, our convention,
             our team, the team uses, the team decided, chez nous, on utilise, on a choisi, on a decide, on deploie,
             nous utilisons, nous avons choisi, nous deployons, notre convention, notre equipe, l'equipe a]
whereabouts: [live in, lives in, is at, is in, are in, runs on, listens on, is hosted, is deployed, is reset, is called,
              is named, holds, is owned, appartient a, managed by, is kept in, are kept in, defined in, se trouve*, est dans, sont dans,
              tourne sur, ecoute sur, est heberge*, est deploye*, se fait avec, s'appelle, gere par, geres par, geree par]
surroundings: [staging, preprod*, recette, vps, legacy, seed*, vpn, jenkins, branche release, release branch,
               develop branch, branche develop, monday*, friday*, lundi*, vendredi*, historique]
any_project: [any project, every project, all projects, in general, other projects, tout projet, tous les projets,
              en general, autres projets, de maniere generale]
examples: [e.g, for example, for instance, such as, par exemple, ex, comme]
# Words that fit any lesson, and so say nothing of one.
vague: >-
  tricky hard painful annoying complicated complique difficile delicat
  careful carefully care better best practice practices quality improve improving improvement maybe perhaps point things
  stuff properly important problem problems bug bugs todo tbd wip misc remember think attention everything always
  sure matters lot cleaner maintainable readable nice nicer good bad more refactor performance security handling communicate communication rigorous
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
  backend/api: api endpoint http rest graphql pagination webhook upload cors dto nestjs django fastapi
  backend/payments: payment stripe invoice billing amount subscription
  backend/cache: cache redis
  backend/jobs: queue job cron worker retry batch
  backend/operations: deploy docker log monitoring sigterm replica kubernetes
  frontend/forms: form submit
  frontend/state: zustand redux hook useeffect
  frontend/rendering: react vue angular nextjs component render hydration css tailwind image browser dom
  ux/accessibility: accessibility aria contrast keyboard focus
  ux/feedback: toast modal wizard onboarding screen wording spinner button
  n8n/workflows: n8n staticdata
  product/scope: prd metric roadmap persona mvp pricing kpi
  workflow/stories: story epic sprint reviewer bmad criteria retrospective
  workflow/tests: test mock fixture flaky e2e
  workflow/git: git commit branch merge rebase
