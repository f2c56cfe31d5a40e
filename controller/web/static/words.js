// @ts-nocheck
// The page's language. The server puts the catalogue into the page; a missing entry means English.

const catalogue = JSON.parse(document.getElementById("catalogue")?.textContent ?? "{}");
const plurals = new Intl.PluralRules(document.documentElement.lang || "en");

const filled = (message, values) => message.replace(/\{(\w+)\}/g, (whole, name) => values[name] ?? whole);

export const _ = (message, values = {}) => filled(catalogue[message] ?? message, values);

export function ngettext(singular, plural, n, values = {}) {
  const forms = catalogue[singular] ?? { one: singular, other: plural };
  return filled(forms[plurals.select(n)] ?? forms.other, { n, ...values });
}
