// The best targets for a source. Each leads to its explanation.

import { link } from "../address.js";
import { filter, listed } from "../api.js";
import { bar, empty, figure, h, numeric, table, whole } from "../dom.js";
import { choice, optionFields, options, queryForm, shortField, textField } from "../forms.js";
import { notes, scale } from "../notices.js";
import { welcome } from "../welcome.js";

const SIGN = /(^|\s)[+−-]\s/;

export const title = "Related";

export const controls = () =>
  queryForm(
    "related",
    "Find",
    textField("source", "Source", "a word, a phrase, or king - man + woman"),
    choice("pos", "Part of speech", ["any", "noun", "propn", "verb", "adj", "adv", "adp"]),
    choice("terms", "Terms too", ["no", "yes"]),
    shortField("min_count", "Min. count", "auto"),
    optionFields(),
  );

export async function answer(query, signal) {
  const { source, pos, terms, min_count, limit = 20 } = query;
  if (!source) {
    const example = (source) => [{ ...query, source }, source];
    return welcome(
      "What goes with a word?",
      "List the words that are most related to a word or a phrase.",
      example,
      signal,
    );
  }
  const asked = { source, pos, terms, min_count, limit, ...options(query), ...filter() };
  const found = await listed("related", asked, signal);
  if (!found.rows.length) {
    const why = h("p", "Nothing that the memory has read joins this to such a word.");
    return empty("No related words", why, notes(found.notes));
  }
  const rows = found.rows.map(({ word, score, count }) => [
    link({ ...query, source: word }, word, "node word"),
    bar(score / found.rows[0].score),
    figure(score),
    whole(count),
    // Several cues make no one pair.
    !SIGN.test(source) && Object.assign(link({ source, target: word, ...options(query) }, "Why?"), { ariaLabel: `Why ${word}?` }),
  ]);
  return [
    notes(found.notes),
    h(
      "section.card.ranking",
      h("h2", "Most related to ", h("b.source", found.reading)),
      table(["Word", "", numeric("Score"), numeric("Seen"), numeric()], rows),
    ),
    scale(query.measure || "association"),
  ];
}
