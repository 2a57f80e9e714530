domain: frontend

patterns:
  - id: frontend.server-state-cache
    title: Keep server data in one cache, and refresh it after each mutation
    why: A copy in local state goes stale, and two screens then disagree.
    fix: Read through the project's query layer, with every filter in the key. After a write, invalidate the lists and the detail that it changes.
    keywords: [query, mutation, cache, invalidate, refetch, TanStack Query, SWR, store, stale data, données serveur, invalidation, rafraîchir]

  - id: frontend.stale-responses
    title: Let only the latest request update the screen
    why: Replies arrive out of order, so a slow early search overwrites the newer result.
    fix: Debounce typing, and abort or ignore the earlier request when the input changes.
    keywords: [search, autocomplete, typeahead, debounce, filter, race condition, AbortController, recherche, autocomplétion, filtre, saisie]

  - id: frontend.optimistic-rollback
    title: Undo an optimistic update that the server refuses
    why: Otherwise the screen shows a change that was never saved.
    fix: Keep the previous value, restore it on failure with a message, and test that path.
    keywords: [optimistic update, rollback, like, toggle, reorder, instant feedback, mise à jour optimiste, retour arrière, réordonner]

  - id: frontend.single-submit
    title: Submit a form once
    why: A double click or a second Enter creates two records or two payments.
    fix: Disable the submit while it is pending, and enable it again in `finally`. Validate with the schema that the server uses.
    keywords: [form, submit, double click, pending, save button, validation schema, formulaire, soumission, soumettre, enregistrer, double clic]

  - id: frontend.state-in-url
    title: Put filters, sort and page in the URL
    why: State kept in a component is lost on reload, on Back and in a shared link.
    fix: Read them from the query string with validated defaults, and go back to page 1 when a filter changes.
    keywords: [filter, sort, pagination, tabs, query string, search params, deep link, filtre, tri, onglet, paramètres URL]

  - id: frontend.long-lists
    title: Bound what a list loads and renders
    why: A list that is quick with seed data freezes with a customer's 10,000 rows.
    fix: Page on the server, virtualise long scrolls, and key rows by id, never by index.
    keywords: [list, table, feed, infinite scroll, pagination, virtualization, rows, liste, tableau, défilement infini, fil]

  - id: frontend.guards-are-cosmetic
    title: Enforce on the server what the interface hides
    why: A hidden button or a client route guard stops nobody from calling the API.
    fix: Check the role in the endpoint too. On 401 go to sign-in, and on sign-out clear cached user data.
    keywords: [route guard, protected route, role, permission, admin, logout, sign out, redirect, garde de route, route protégée, rôle, déconnexion]

  - id: frontend.live-connection
    title: Expect a live connection to drop
    why: Laptops sleep and proxies time out, and the events sent meanwhile are lost.
    fix: Reconnect with back-off, refetch what was missed, drop duplicates by id, and close on unmount.
    keywords: [websocket, SSE, EventSource, realtime, subscription, polling, reconnect, stream, temps réel, reconnexion, abonnement]

  - id: frontend.offline-writes
    title: Make queued offline writes safe to replay
    why: A sync that is cut off is sent again, and the record may have changed on the server meanwhile.
    fix: Persist the queue, give each write a client-made id, define who wins a conflict, and show what is not yet synced.
    keywords: [offline, sync queue, IndexedDB, service worker, PWA, conflict, hors ligne, synchronisation, file d'attente, conflit]

  - id: frontend.locale-formatting
    title: Translate whole sentences, and format dates and amounts by locale
    why: Joined fragments break word order and plurals, and a date-only string parsed as UTC shows the day before.
    fix: Add each key to every locale file. Use `Intl` with an explicit locale and time zone.
    keywords: [i18n, translation, locale, language, plural, date format, currency, time zone, traduction, langue, devise, fuseau horaire]

  - id: frontend.heavy-code-on-demand
    title: Load heavy code and images on demand
    why: A chart, map or editor library in the main bundle slows every page.
    fix: Import it lazily where it is shown, and give images their dimensions and a resized source.
    keywords: [bundle size, lazy loading, chart, map, editor, image, LCP, Lighthouse, page load, chargement différé, graphique, carte]

  - id: frontend.derive-dont-sync
    title: Compute derived values while rendering
    why: An effect that copies props or state into more state renders twice and drifts.
    fix: Store the minimum and derive the rest. Keep effects for outside systems, with complete dependencies and a clean-up.
    keywords: [useEffect, useState, hook, derived state, re-render, component state, état dérivé, état du composant, rendu]
    stack: [react]

  - id: frontend.server-action-is-public
    title: Treat each Server Action and route handler as a public endpoint
    why: Anyone can post to it with any arguments, whatever page or middleware stands in front.
    fix: Inside it, check the session, the caller's right to that record and the input. Revalidate after the write.
    keywords: [server action, route handler, middleware, revalidatePath, App Router, action serveur, mutation]
    stack: [nextjs]

  - id: frontend.server-client-boundary
    title: Keep the client boundary small
    why: All that a client component imports or receives as props is sent to the browser.
    fix: Fetch in Server Components, pass only the fields shown, and mark data modules `server-only`. Read `window` or the clock only after mount.
    keywords: [server component, client component, use client, SSR, hydration, RSC, composant serveur, composant client, hydratation]
    stack: [nextjs]

  - id: frontend.native-platforms
    title: Check each platform that the screen ships on
    why: Web, iOS and Android differ in permissions, keyboard, safe areas and available APIs.
    fix: Handle a refused permission, keep inputs above the keyboard, and put DOM code behind `Platform` or a `.web` file.
    keywords: [React Native, mobile screen, iOS, Android, permission, camera, push notification, safe area, écran mobile, appareil photo, clavier]
    stack: [expo]

  - id: frontend.vue-reactivity
    title: Keep Vue state reactive and owned by one place
    why: Destructuring a store or a reactive object takes a dead copy, and a mutated prop hides who changed it.
    fix: Use `storeToRefs` and `computed`, emit events to change a prop, and release charts and listeners in `onUnmounted`.
    keywords: [Pinia, store, composable, props, reactive, computed, watch, réactivité, composant]
    stack: [vue]
