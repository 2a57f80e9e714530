domain: ux

patterns:
  - id: ux.loading-state
    title: Show that data is loading
    why: A blank area, or "no results" before the reply, reads as a broken page.
    fix: Show a skeleton of the final size on first load, and keep the old data visible during a refresh.
    keywords: [loading, skeleton, spinner, dashboard, page, list, fetch, chargement, squelette, tableau de bord, liste]

  - id: ux.empty-state
    title: Design the empty state
    why: It is the first thing that a new user sees.
    fix: Say why nothing is here and offer the next action. Tell "nothing yet" from "nothing matches these filters".
    keywords: [empty state, no results, list, table, search, first use, état vide, aucun résultat, liste, recherche]

  - id: ux.error-state
    title: Give each failure a message and a way forward
    why: A failure shown as an empty list or an endless spinner misleads the user.
    fix: Say what failed in plain words, offer a retry, and keep the rest of the page working behind an error boundary.
    keywords: [error state, error message, retry, failure, error boundary, network error, état d'erreur, message d'erreur, réessayer, échec]

  - id: ux.form-errors
    title: Put each form error at its field
    why: People cannot mend what they cannot find, and give up when their input is wiped.
    fix: Give fields visible labels, link errors with `aria-describedby` and `aria-invalid`, focus the first one, and keep what was typed.
    keywords: [form, field, validation, input, required, sign up, wizard, formulaire, champ, saisie, obligatoire, inscription]

  - id: ux.dialog-focus
    title: Manage focus in dialogs and menus
    why: Keyboard and screen reader users are otherwise left on the page behind.
    fix: Use the project's dialog component or `<dialog>`. Move focus in, keep it there, close on Escape, and give it back to the trigger.
    keywords: [modal, dialog, drawer, popover, dropdown, menu, overlay, focus trap, modale, boîte de dialogue, tiroir, menu déroulant]

  - id: ux.keyboard-path
    title: Give every pointer gesture a keyboard path
    why: Dragging, hovering and swiping shut out keyboard users, and hover does not exist on a phone.
    fix: Use native buttons and links, offer buttons for each drag or swipe, and walk the flow with Tab alone.
    keywords: [keyboard, drag and drop, hover, tooltip, swipe, shortcut, accessibility, WCAG, clavier, glisser-déposer, survol, infobulle, accessibilité]

  - id: ux.announce-changes
    title: Announce what changes without a page load
    why: A screen reader says nothing about a toast or a new result count.
    fix: Write into a `role="status"` region that is already mounted, and keep `role="alert"` for errors. Do not time out a message that has an action.
    keywords: [toast, notification, snackbar, banner, aria-live, screen reader, success message, lecteur d'écran, bannière, message de succès]

  - id: ux.destructive-actions
    title: Make destructive actions hard to do by accident
    why: One stray tap should not cost a user their work.
    fix: Offer undo, or confirm with the item's name and the consequence. Warn before leaving unsaved changes.
    keywords: [delete button, confirmation, undo, discard, bulk action, unsaved changes, supprimer, suppression, annuler, confirmer]

  - id: ux.colour-and-contrast
    title: Never say it with colour alone
    why: Red and green look alike to many people, and pale text vanishes in daylight.
    fix: Add text or an icon to each status. Use design tokens, with 4.5:1 contrast for text and 3:1 for controls in every theme.
    keywords: [color, colour, contrast, badge, status indicator, theme, dark mode, design tokens, chart, couleur, contraste, thème, mode sombre]

  - id: ux.small-screens
    title: Make it work at 320 pixels and by touch
    why: Layouts built on a wide monitor overflow on phones and at high zoom.
    fix: Reflow without sideways scrolling, try long and translated text, and make touch targets about 44 pixels.
    keywords: [responsive, mobile, breakpoint, layout, touch target, tablet, viewport, mise en page, tactile, tablette, petit écran]

  - id: ux.reduced-motion
    title: Respect the wish for less motion
    why: Large or endless movement makes some people ill, and distracts the rest.
    fix: Honour `prefers-reduced-motion`, let people pause what moves by itself, and never make input wait for an animation.
    keywords: [animation, transition, carousel, autoplay, parallax, motion, confetti, mouvement, carrousel, lecture automatique]
