// Each use of a word, a phrase or a link, in its sentence.

import { atPassage, link } from "../address.js";
import { filter, listed } from "../api.js";
import { counted, documentName, empty, h, shortened, whole } from "../dom.js";
import { queryForm, textField } from "../forms.js";
import { notes } from "../notices.js";
import { offsetOf, pages } from "../paging.js";
import { welcome } from "../welcome.js";

const PAGE = 25;

export const title = "Concordance";

export const controls = () =>
  queryForm(
    "concordance",
    "Find",
    textField("query", "Word or phrase", "a word, or a phrase that occurs"),
    textField("partner", "Linked to", "optional", { required: false }),
    textField("slot", "In the slot", "optional, such as objects", { required: false, complete: false }),
  );

export async function answer(asked, signal) {
  const { query, partner, slot, limit = PAGE } = asked;
  if (!query) {
    const example = (_, query) => [{ view: "concordance", query }, query];
    return welcome("Where is a word used?", "Read every sentence that has it.", example, signal);
  }
  const offset = offsetOf(asked);
  const found = await listed("concordance", { query, partner, slot, offset, limit, ...filter() }, signal);
  if (!found.total) return empty("No lines", h("p", "The memory knows these words, but never used so."), notes(found.notes));
  return [
    notes(found.notes),
    h("section.card", h("h2", counted(found.total, "line")), h("ol.lines", { start: offset + 1 }, found.rows.map(row))),
    pages(asked, offset, Number(limit), found.total),
  ];
}

function row({ left, match, right, partner, slot, document, position, passage }) {
  const place = `${shortened(documentName(document), 40)}, sentence ${whole(position)}`;
  return h(
    "li",
    h("span.passage", left, h("mark", match), right),
    " ",
    h("cite", partner && `${slot}: ${partner} · `, link(atPassage(document, passage, left + match + right), place)),
  );
}
