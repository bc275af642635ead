// The whole state of the page is its query string, so that any view can be bookmarked or sent to someone.

import { h } from "./dom.js";

export const current = () => Object.fromEntries(new URLSearchParams(location.search));

/** An address that names no view asks a question, unless it has a pair. */
export const viewOf = (query) => query.view || (query.source || query.target ? "explain" : "recall");

/** Every link stays in the memory, and under the filter, that the address names. */
export function href(query) {
  const { name, where } = current();
  const view = query.view === viewOf({ ...query, view: "" }) ? "" : query.view;
  const given = Object.entries({ name, where, ...query, view }).filter(([, value]) => value);
  return given.length ? `?${new URLSearchParams(given)}` : "./";
}

/** Show another query from its top; or with `stays`, or if it is the same one, from where the page is now. */
export function go(query, { stays = false } = {}) {
  const url = new URL(href(query), location.href);
  keepScroll();
  if (url.href !== location.href) history.pushState({ scroll: stays ? scrollY : 0 }, "", url);
  dispatchEvent(new Event("popstate"));
}

export const keepScroll = () => history.replaceState({ scroll: scrollY }, "");

/** A real link, which a plain click follows without loading the page again. */
export function link(query, text, kind = "", how = {}) {
  const onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(query, how);
  };
  return h("a", { href: href(query), onclick, className: kind || undefined }, text);
}

/** The address of a node's neighbourhood. A label is never read as another word. */
export const atNode = (node) => ({ view: "neighbourhood", node, literal: "1" });

/** That of a passage in its document, with some of its text marked. */
export const atPassage = (id, passage, text = "") => ({
  view: "document",
  id,
  passage,
  mark: [...text].slice(0, 300).join(""),
});
