domain: frontend

red_flags:
  - id: frontend.untranslated-text
    title: A text is not translated like those around it
    why: Readers of every other language get this one in the developer's, in the middle of their own.
    fix: Give it a key in the locale files, and show it through the translation function.
    keywords: [translation, i18n, locale, language, traduction, langue]
    match:
      changed: {check: conventions.untranslated_texts}
      trigger: '</|/>'
    words:
      translations: ['\bt(?:[A-Z][a-z]+)?\(\s*["''`]|<FormattedMessage\b|\bformatMessage\(', '\$_\(', '\{m\.\w+\(']
      read_attributes: [placeholder, title, label, aria-label]
      # What stands in these is code, or is translated as a whole.
      verbatim_tags: [code, pre, kbd, samp, style, script, Trans, i18n-t, svg]
      # Two words, or a capitalised one. A unit or an abbreviation is neither.
      phrases: ['\pL{2,} \p{Ll}{2,}|\p{Lu}\p{Ll}{2,}']
      # Only these are a red flag: the start of a sentence, or a button's usual word. Others may be a name.
      sure_phrases:
        - '^\PL*\p{Lu}\p{Ll}+ \p{Ll}{2,}'
        - '^(?:Cancel|Save|Delete|Edit|Close|Back|Next|Retry|Submit|Confirm|Loading|Annuler|Enregistrer|Supprimer|Modifier|Fermer|Retour|Suivant|Chargement)\b'
      # Addresses, identifiers and brands are the same in every language.
      names: ['^\S*(?:[@/_]|\.\w|\p{Ll}\p{Lu})\S*$', '©', '^(?:Google|Apple|Facebook|Instagram|Stripe|English|Français|Español|Deutsch)$']
    examples:
      bad:
        - path: src/Cart.tsx
          code: "const Cart = () => <p title={t('cart')}>{t('total')} <b>Free delivery</b> {t('pay')}</p>;"
        - path: src/Cart.vue
          code: "<template><p :title=\"$t('cart')\">{{ $t('total') }} <b>Free delivery</b> {{ $t('pay') }}</p></template>"
        - path: src/Cart.svelte
          code: "<p title={m.cart()} onclick={() => open()}>{m.total()} {#if count > 1}<b>Free delivery</b>{/if} {m.pay()}</p>"
      note:
        - path: src/Cart.tsx
          code: "const Cart = () => <p title={t('cart')}>{t('total')} <b>Acme Express</b> {t('pay')}</p>;"
        - path: src/Cart.tsx
          was: "const Cart = () => <p title={t('cart')}>{t('total')} <b>Free delivery</b> {t('pay')}</p>;"
          code: "const Cart = () => <p title={t('cart')}>{t('total')} <b>Free delivery</b> {t('pay')} <i>No returns</i></p>;"
      good:
        - path: src/Cart.svelte
          code: "<p title={m.cart()} onclick={() => say('Hello there')}>{m.total()} {count > 1 ? 'Many items' : ''} {m.pay()}</p>"
        - path: src/Cart.tsx
          code: "const Cart = () => <p title={t('cart')}>{t('total')} <b>kg</b> <code>Order id</code> {t('pay')}</p>;"
        - {path: src/Cart.tsx, code: 'const Cart = () => <b>Free delivery</b>;'}
