// The best targets for a source. Each leads to its explanation.

import { link } from "../address.js";
import { send } from "../api.js";
import { bar, empty, figure, h, numeric, table, whole } from "../dom.js";
import { choice, optionFields, options, queryForm, textField } from "../forms.js";
import { notes } from "../notices.js";
import { welcome } from "../welcome.js";

export const title = "Related";

export const controls = () =>
  queryForm(
    "related",
    "Find",
    textField("source", "Source", "a word or a phrase"),
    choice("pos", "Part of speech", ["any", "noun", "propn", "verb", "adj", "adv", "adp"]),
    optionFields(),
  );

export async function answer(query, signal) {
  const { source, pos, limit = 20 } = query;
  if (!source) {
    const example = (source) => [{ ...query, source }, source];
    return welcome(
      "What goes with a word?",
      "List the words that are most related to a word or a phrase.",
      example,
      signal,
    );
  }
  const response = await send("related", { source, pos, limit, ...options(query) }, { signal });
  const [found, said] = [await response.json(), notes(JSON.parse(response.headers.get("X-Notes") ?? "[]"))];
  if (!found.length) {
    const why = h("p", "Nothing that the memory has read joins this to such a word.");
    return empty("No related words", why, said);
  }
  const rows = found.map(({ word, score, count }) => {
    const why = link({ source, target: word, ...options(query) }, "Why?");
    why.ariaLabel = `Why ${word}?`;
    return [
      link({ ...query, source: word }, word, "node word"),
      bar(score / found[0].score),
      figure(score),
      whole(count),
      why,
    ];
  });
  return h(
    "section.card.ranking",
    h("h2", "Most related to ", h("b.source", source)),
    said,
    table(["Word", "", numeric("Score"), numeric("Seen"), numeric()], rows),
  );
}
