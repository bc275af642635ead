// What a view shows when it has no answer: a failure, or words that the memory has never seen.

import { current, go, href, link } from "./address.js";
import { empty, failed, h, joined } from "./dom.js";

const TEXT_FIELDS = ["source", "target", "word", "versus", "node", "query", "partner", "frame"];
const TITLES = {
  401: "No API key",
  403: "Not allowed",
  404: "Not found",
  413: "Too large",
  422: "That cannot be used",
};

export function failure(error) {
  if (Object.keys(error.suggestions ?? {}).length) return unknown(error.suggestions);
  const again = { 0: "Try again", 401: "Enter the key", 429: "Try again", 503: "Try again" }[error.status];
  const button = again && h("p", h("button", { onclick: () => go(current()) }, again));
  return failed(TITLES[error.status] ?? "Something went wrong", h("p", inOurWords(error.message)), button);
}

/** The server's advice names options of the command. The page has a field for each, under the same name. */
export function inOurWords(message) {
  const capital = (text) => text.replace(/^[a-z]+(?= |$)/, (word) => word[0].toUpperCase() + word.slice(1));
  const field = (option) => `“${capital(option.replaceAll("-", " "))}”`;
  return capital(message)
    .replace(/\bpass --([a-z-]+) (?=\S)/g, (_, option) => `set ${field(option)} to `)
    .replace(/\bpass --/g, "set --")
    .replace(/ to NAME\b/g, " to the right column’s name")
    .replace(/(?<=\s)--([a-z][a-z-]+)/g, (_, option) => field(option));
}

/** What the library says of how a query was read. */
export const notes = (texts) => texts.map((text) => h("p.note", { role: "note" }, text));

const SCALES = {
  association:
    "Scores run from 0 to 1. On millions of words, close pairs score about 0.5 and unrelated ones under 0.01. Compare them within one memory.",
  activation: "A score is the share of one unit of activation that spreads from the source to the target, so it is small.",
  similarity: "Scores run from 0 to 1, by how alike the activation is that spreads from each side.",
  walk: "A score is the activation that a long, fading walk from the source leaves at the target, so it is small.",
};

/** What a score means. */
export const scale = (measure) => h("p.note.scale", SCALES[measure]);

/** Each near spelling is a link to the same query, corrected. */
export function unknown(suggestions) {
  const lines = Object.entries(suggestions).map(([word, near]) => {
    const useful = near.filter((better) => href(corrected(word, better)) !== href(current()));
    const corrections = useful.map((better) => link(corrected(word, better), better));
    return h(
      "p",
      "The memory has never seen ",
      h("b", word),
      ". ",
      useful.length > 0 && ["Did you mean ", joined(corrections, " or "), "?"],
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
  const literal = word.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  const whole = new RegExp(`(?<![\\p{L}\\p{N}])${literal}(?![\\p{L}\\p{N}])`, "giu");
  for (const name of TEXT_FIELDS) query[name] &&= query[name].replace(whole, () => better);
  return query;
}
