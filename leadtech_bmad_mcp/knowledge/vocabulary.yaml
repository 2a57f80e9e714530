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
  celui ces cet cette ceux chaque chez comme comment contre dans de deja depuis des deux doit doivent donc dont du elle
  elles en encore entre est et etaient etait etant ete etre eux faire fait faut il ils jamais je jusqu la le les leur
  leurs lors lorsque lui ma mais meme memes mes moi moins mon ne ni non nos notre nous ont ou par parce pas pendant peu
  peut peuvent plus plutot pour pourquoi puis puisse qu quand que quel quelle quels qui quoi sa sans se selon sera ses
  seul seule seulement si sinon soit son sont sous sur ta tant te tes toi ton toujours tous tout toute toutes tres trop
  tu un une uniquement vers veut veux vos votre vous

# Found in stories of every subject: they count for little, and never bring an entry up alone.
common: >-
  ac acceptance access action active add agent allow api app application apply architecture auto available avoid backend
  bad base bmad boolean build call case change check class claude clean clear client code come common complete completion
  component config const content context core correct correctly count coverage create criteria criterion critical
  current data date debug decision default define description design detail dev developer different directly display doc
  documentation edge empty end ensure entry epic error event example exist existing expect export fail failure false
  feature field file find first fix flow follow format found frontend full function future get give go good handle high
  hold implement implementation import include index info input integration interface issue item js json keep know
  large last later layer lead leave level lib library line list local logic long look low main make management manual
  md mean message method missing mode model modify module multiple name need new next note nothing null number object
  open option order output package page part pass path pattern people person place plan post prd present prevent
  previous primary project proper provide put read ready real reason record reference remove request require requirement
  response result return review right risk rule run say scenario scope section see send server service set shared show
  side simple single small something source spec specific src standard start state status stay step stop story string
  structure subtask success summary support system table take target task team technical tell test text thing time
  true try ts tsx turn type unit update use used user using valid validate value verify version view visible way whole
  work write wrong
  actuel besoin bien bon cas chose cible cote dire fois mettre mis nouvel partie permet permettre possible present
  pouvoir propre rester suite voir

# The first word of a line stands for the others. This is how a French story finds an English entry.
synonyms:
  - accept, accepter
  - access, acces, acceder
  - accessibility, accessible, accessibilite, a11y, wcag, rgaa
  - account, compte
  - add, ajout, ajouter
  - address, adresse
  - admin, administrator, administrateur, administration, back office, backoffice
  - alert, alerte
  - alt, alternative text, texte alternatif, text alternative
  - amount, montant
  - anonymize, anonymiser, anonymous, anonyme
  - apply, appliquer
  - archive, archiver, archivage
  - async, asynchronous, asynchrone
  - attachment, piece jointe, pieces jointes
  - attempt, tentative
  - auth, authentication, authenticate, authentification, authentifier, authentifie, authn, unauthenticated
  - authorization, autorisation, autoriser, authz, unauthorized, habilitation
  - available, disponible, availability, disponibilite
  - avoid, eviter
  - background, arriere plan
  - backup, sauvegarde de base, back up
  - bank, banque, bancaire
  - batch, bulk, par lot, en lot, en masse, par paquet
  - billing, facturation
  - block, bloquer, bloque, blocage
  - body, corps
  - book, reservation, reserver
  - branch, branche
  - browser, navigateur
  - bug, bogue, anomalie
  - button, bouton
  - cache, mise en cache
  - calendar, calendrier, agenda
  - call, appel, appeler, appele
  - cancel, cancellation, annuler, annulation, annule, abort
  - card, carte
  - cart, basket, panier
  - cent, centime
  - certificate, certificat
  - change, changer, changement
  - chart, graphique
  - checkbox, case a cocher
  - child, children, enfant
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
  - concurrent, concurrency, concurrence, simultaneous, simultane, simultanement, simultaneously, same time, meme temps
  - config, configuration, configure, configurer
  - confirm, confirmer
  - connection, connect, connecter
  - consent, consentement
  - constraint, contrainte
  - container, conteneur
  - content, contenu
  - contract, contrat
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
  - database, db, bdd, base de donnees
  - day, jour, daily, quotidien
  - deadlock, interblocage
  - debounce, anti rebond
  - debug, deboguer, debogage
  - deeplink, deep link, lien profond, liens profonds
  - default, defaut
  - delay, delai, retard
  - delete, deletion, supprimer, suppression, supprime, effacer, effacement, erase
  - delivery, livraison, deliver, livrer
  - dependency, dependance
  - deploy, deployment, deploiement, deployer, deploye, mise en production
  - device, appareil
  - disable, desactiver, desactive, deactivate
  - discount, remise, reduction, coupon
  - display, afficher, affiche, affichage
  - download, telecharger, telechargement
  - draft, brouillon
  - drag, glisser
  - dropdown, drop down, liste deroulante, menu deroulant
  - duplicate, doublon, dupliquer, duplique, twice, deux fois, en double, deduplicate, dedupe, dedoublonner
  - e2e, end to end, bout en bout
  - edit, editer, edition
  - effect, effet
  - email, e mail, mail, courriel
  - empty, vide
  - encoding, encodage
  - encrypt, encryption, chiffrer, chiffrement, chiffre
  - endpoint, point d'entree, point de terminaison
  - env, environment, environnement
  - error, erreur
  - escape, echapper, echappement, echap
  - event, evenement
  - existing, existant
  - expiry, expire, expiration, expirer, ttl, lifetime, duree de vie
  - export, exporter
  - external, externe, third party, tiers
  - fail, failure, echec, echouer, echoue
  - fallback, fall back, repli
  - feature, fonctionnalite
  - field, champ
  - file, fichier
  - filter, filtre, filtrer, filtrage
  - fix, corriger, correctif, correction
  - flag, drapeau
  - flaky, instable, intermittent, flakiness
  - float, flottant
  - folder, directory, dossier, repertoire
  - font, police
  - foreignkey, foreign key, cle etrangere, cles etrangeres, fk
  - forget, forgot, forgotten, oublier, oublie, oubli
  - form, formulaire
  - function, fonction
  - gdpr, rgpd
  - generate, generer, genere
  - guard, garde
  - handle, gerer, gere, traiter, traitement
  - hardcoded, hard coded, en dur
  - hash, hacher, hachage, hache
  - header, en tete, entete
  - health, sante, healthcheck
  - hide, hidden, masquer, masque
  - history, historique
  - hour, heure
  - icon, icone
  - i18n, internationalization, internationalisation, translation, translate, traduction, traduire, traduit, localization, multilingue, multilingual
  - id, identifier, identifiant
  - idempotent, idempotence, idempotency
  - image, photo, picture
  - implement, implementer
  - import, importer
  - infinite, infini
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
  - key, cle, clef
  - keyboard, clavier
  - label, libelle, etiquette
  - language, langue, langage
  - large, big, gros, grosse, volumineux, huge, grand
  - latency, latence
  - layout, mise en page
  - lazy, paresseux
  - leak, fuite, fuiter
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
  - measure, mesure, mesurer
  - member, membre
  - memory, memoire
  - merge, fusion, fusionner
  - method, methode
  - metric, metrique, indicateur, kpi
  - migration, migrate, migrer
  - missing, manquant, absent
  - mock, bouchon, simulacre, mocker
  - modal, dialog, modale, dialogue, popup, popin
  - model, modele
  - modify, modifier, modifie, modification
  - money, argent, monetary, monetaire
  - monitor, surveillance, surveiller, supervision
  - month, mois, monthly, mensuel
  - move, deplacer
  - name, nom
  - navigation, navigate, naviguer
  - network, reseau
  - new, nouveau, nouvelle
  - node, noeud, nœud
  - notification, notify, notifier
  - number, nombre, numero
  - offline, hors ligne, hors connexion
  - open, ouvrir, ouverture, ouvert
  - optimistic, optimiste
  - outage, panne, downtime, indisponible, indisponibilite, unavailable
  - owner, ownership, proprietaire
  - package, paquet
  - pagination, paginate, paginer, pagine
  - parallel, parallele
  - parameter, parametre, param, parameterized, parametrer
  - password, mot de passe, mots de passe, mdp
  - path, chemin
  - payment, pay, paid, paiement, payer, paye
  - permission, droit
  - personal, personnel, personnelle, pii
  - phone, telephone
  - pin, epingler, epingle, figer
  - postgres, postgresql
  - preview, apercu, previsualisation
  - price, pricing, prix, tarif
  - print, imprimer, impression
  - privacy, vie privee, confidentialite
  - private, prive
  - product, produit
  - project, projet
  - promise, promesse
  - protect, proteger, protege
  - provider, fournisseur, prestataire, vendor
  - publish, publier, publication
  - query, requete sql, requetes sql
  - queue, file d'attente, files d'attente, enqueue
  - race, race condition, condition de course, situation de competition
  - random, aleatoire, randomness
  - ratelimit, rate limit, rate limiter, throttle, throttler, limitation de debit, limite de debit, limiter le debit
  - raw, brut
  - read, lire, lecture
  - realtime, real time, temps reel
  - receive, recevoir, recu, reception
  - redirect, rediriger, redirige
  - refresh, rafraichir, rafraichissement, actualiser
  - refund, remboursement, rembourser, rembourse
  - reject, rejeter, rejet, refuse, refuser, refus
  - reload, recharger, rechargement
  - reminder, rappel, relance
  - remove, retirer, enlever
  - rename, renommer, renommage
  - render, rendu
  - replace, remplacer
  - replay, rejouer, rejeu, rejoue
  - report, rapport
  - request, requete, demande
  - required, obligatoire, requis, mandatory
  - reset, reinitialiser, reinitialisation
  - resize, redimensionner, redimensionnement
  - response, reponse, reply, repondre
  - restart, redemarrer, redemarrage
  - restore, restaurer, restauration
  - result, resultat
  - retry, reessayer, reessai, retenter, nouvelle tentative, nouvelles tentatives
  - return, retour, retourner, retourne, renvoyer
  - review, revue, relecture
  - revoke, revocation, revoquer, revoque
  - risk, risque
  - rollback, roll back, retour arriere, revert
  - round, arrondi, arrondir
  - route, routing, routage
  - row, ligne
  - rule, regle
  - run, executer, lancer
  - sanitize, assainir, assainissement
  - save, enregistrer, sauvegarder, sauvegarde
  - scope, perimetre
  - screen, ecran
  - screenreader, screen reader, lecteur d'ecran, lecteurs d'ecran
  - screenshot, capture d'ecran, captures d'ecran
  - scroll, defilement, defiler
  - search, recherche, rechercher, chercher
  - security, secure, securite, securiser, securise
  - send, sent, envoi, envoyer, envoye, envoie
  - sensitive, sensible
  - serialize, serialiser
  - server, serveur
  - shared, share, partage, partager
  - shutdown, shut down, arret
  - signature, sign, signer, signe
  - signup, sign up, signs up, registration, inscription, inscrire
  - size, taille
  - skeleton, squelette
  - slot, creneau
  - slow, lent, lenteur
  - sort, tri, trier, trie
  - spreadsheet, tableur, excel, xlsx
  - stale, perime, obsolete, outdated
  - start, demarrer, demarrage, startup
  - state, etat
  - status, statut
  - step, etape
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
  - threshold, seuil
  - thumbnail, miniature, vignette
  - timeout, time out, times out, delai d'attente, delai maximal, delai maximum
  - timer, minuteur
  - timestamp, horodatage
  - timezone, time zone, fuseau horaire, fuseaux horaires, fuseau
  - title, titre
  - token, jeton
  - tooltip, infobulle
  - touch, tactile
  - track, suivi, suivre
  - trigger, declencher, declencheur, declenche
  - unique, uniqueness, unicite
  - unit, unitaire
  - unmount, demontage, demonter
  - unsubscribe, desabonner, desabonnement, desinscription
  - update, mise a jour, mises a jour, mettre a jour, mis a jour, met a jour
  - upgrade, montee de version
  - upload, televerser, televersement, televerse, uploader, depot de fichier
  - use, utiliser, utilisation
  - user, utilisateur, utilisatrice
  - validate, valider
  - value, valeur
  - verify, verifier, verifie, verification
  - wait, attendre, attente, sleep
  - warning, warn, avertissement, avertir
  - weak, faible
  - week, semaine, weekly, hebdomadaire
  - width, largeur
  - window, fenetre
  - write, ecrire, ecriture, written

# Labels inside a lesson, as a heading or before a colon. The best source of advice comes first.
advice_labels: [
  proposition, proposal, regle, regles, rule, fix, correctif, correction, solution, bonnes pratiques / mitigations,
  bonnes pratiques, bonne pratique, mitigation, mitigations, a faire, do, recommandation, recommendation, conseil, advice,
  lecon, lesson, prevention, remede, best practices, best practice, principe, objectif, goal, summary, description,
]
other_labels: [
  pourquoi, why, risque, risques, risk, risks, symptome, symptomes, symptom, symptoms, probleme, problem, cause, contexte,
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
