// What a view shows when it has no answer: a failure, or words that the memory has never seen.

import { current, link } from "./address.js";
import { empty, failed, h, joined } from "./dom.js";

const TEXT_FIELDS = ["source", "target", "word", "versus", "node"];
const TITLES = {
  401: "No API key",
  403: "Not allowed",
  404: "Not found",
  413: "Too large",
  422: "That cannot be used",
};

export function failure(error) {
  if (Object.keys(error.suggestions ?? {}).length) return unknown(error.suggestions);
  const detail = error.message.replace(/^[a-z]+ /, (word) => word[0].toUpperCase() + word.slice(1));
  return failed(TITLES[error.status] ?? "Something went wrong", h("p", detail));
}

/** What the library says of how a query was read. */
export const notes = (texts) => texts.map((text) => h("p.note", { role: "note" }, text));

/** Each near spelling is a link to the same query, corrected. */
export function unknown(suggestions) {
  const lines = Object.entries(suggestions).map(([word, near]) => {
    const corrections = near.map((better) => link(corrected(word, better), better));
    return h(
      "p",
      "The memory has never seen ",
      h("b", word),
      ". ",
      near.length > 0 && ["Did you mean ", joined(corrections, " or "), "?"],
    );
  });
  const title = lines.length > 1 ? "Unknown words" : "Unknown word";
  return empty(
    title,
    lines,
    h("p", link({ view: "documents" }, "Add some text"), " to teach it more words."),
  );
}

function corrected(word, better) {
  const query = current();
  for (const name of TEXT_FIELDS) {
    query[name] &&= query[name].replace(/[^\s(),.;!?]+/g, (found) =>
      found.toLowerCase() === word.toLowerCase() ? better : found,
    );
  }
  return query;
}
