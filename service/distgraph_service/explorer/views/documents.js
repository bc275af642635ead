// List, search and forget the documents, under the form that learns more.

import { current, go, link } from "../address.js";
import { filter, listed } from "../api.js";
import { desk } from "../desk.js";
import { counted, empty, fill, h, numeric, shortened, table, whole } from "../dom.js";
import { queryForm, textField } from "../forms.js";
import { forget, RETURNS } from "../learning.js";
import { inOurWords } from "../notices.js";
import { offsetOf, pages } from "../paging.js";
import { about, showScope } from "../scope.js";

const PAGE = 50;

const place = h("div");

export const title = "Documents";

export const controls = () => [
  place,
  queryForm(
    "documents",
    "Search",
    textField("search", "Documents that hold", "words of their text, names or metadata", { required: false, complete: false }),
  ),
];

export const take = (files) => desk().take(files);

export const described = (metadata) =>
  Object.entries(metadata)
    .map(([key, value]) => `${key}=${value}`)
    .join(" · ");

export async function answer(query, signal) {
  const [offset, { form, report }] = [offsetOf(query), desk()];
  if (place.firstChild !== form) fill(place, form, report);
  const { read_only } = await about();
  form.hidden = Boolean(read_only);
  const asked = { offset, limit: PAGE, search: query.search, ...filter() };
  const { rows: found, total } = await listed("documents", asked, signal);
  if (!found.length && offset) return empty("No more documents", link({ ...query, offset: 0 }, "Back to the first"));
  if (!found.length && (query.search || query.where)) return empty("No document matches");
  if (!found.length) {
    return empty("No documents yet", h("p", "What you add appears here. Forgetting a document undoes it exactly."));
  }
  const rows = found.map((each) => [
    [
      link({ view: "document", id: each.id }, h("span.id", each.id)),
      h("small.about", shortened([each.title, described(each.metadata)].filter(Boolean).join(" · "), 160)),
    ],
    whole(each.sentences),
    !read_only && forgetting(each),
  ]);
  return [
    h("section.card", h("h2", counted(total, "document")), table(["Document", numeric("Sentences"), numeric()], rows)),
    pages(query, offset, PAGE, total),
  ];
}

/** A button that asks once more, since forgetting cannot be undone. */
function forgetting({ id, path }) {
  const cell = h("span.actions");
  const confirmed = async () => {
    const { tell } = desk();
    fill(cell, "Forgetting…");
    const done = ({ warning }) => ({ isForgotten: true, text: ["forgotten.", warning, path && RETURNS].filter(Boolean).join(" ") });
    const line = await forget(id, current().name).then(done, (error) => ({ text: inOurWords(error.message) }));
    tell([{ name: id, ...line }]);
    showScope(true);
    if (current().view === "documents") go(current());
  };
  const offer = (...buttons) => {
    fill(cell, buttons);
    buttons.at(-1).focus();
  };
  const keep = h("button", { onclick: () => offer(ask) }, "Keep");
  const danger = h("button.danger", { onclick: confirmed }, "Forget for good");
  const ask = h("button", { ariaLabel: `Forget ${id}`, onclick: () => offer(danger, keep) }, "Forget");
  fill(cell, ask);
  return cell;
}
