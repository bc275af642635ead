// A document's text, a page of passages at a time. A citation opens it at its place.

import { link } from "../address.js";
import { listed } from "../api.js";
import { counted, documentName, h, marked } from "../dom.js";
import { offsetOf, pages } from "../paging.js";
import { described } from "./documents.js";

const PAGE = 50;

export const controls = () => h("p.note", link({ view: "documents" }, "All documents"));

export async function answer(query, signal) {
  const { id = "", mark } = query;
  const cited = Math.floor(Number(query.passage)) || 0;
  const offset = cited > 0 ? Math.floor((cited - 1) / PAGE) * PAGE : offsetOf(query);
  const { rows: found, total } = await listed(`documents/${encodeURIComponent(id)}`, { offset, limit: PAGE }, signal);
  const passages = found.passages.map((passage, at) => {
    const before = found.passages[at - 1]?.headings ?? [];
    const opened = passage.headings.filter((heading, level) => heading !== before[level] && heading !== found.title);
    const isCited = passage.position === cited;
    const text = isCited && mark ? withMark(passage.text, mark) : passage.text;
    const kind = ["code", "table"].includes(passage.kind) ? "pre" : "p.passage";
    const isText = !["heading", "title"].includes(passage.kind);
    return [opened.map((heading) => h("h3", heading)), isText && h(kind + (isCited ? ".cited" : ""), text)];
  });
  return [
    h(
      "article.card.padded.reading",
      h("h2", { title: id }, found.title ?? documentName(id)),
      h("p.note", [id, counted(found.sentences, "sentence"), described(found.metadata)].filter(Boolean).join(" · ")),
      passages,
    ),
    pages({ view: "document", id }, offset, PAGE, total),
  ];
}

/** A quoted sentence has lost its line breaks. */
function withMark(text, sentence) {
  const words = sentence.split(/\s+/).map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  const found = new RegExp(words.join("\\s+")).exec(text);
  return found ? marked(text, found.index, found.index + found[0].length) : text;
}
