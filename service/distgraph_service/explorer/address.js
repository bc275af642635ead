// The whole state of the page is its query string, so that any view can be bookmarked or sent to someone.

import { h } from "./dom.js";

export const current = () => Object.fromEntries(new URLSearchParams(location.search));

/** Every link stays in the memory that the address names. */
export function href(query) {
  const given = Object.entries({ name: current().name, ...query }).filter(
    ([name, value]) => value && !(name === "view" && value === "explain"),
  );
  return given.length ? `?${new URLSearchParams(given)}` : "./";
}

export function go(query) {
  const url = new URL(href(query), location.href);
  if (url.href !== location.href) history.pushState(null, "", url);
  dispatchEvent(new Event("popstate"));
}

/** A real link, which a plain click follows without loading the page again. */
export function link(query, text, kind = "") {
  const onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(query);
  };
  return h("a", { href: href(query), onclick, className: kind || undefined }, text);
}
