# The English and French that the search and curation understand. Words are in lower case, without accents.

# Never searched.
stop: >-
  a about above across after again all already also always am an and another any are as at be because been before being
  below between both but by can cannot could did do does doing don done down during each either else etc even ever every
  for from further had has have having he her here him his how however i if in instead into is isn it its itself just
  let like may me might more most much must my neither never no nor not now of off on once one only onto or other our
  out over own per rather same shall she should since so some still such than that the their them then there these they
  this those though three through thus to too two under unless until up upon us very via want was we well were what when
  where whether which while who whose why will with within without would yes yet you your given doesn
  afin ai ainsi alors apres au aucun aucune aussi autre autres aux avant avec avoir ca car ce ceci cela celle celles
  celui ces cet cette ceux chaque chez comme contre dans de deja depuis des deux doit doivent donc dont du elle
  elles en encore entre est et etaient etait etant ete etre eux faire fait faut il ils jamais je jusqu la le les leur
  leurs lors lorsque lui ma mais meme memes mes moi moins mon ne ni non nos notre nous ont ou par parce pas pendant peu
  peut peuvent plus plutot pour pourquoi puis puisse qu quand que quel quelle quels qui quoi sa sans se selon sera ses
  seul seule seulement si sinon soit son sont sous sur ta tant te tes toi ton toujours tous tout toute toutes tres trop
  tu un une uniquement vers veut veux vos votre vous
  ao como da das em mas na nao nem para pelo por pra quando sem uma
  без все для если из или как на не нет но от по при что это

# Found in stories of every subject: they count for little, and never bring an entry up alone.
common: >-
  ac accept acceptance access action active actual actuel add additional advanced affect agent allow alternative always
  answer anyone anything api app application apply approach appropriate architecture area ask assurer attention auto
  automatic automatically available avoid aware backend bad base become begin behavior behaviour besoin best better
  beyond bien bmad bon boolean bottom bring build built business button call capability carry cas case cause chacun
  change check checklist choice choose chose cible class claude clean clear click client code codebase combination come
  common complete completion compliance component condition config connaitre consider consistent const contain
  content context contient continue control convention core correct correctly correspondant cote count cover create
  criteria criterion critical current custom customer data date day debug decide decision default define definition
  depend dernier description design detail detect dev developer development devient different dire directly display doc
  documentation documenter donner early easily easy edge edit element enable end enough ensemble ensure enter entry epic
  error establish event everyone everything exact exactly example exceed execute exist existing expect experience
  explain explicit explicitly export extend extract facon fail failure false faux feature few field file fill final find
  first fix flow fois follow fonctionne fonctionner format found frontend full function functional future garantir gave
  generate generation get give given global go good got guidance handle happen help helper high hit hold hour identical
  identify immediate immediately impact implement implementation implemente import improve include individual info
  information initial inside integration interface internal issue item js json juste keep kept know known laisser large
  last late later layer lead leave left level lib library lieu line link list live load local logic long look low made
  main maintain make manage management manual many mark match maximum md mean meet meilleur message method mettre
  minimal minimum minute mis missing mode model modify module month move multiple name necessaire need new next niveau
  normal note nothing nouvel null number object occur offer often old open operation option order original output
  outside package page part partial partie partir pass passer path pattern people perform permet permettre person petit
  place plan plusieurs point possible post potential pouvoir practice prd premier prendre present preserve prevent
  previous prevu primary principe priority problem process prochain project proper property propre provide purpose put
  quality quelque quick quickly raison reach read ready real really reason receive recent recommend record reduce
  reference regardless related relevant remain remove render rendre replace request require requirement respect respond
  response rester result return review right risk rule run safe safely satisfy save savoir say scenario scope screen
  second section see seen select send serve server service set setup several shared short show shown side simple simply
  single small someone something source spec specific specify sprint src standard start state status stay step stop
  story strategy string structure subtask success suffit suite suivant summary supplementaire support system table take
  taken target task team technical technique tell test text thing thought time today told took top total track trigger
  true try ts tsx turn type unit update usage use used user using utility valid validate value venir verify version view
  visible voir vrai way week went whole wide work write wrong
  against docs javascript npm npx pnpm py python react typescript ui web yarn

# Everyday words of several meanings. They add to a rule's score, but only as its first keyword do they bring it up.
ambiguous: >-
  account admin anchor badge banner body branch browser camera command compose copy cursor editor effect empty entity
  environment expression feed footer formula forward frame gate header highlight history host icon input install instance
  label launch limit logo machine map menu organization origin owner pilot pin pipe platform policy private production
  profile prompt provider public question range reject release reminder rename report root row s3 score selector
  shortcut split stock storage tab toggle toolbar volume warning widget window workspace zone

# Names that are not split at their capitals, as identifiers are.
unsplit: >-
  fastapi github gitlab graphql httponly javascript mongodb mysql nestjs nextjs oauth openai openapi postgis postgresql
  sessionstorage sqlalchemy sqlite typeorm typescript websocket websockets whatsapp youtube

# Names that are in most code, so that sharing one says nothing. They are in lower case and without underscores.
everyday_names: >-
  and any app args array async await body bool boolean break button case catch children class classname client code config
  const content context continue count create createdat current data date def default delete describe dict div else enum err
  error errors event except expect export extends false filter finally find float for from function get github ids import
  index init input int interface item items javascript json key label length let list map message name new next none not
  null number object onchange onclick options page params path post promise props query raise react req request res
  response result return router self set size sql src state status str string style success switch test text then this throw
  title toast true try type typeof typescript undefined unknown update updatedat url use useeffect user userid usestate
  value values var void where while with

# Those of them that a team may ban outright.
bannable_names: any async await enum var

# The sorts of file for which a ban may be meant, or to which it sends other code.
places: component config controller env handler hook logger middleware page repository route service store view

# In a path or an import, these say what sort of file it is, and nothing of its subject.
layers: >-
  constants database dto e2e helpers hook index layout migration mobile module pytest query route router schema sql store
  style util vitest

# Many files of one project have these names, as do those that are named by a common word.
file_names: [index, __init__, route, routes, router, schema, schemas, layout, utils, helpers, constants, styles, README,
             CLAUDE, AGENTS, tsconfig]

# The first word of a line stands for the others. This is how a French story finds an English entry.
synonyms:
  - accept, accepter
  - access, acces, acceder
  - accessibility, accessible, accessibilite, a11y, wcag, rgaa
  - account, compte
  - add, ajout, ajouter
  - address, adresse
  - admin, administrator, administrateur, administration, back office, backoffice
  - aggregate, agregat, agregation, agreger
  - alert, alerte
  - alt, alternative text, texte alternatif, text alternative
  - amount, montant
  - animation, animate, animer
  - anonymize, anonymiser, anonymous, anonyme
  - apply, appliquer
  - archive, archiver, archivage
  - article, billet
  - async, asynchronous, asynchrone
  - atomic, atomique
  - attachment, piece jointe, pieces jointes
  - attempt, tentative
  - author, auteur
  - auth, authentication, authenticate, authentification, authentifier, authentifie, authn, unauthenticated
  - authorization, autorisation, autoriser, authz, unauthorized, habilitation
  - automatic, automatique, automatiquement
  - available, disponible, availability, disponibilite
  - average, moyenne
  - avoid, eviter
  - background, arriere plan
  - backup, sauvegarde de base, back up
  - bank, banque, bancaire
  - batch, bulk, par lot, en lot, en masse, par paquet
  - behavior, behaviour, comportement
  - billing, facturation
  - birth, naissance, birthday, anniversaire
  - blank, vierge
  - block, bloquer, bloque, blocage
  - body, corps
  - book, reservation, reserver
  - border, bordure
  - branch, branche
  - break, breaking, casser, cassant, broken
  - browser, navigateur
  - bug, bogue, anomalie
  - button, bouton
  - buy, purchase, achat, acheter
  - buyer, acheteur, shopper
  - cache, mise en cache
  - calendar, calendrier, agenda
  - call, appel, appeler, appele
  - camera, appareil photo
  - cancel, cancellation, annuler, annulation, annule, abort
  - card, carte
  - cart, basket, panier
  - catalog, catalogue
  - cent, centime
  - certificate, certificat
  - change, changer, changement
  - channel, canal
  - character, caractere
  - chart, graphique
  - checkbox, case a cocher
  - child, children, enfant
  - choose, choisir, choix, choice
  - cleanup, clean up, nettoyage, nettoyer, teardown
  - click, clic, cliquer
  - clipboard, presse papier
  - clock, horloge
  - close, fermer, fermeture
  - color, colour, couleur
  - column, colonne
  - command, ligne de commande, command line
  - comment, commentaire
  - compare, comparison, comparer, comparaison
  - component, composant
  - compute, calculate, calculer, calcul
  - concurrent, concurrency, concurrence, simultaneous, simultane, simultanement, simultaneously, same time, meme temps
  - config, configuration, configure, configurer
  - confirm, confirmer
  - conflict, conflit
  - connection, connect, connecter
  - consent, consentement
  - consistent, consistency, coherent, coherence
  - constraint, contrainte
  - container, conteneur
  - content, contenu
  - contract, contrat
  - contrast, contraste
  - convert, convertir
  - coordinates, coordonnees
  - copy, copie, copier
  - cost, cout
  - counter, compteur
  - coverage, couverture
  - crash, plantage, planter
  - create, creer, cree, creation
  - credential, identifiants de connexion
  - criteria, criterion, critere
  - cron, scheduled job, scheduled task, tache planifiee, taches planifiees, scheduler, planificateur, crontab
  - currency, devise, monnaie
  - cursor, curseur
  - dark, sombre
  - dashboard, tableau de bord
  - data, donnee
  - database, db, bdd, base de donnees, en base
  - day, jour, daily, quotidien
  - deadlock, interblocage
  - debounce, anti rebond
  - debug, deboguer, debogage
  - decorator, decorateur
  - deeplink, deep link, lien profond, liens profonds
  - default, defaut
  - define, definir, defini
  - delay, delai, retard
  - delete, deletion, supprimer, suppression, supprime, effacer, effacement, erase
  - delivery, livraison, deliver, livrer
  - dependency, dependance
  - deploy, deployment, deploiement, deployer, deploye, mise en production
  - detect, detecter
  - device, appareil
  - disable, desactiver, desactive, deactivate
  - discount, remise, reduction, coupon, promo, promotion
  - display, afficher, affiche, affichage
  - download, telecharger, telechargement
  - draft, brouillon
  - drag, glisser
  - dropdown, drop down, liste deroulante, menu deroulant
  - duplicate, doublon, dupliquer, duplique, twice, deux fois, en double, deduplicate, dedupe, dedoublonner
  - duration, duree
  - dynamic, dynamique
  - e2e, end to end, bout en bout, browser test
  - edit, editer, edition
  - editor, editeur
  - effect, effet
  - email, e mail, mail, courriel
  - empty, vide
  - enable, activer, active
  - encoding, encodage
  - encrypt, encryption, chiffrer, chiffrement, chiffre
  - end, fin
  - endpoint, point d'entree, point de terminaison
  - enter, entrer
  - env, environment, environnement
  - error, erreur
  - escape, echapper, echappement, echap
  - event, evenement
  - existing, existant
  - experiment, experimentation
  - expiry, expire, expiration, expirer, ttl, lifetime, duree de vie
  - export, exporter
  - expose, exposer
  - external, externe, third party, tiers
  - extract, extraire
  - fail, failure, echec, echouer, echoue
  - fallback, fall back, repli
  - feature, fonctionnalite
  - fetch, recuperer, retrieve
  - field, champ
  - file, fichier
  - filter, filtre, filtrer, filtrage
  - first, premier, premiere
  - fix, corriger, correctif, correction
  - flag, drapeau
  - flaky, instable, intermittent, flakiness
  - float, flottant
  - folder, directory, dossier, repertoire
  - font, police
  - foreignkey, foreign key, cle etrangere, cles etrangeres, fk
  - forget, forgot, forgotten, oublier, oublie, oubli
  - form, formulaire
  - free, gratuit
  - freeze, frozen, geler
  - function, fonction
  - gdpr, rgpd
  - generate, generer, genere
  - grid, grille
  - group, regrouper, grouper
  - guard, garde
  - handle, gerer, gere, traiter, traitement
  - hardcoded, hard coded, en dur
  - hash, hacher, hachage, hache
  - header, en tete, entete
  - health, sante, healthcheck
  - height, hauteur
  - help, aide
  - hide, hidden, masquer, masque
  - history, historique
  - home, accueil
  - hour, heure
  - i18n, internationalization, internationalisation, translation, translate, traduction, traduire, traduit, localization, multilingue, multilingual
  - icon, icone
  - id, identifier, identifiant
  - idempotent, idempotence, idempotency
  - image, photo, picture
  - implement, implementer
  - import, importer
  - infinite, infini
  - inject, injecter
  - input, saisie, saisir
  - insert, inserer
  - install, installer
  - integer, entier
  - invalidate, invalider
  - inventory, stock, inventaire
  - invite, inviter
  - invoice, facture
  - isolation, isoler, isole, cloisonnement
  - job, tache de fond, taches de fond
  - join, jointure
  - keep, garder, conserver
  - key, cle, clef
  - keyboard, clavier
  - label, libelle, etiquette
  - language, langue, langage
  - large, big, gros, grosse, volumineux, huge, grand
  - last, dernier, derniere
  - latency, latence
  - layer, couche
  - layout, mise en page
  - lazy, paresseux
  - leak, fuite, fuiter
  - leave, quitter
  - length, longueur
  - level, niveau
  - library, bibliotheque, librairie
  - limit, limiter, plafond, plafonner
  - link, lien
  - list, lister
  - listener, ecouteur
  - load, chargement, charger
  - lock, verrou, verrouiller, verrouillage
  - log, journal, journaux, journaliser, journalisation, logger, logguer
  - login, log in, logs in, sign in, signs in, signin, se connecter, se connecte, me connecter, page de connexion, connexion utilisateur
  - logout, log out, logs out, sign out, signout, deconnexion, deconnecter
  - loop, boucle
  - lose, loss, lost, perte, perdre, perdu
  - management, gestion, manage
  - map, cartographie
  - marker, marqueur
  - measure, mesure, mesurer
  - member, membre
  - memory, memoire
  - merge, fusion, fusionner
  - method, methode
  - metric, metrique, indicateur, kpi
  - migration, migrate, migrer
  - missing, manquant, absent
  - mock, bouchon, simulacre, mocker
  - modal, dialog, modale, dialogue, popin, fenetre modale
  - model, modele
  - modify, modifier, modifie, modification
  - money, argent, monetary, monetaire
  - monitor, surveillance, surveiller, supervision
  - month, mois, monthly, mensuel
  - move, deplacer
  - name, nom
  - native, natif
  - navigation, navigate, naviguer
  - near, nearby, nearest, proche, proximite
  - network, reseau
  - new, nouveau, nouvelle
  - night, nuit, nightly
  - node, noeud, nœud
  - notification, notify, notifier, notif
  - number, nombre, numero
  - offline, hors ligne, hors connexion
  - old, ancien, ancienne
  - open, ouvrir, ouverture, ouvert
  - optimistic, optimiste
  - optional, optionnel, facultatif
  - order, commande
  - organization, organisation
  - origin, origine
  - orphan, orphelin, orpheline
  - outage, panne, downtime, indisponible, indisponibilite, unavailable
  - overflow, debordement
  - overlap, chevauchement, chevaucher
  - overwrite, ecraser, ecrase
  - owner, ownership, proprietaire
  - package, paquet
  - pagination, paginate, paginer, pagine
  - parallel, parallele
  - parameter, parametre, param, parameterized, parametrer
  - partial, partiel, partielle
  - partner, partenaire
  - password, mot de passe, mots de passe, mdp
  - paste, coller
  - path, chemin
  - payment, pay, paid, paiement, payer, paye
  - period, periode
  - permission, droit
  - personal, personnel, personnelle, pii
  - phone, telephone
  - pin, epingler, epingle, figer
  - plural, pluriel
  - policy, politique
  - postgres, postgresql
  - preview, apercu, previsualisation
  - price, pricing, prix, tarif
  - print, imprimer, impression
  - priority, priorite
  - privacy, vie privee, confidentialite
  - private, prive
  - product, produit
  - profile, profil
  - progress, progression, avancement
  - project, projet
  - promise, promesse
  - protect, proteger, protege
  - provider, fournisseur, prestataire, vendor
  - public, publique
  - publish, publier, publication
  - quantity, quantite
  - query, requete sql, requetes sql
  - queue, file d'attente, files d'attente, enqueue
  - race, race condition, condition de course, situation de competition
  - random, aleatoire, randomness
  - rate, taux
  - ratelimit, rate limit, rate limiter, throttle, throttler, limitation de debit, limite de debit, limiter le debit
  - raw, brut
  - read, lire, lecture
  - realtime, real time, temps reel
  - receive, recevoir, recu, reception
  - recurring, recurrent, recurrence
  - redirect, rediriger, redirige
  - refresh, rafraichir, rafraichissement, actualiser
  - refund, remboursement, rembourser, rembourse
  - reject, rejeter, rejet, refuse, refuser, refus
  - reload, recharger, rechargement
  - reminder, rappel, relance
  - remove, retirer, enlever
  - rename, renommer, renommage
  - render, rendu
  - renew, renewal, renouveler, renouvellement
  - reorder, reordonner
  - replace, remplacer
  - replay, rejouer, rejeu, rejoue
  - report, rapport
  - request, requete, demande
  - required, obligatoire, requis, mandatory
  - reset, reinitialiser, reinitialisation
  - resize, redimensionner, redimensionnement
  - resource, ressource
  - response, reponse, reply, repondre
  - restart, redemarrer, redemarrage
  - restore, restaurer, restauration
  - result, resultat
  - retention, conservation
  - retry, reessayer, reessai, retenter, nouvelle tentative, nouvelles tentatives
  - return, retour, retourner, retourne, renvoyer
  - reuse, reusable, reutiliser, reutilisable, reutilisation
  - review, revue, relecture
  - revoke, revocation, revoquer, revoque
  - risk, risque
  - rollback, roll back, retour arriere, revert
  - root, racine
  - round, arrondi, arrondir
  - route, routing, routage
  - row, ligne
  - rule, regle
  - run, executer, lancer
  - sale, vente
  - sanitize, assainir, assainissement
  - save, enregistrer, sauvegarder, sauvegarde
  - schedule, planifier, planifie
  - scope, perimetre
  - screen, ecran
  - screenreader, screen reader, lecteur d'ecran, lecteurs d'ecran
  - screenshot, capture d'ecran, captures d'ecran
  - scroll, defilement, defiler
  - search, recherche, rechercher, chercher
  - security, secure, securite, securiser, securise
  - select, selectionner, selectionne
  - selector, selecteur
  - seller, vendeur, merchant, marchand
  - send, sent, envoi, envoyer, envoye, envoie
  - sensitive, sensible
  - serialize, serialiser
  - server, serveur
  - setting, reglage
  - shared, share, partage, partager
  - shop, boutique, magasin
  - shutdown, shut down, arret
  - signature, sign, signer, signe
  - signup, sign up, signs up, registration, inscription, inscrire
  - silent, silently, silencieux, silencieusement
  - size, taille
  - skeleton, squelette
  - slot, creneau
  - slow, lent, lenteur
  - sort, tri, trier, trie
  - spreadsheet, tableur, excel, xlsx
  - stale, perime, obsolete, outdated
  - start, demarrer, demarrage, startup
  - state, etat
  - static, statique
  - status, statut
  - step, etape
  - stop, arreter
  - storage, store, stocker, stockage, stocke
  - stream, flux
  - string, chaine
  - submit, submission, soumettre, soumission
  - subscription, subscribe, abonnement, abonner, abonne
  - success, succes
  - swallow, avaler, avale
  - sync, synchronize, synchroniser, synchronisation
  - tab, onglet
  - target, cible
  - task, tache
  - tax, vat, tva, taxe
  - team, equipe
  - template, gabarit
  - tenant, tenancy, multitenant, locataire
  - test, tester
  - text, texte
  - threshold, seuil
  - thumbnail, miniature, vignette
  - time, temps
  - timeout, time out, times out, delai d'attente, delai maximal, delai maximum
  - timer, minuteur
  - timestamp, horodatage
  - timezone, time zone, fuseau horaire, fuseaux horaires, fuseau
  - title, titre
  - toggle, bascule, basculer
  - token, jeton
  - tooltip, infobulle
  - touch, tactile
  - track, suivi, suivre
  - trial, essai
  - trigger, declencher, declencheur, declenche
  - truncate, tronquer, tronque
  - trust, confiance
  - unique, uniqueness, unicite
  - unit, unitaire
  - unknown, inconnu
  - unmount, demontage, demonter
  - unsubscribe, desabonner, desabonnement, desinscription
  - unused, inutilise
  - update, mise a jour, mises a jour, mettre a jour, mis a jour, met a jour
  - upgrade, montee de version
  - upload, televerser, televersement, televerse, uploader, depot de fichier
  - use, utiliser, utilisation
  - user, utilisateur, utilisatrice
  - validate, valider
  - value, valeur
  - verify, verifier, verifie, verification
  - visual, visuel
  - wait, attendre, attente, sleep
  - warning, warn, avertissement, avertir
  - weak, faible
  - week, semaine, weekly, hebdomadaire
  - width, largeur
  - window, fenetre
  - wizard, stepper
  - write, ecrire, ecriture, written
  - year, annee, yearly, annuel, annual

# A short line of the project's memory is a lesson only with one of these, in it or in its heading. Warnings make a risk.
warnings: [never, don't, do not, avoid, jamais, ne pas, eviter, interdit, risk, risque, pitfall, piege, gotcha]
orders: [always, must, only, use, prefer, should, lesson, learning, convention, rule, decision, toujours, doit, doivent,
         uniquement, obligatoire, utiliser, preferer, lecon, regle]

# Labels inside a lesson, as a heading or before a colon. The best source of advice comes first.
advice_labels: [
  proposition, proposal, regle, regles, rule, fix, correctif, correction, solution, solutions, solution pattern,
  working solution, solution implemented, solution overview, fix applied, resolution, bonnes pratiques / mitigations,
  bonnes pratiques, bonne pratique, mitigation, mitigations, a faire, do, recommandation, recommendation, conseil, advice,
  lecon, lesson, prevention, prevention strategy, prevention strategies, remede,
  best practices, best practice, principe, objectif, goal, summary, description,
]
# A file whose main headings have one of these, and one of the above, is a single lesson.
problem_labels: [
  problem, problem statement, problem summary, problem description, issue, symptom, symptoms, root cause, root causes,
  root cause analysis, what happened, probleme, symptome, symptomes, cause, cause racine, constat,
]
reason_labels: [pourquoi, why, risque, risques, risk, risks, probleme, problem]
other_labels: [
  contexte, context, related, related documentation, references, see also, verification, files changed, files modified,
  quand l'utiliser, quand l'eviter, when to use, when to avoid, avantage, avantages, limites / vigilance, limites,
  exemple, exemples, example, examples, implementation, checklist, evidence, notes, note, impact, signal review, complement,
]
# What follows these says where a lesson came from, and is not searched.
origin_labels: [
  valide le, validated on, validated, date, source, sources, source_spec, projet, projet source, projets source, project,
  source project, origine, origin, contexte technique, added, ajoute le,
]
keyword_labels: [keywords, mots-cles, mots cles, tags]
# What follows these gives the files that a lesson is for, or says `always`.
scope_labels: [files, globs, paths, applies to, applies, fichiers, "s'applique a", "s'applique"]
contents_headings: [index, sommaire, table des matieres, contents, table of contents, toc]

# The inbox: its labels, dates and headings.

# Labels that always name a field of an entry.
firm_labels:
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
# Right after the template, one of these headings carries the introduction on for one more paragraph or list.
introduction_headings: [rules, regles, how it works, mode d emploi, usage, utilisation, instructions, consignes,
                        guidelines, fonctionnement]

# Triage: where a lesson goes.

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
# Where a lesson goes: the words of each domain's usual topics.
topics:
  backend/auth: auth login logout password token jwt session oauth permission role cookie authorization credential otp
  backend/database: database sql postgres mysql sqlite migration query transaction column index orm prisma drizzle
    sqlalchemy row constraint foreign join deadlock rls supabase mongodb
  backend/api: api endpoint http rest graphql pagination webhook cors dto nestjs django fastapi express middleware
    openapi payload controller serializer
  backend/payments: payment stripe invoice billing amount subscription refund currency tax vat price cent checkout
  backend/cache: cache redis ttl invalidate
  backend/jobs: queue job cron worker retry batch kafka consumer idempotent backfill backoff
  backend/files: upload download bucket s3 csv pdf attachment mime blob spreadsheet
  backend/time: timezone utc timestamp daylight calendar midnight
  backend/messaging: email sms notification websocket unsubscribe newsletter smtp
  backend/tenancy: tenant organization workspace
  backend/security: secret encrypt injection sanitize ssrf csrf gdpr anonymize consent retention
  backend/llm: llm prompt embedding openai completion rag
  backend/operations: log monitoring sigterm replica timeout alert outage pool health
  frontend/forms: form submit input autocomplete
  frontend/state: zustand redux hook useeffect usestate localstorage optimistic debounce unmount
  frontend/rendering: react vue angular svelte nextjs component render hydration css tailwind image dom font layout
    theme animation
  frontend/browser: browser navigation router redirect bundle safari xss iframe translation locale
  frontend/mobile: mobile ios android expo native offline
  ux/accessibility: accessibility aria contrast keyboard focus alt caption colour touch
  ux/feedback: toast modal dialog wizard onboarding screen wording spinner skeleton button scroll tooltip undo
  n8n/workflows: n8n staticdata
  product/scope: prd metric roadmap persona mvp pricing kpi scope stakeholder
  workflow/stories: story epic sprint reviewer bmad criteria retrospective
  workflow/tests: test mock fixture flaky e2e jest vitest pytest playwright snapshot assertion coverage
  workflow/git: git commit branch merge rebase
  workflow/delivery: deploy docker container kubernetes ci pipeline terraform lockfile dependency rollback eslint lint
    vercel

# In these lists, `*` stands for the rest of a word.
phrases:
  # Standards: a line is a rule if it orders or forbids, and is about code unless it is about the team's routine.
  forbidding: [never, "don't", do not, must not, should not, avoid, forbidden, prohibited, banned, "no", not, instead of,
               jamais, ne pas, pas de, "pas d'*", aucun, aucune, eviter, interdit*, proscri*, au lieu de, nunca, nao,
               evit*, proibid*, никогда, нельзя, не, запрещ*, "*禁止*", "*不要*", "*不得*", "*严禁*", "*금지*"]
  # What stands before one of these is banned.
  condemning: [is forbidden, are forbidden, is banned, are banned, is prohibited, are prohibited,
               est interdit*, sont interdit*, est proscri*]
  # What follows one of these is the right way.
  prescribing: [use, via, through, prefer, with, must call, always call, must include, in favor of, in favour of,
                migrate to, vs, without, missing, lacks, sans, sem, без, utiliser, utilisez, passer par, passent par, passe par, avec, usar, использу*, использовать,
                через, "*必须*", "*使用*"]
  # These end a ban, and say where or how the thing is allowed.
  excepting: [without, outside, except*, unless, other than, sans, hors, en dehors, sauf, sem, fora, без, вне, кроме]
  # These say where a ban holds.
  placing: [in, inside, from, within, "on", between, before, after, dans, depuis, sur, entre, em, в]
  # Of those, these more often lead to data than to a place: "never `eval` on input".
  loosely_placing: ["on", from, sur, depuis]
  # After one of these, such a word leads to the thing that is banned.
  keeping: [keep, put, store, save, persist, rely, depend, stocker, conserver, armazen*, guard*, хран*]
  # A place that one of these names is all the project's code.
  everywhere: [code, codebase, production, prod, project, projet, app, application, repo, typescript, python, код*]
  # These make an order one for all the code on its subject.
  every: [every, each, all, always, chaque, tous, toute*, toujours, todo*, toda*, sempre, кажд*, все, всегда]
  # These give an order a condition.
  conditions: [that, which, when, whenever, if, qui, quand, lorsque, si, quando, если, когда]
  # What a ban says beside the thing that it bans.
  fillers: [use, import, call, add, with, the, a, library, package, directly, again, here, anywhere, utiliser, importer,
            appeler, avec, de, d, directement]
  bans: [never, "don't", do not, "no", leave no, use no, jamais, ne jamais, ne pas, pas de]
  firm_orders: [never, "don't", do not, always, must, should, mandatory, forbidden, prefer, jamais, ne pas, toujours, doit,
                doivent, obligatoire*, interdit*, uniquement, sempre, nunca, deve, devem, obrigatori*, siempre, всегда,
                никогда, долж*, обязат*, только, использу*, использовать, "*必须*", "*禁止*", "*始终*", "*使用*", "*반드시*"]
  mild_orders: [only, required, every, all, each, use, uses, via, through, requis*, chaque, tout, toute, tous, toutes,
                par defaut, by default, todo, toda, todos, todas, все, кажд*]
  rule_headings: [rule*, convention*, standard*, guideline*, security, securite, pattern*, anti-pattern*, style, constraint*, gotcha*, pitfall*,
                  lesson*, practice*, regle*, contrainte*, piege*, lecon*, regra*, padr*, правил*, соглашен*, "*规则*",
                  "*规范*", "*규칙*"]
  feature_headings: [feature*, overview, about, introduction, project, roadmap, status, stack, structure, tree, versions,
                     fonctionnalite*, projet, presentation, funcionalidade*, обзор, стек, "*功能*", "*概述*", "*技术栈*"]
  routine_headings: [git, commit, commits, branch*, pull request*, prs, command, commands, commandes, scripts, workflow,
                     workflows, bmad, story, stories, sprint, setup, getting started, quick start, installation, tooling, mcp,
                     communication, usage guidelines, for ai agents, for humans, session completion, issue tracking, agent,
                     subagent*, skills, persona*, release, команд*, "*命令*", "*工作流*"]
  routine: [git, rebase, pull request*, pr, prs, push with, force push, force-push, push to, "--force", commit message*,
            conventional commit*, before commit*, after commit*, before push*, branch, branches, branche, sprint, bmad,
            story file*, ask the user, ask first, ask before, respond in, answer in, reply in, repondre en, this file,
            this document, ce fichier, ce document, subagent*, mcp, be concise, skill, skills, auto-accept]
  # A standard that names one of these, or whose section often does, is for that language's files.
  py: [python, fastapi, django, flask, pydantic, sqlalchemy, pytest, asyncio]
  ts: [typescript, javascript, react, next.js, nextjs, nestjs, vue, jsx, tsx, zod, vitest, jest, tanstack]
  commands: [git, gh, npm, npx, pnpm, yarn, bun, bunx, cd, make, docker, docker-compose, uv, pip, poetry, pytest, python,
             nx, turbo, cargo, mvn, dotnet, flutter, supabase, alembic, ruff, mypy]
  # A short first heading with one of these is the title of the inbox.
  inbox_titles: [inbox, boite de reception, capitalis*, capitaliz*, lessons, lecons, learnings, apprentissages,
    proposals, propositions, notes]
  # First words of the headings that divide one lesson.
  part_headings: [example*, exemple*, symptom*, risque*, risk*, checklist, validation, implementation, analyse,
    analysis, bonnes pratiques, before, after, avant, apres, code, details, notes, see also, voir aussi]
  # A lesson that opens with one of these is filed under `risques`, and a heading that holds one is a lesson.
  risks: [not, never, "no", don't, dont, doesn't, shouldn't, mustn't, can't, cannot, isn't, aren't, won't, needn't,
    avoid*, stop using, ban, banned, forbid*, prohibit*, unnecessary, needless, useless, skip, omit, nothing, ignore,
    ignorer, rien, pas, jamais, aucun*, evit*, interdi*, proscri*, banni*, arreter de, cesser, inutile*, ne plus,
    omettre, se passer, breaks, causes, leaks, fails, crashes, corrupts, loses, hides, exposes, blocks, locks, silently,
    dangerous, unsafe, insecure, risky, pitfall, trap, gotcha, beware, watch out, anti-pattern, antipattern, mistake,
    casse, provoque, entraine, fuit, echoue, plante, corrompt, perd, masque, bloque, silencieusement, dangereux,
    dangereuse, risque, risk, piege, attention, mefier]
  this_project: [this repo*, this project, this codebase, this app, this application, this monorepo, this service,
    this client, this customer, this product, this team, our repo*, our project, our codebase, our monorepo, our app,
    project-specific, repo-specific, only here, ce projet, ce depot, ce repo*, ce monorepo, cette app*,
    cette base de code, ce client, ce produit, ce service, notre projet, notre depot, notre repo*, notre app*]
  only_for: [specific*, only, particul*, local to, propre*, specifique*, uniquement, seulement, convention]
  ours: [our, here, notre, nos, ici]
  our_habits: [we use, we chose, we keep, we deploy, we name, we call, we run, we decided, we agreed, our convention,
    our team, the team uses, the team decided, chez nous, on utilise, on a choisi, on a decide, on deploie,
    nous utilisons, nous avons choisi, nous deployons, notre convention, notre equipe, l'equipe a]
  whereabouts: [live in, lives in, is at, is in, are in, runs on, listens on, is hosted, is deployed, is reset,
    is called, is named, holds, is owned, appartient a, managed by, is kept in, are kept in, defined in, se trouve*,
    est dans, sont dans, tourne sur, ecoute sur, est heberge*, est deploye*, se fait avec, s'appelle, gere par,
    geres par, geree par]
  surroundings: [staging, preprod*, recette, vps, legacy, seed*, vpn, jenkins, branche release, release branch,
    develop branch, branche develop, monday*, friday*, lundi*, vendredi*, historique]
  any_project: [any project, every project, all projects, in general, other projects, tout projet, tous les projets,
    en general, autres projets, de maniere generale]
  examples: [e.g, for example, for instance, such as, par exemple, ex, comme]
  progress: [is done, is complete*, was completed, is finished, is merged, was merged, went well, all tests pass*,
    est termine*, terminee, est fini*, est livre*, bien passe*, tous les tests passent]
