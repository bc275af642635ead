// The best ways to fill the open slots of a frame.

import { filter, listed } from "../api.js";
import { bar, empty, h, numeric, percent, table, whole } from "../dom.js";
import { queryForm, textField } from "../forms.js";
import { notes } from "../notices.js";
import { welcome } from "../welcome.js";

export const title = "Complete";

export const controls = () =>
  queryForm("complete", "Complete", textField("frame", "Frame", "such as: The chef slices the ?"));

export async function answer({ frame, limit }, signal) {
  if (!frame) {
    const example = (_, word) => [{ view: "complete", frame: `? the ${word}` }, `? the ${word}`];
    return welcome("What could stand here?", "Type a phrase with a ? for each open slot.", example, signal);
  }
  const found = await listed("complete", { frame, limit, ...filter() }, signal);
  if (!found.rows.length) return empty("Nothing fits", h("p", `The frame was read as ${found.reading}.`), notes(found.notes));
  const rows = found.rows.map(({ phrase, words, score, count, reasons }) => [
    [h("b.filling", { title: phrase }, words.join(" … ")), h("small.about", reasons.join("; "))],
    bar(score / found.rows[0].score),
    percent(score),
    whole(count),
  ]);
  return [
    notes(found.notes),
    h(
      "section.card.ranking",
      h("h2", "Completions of ", h("b.source", found.reading)),
      table(["Words", "", numeric("Share"), numeric("Seen")], rows),
    ),
  ];
}
