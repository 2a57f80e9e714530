# The words of the search, in English and French. Case, accents and plurals do not matter here either.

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

# Many files of one project have these names, as do those that are named by a common word.
file_names: [index, __init__, route, routes, router, schema, schemas, layout, utils, helpers, constants, styles, README]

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
  - e2e, end to end, bout en bout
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
  proposition, proposal, regle, regles, rule, fix, correctif, correction, solution, bonnes pratiques / mitigations,
  bonnes pratiques, bonne pratique, mitigation, mitigations, a faire, do, recommandation, recommendation, conseil, advice,
  lecon, lesson, prevention, remede, best practices, best practice, principe, objectif, goal, summary, description,
]
reason_labels: [pourquoi, why, risque, risques, risk, risks, probleme, problem]
other_labels: [
  symptome, symptomes, symptom, symptoms, cause, contexte,
  context, quand l'utiliser, quand l'eviter, when to use, when to avoid, avantage, avantages, limites / vigilance, limites,
  exemple, exemples, example, examples, implementation, checklist, evidence, notes, note, impact, signal review, complement,
]
# What follows these says where a lesson came from, and is not searched.
origin_labels: [
  valide le, validated on, validated, date, source, sources, source_spec, projet, projet source, projets source, project,
  source project, origine, origin, contexte technique, added, ajoute le,
]
keyword_labels: [keywords, mots-cles, mots cles, tags]
contents_headings: [index, sommaire, table des matieres, contents, table of contents, toc]
