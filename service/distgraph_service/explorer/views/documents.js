// Learn pasted text and dropped files, list the documents, and forget them.

import { current, go, link } from "../address.js";
import { get, send } from "../api.js";
import { counted, empty, failed, fill, h, numeric, shortened, table, waiting, whole } from "../dom.js";
import { choice } from "../forms.js";
import { failure } from "../notices.js";
import { showStats } from "../stats.js";
import { drawn } from "./parse.js";

const PAGE = 50;
const PREVIEWED = 1000; // characters
const OUTCOMES = {
  added: (sentences) => `learned ${sentences}.`,
  replaced: (sentences) => `replaced the document of that name, and now has ${sentences}.`,
  unchanged: () => "the memory has this already, so nothing changed.",
  empty: () => "nothing was learned, since it has no text.",
};

let form;
let report;

export const title = "Documents";

export function controls() {
  const picker = h("input", {
    type: "file",
    multiple: true,
    hidden: true,
    onchange: () => take([...picker.files]).then(() => (picker.value = "")),
  });
  const text = h("textarea", {
    name: "text",
    rows: 5,
    required: true,
    placeholder: "Paste some text, or drop files anywhere on this page.",
  });
  text.onkeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  };
  report = h("div.report", { ariaLive: "polite" });
  form = h(
    "form.learn",
    { onsubmit: learnText },
    h("label.whole", "Text to learn", text),
    h(
      "div.field.wide",
      h("label", "Name", h("input", { name: "title", placeholder: "optional", autocomplete: "off" })),
    ),
    choice("format", "Format", ["prose", "markdown", "html", "lines", "trees", "tokens", "penn", "conllu"]),
    h("button", { type: "button", onclick: () => picker.click() }, "Choose files"),
    h("button.primary", "Learn"),
    picker,
  );
  return [form, report];
}

export async function answer(query, signal) {
  const offset = Number(query.offset) || 0;
  const found = await get("documents", { offset, limit: PAGE + 1 }, signal);
  const at = (offset) => ({ view: "documents", offset });
  if (!found.length && offset) return empty("No more documents", link(at(0), "Back to the first"));
  if (!found.length)
    return empty(
      "No documents yet",
      h("p", "What you add appears here. Forgetting a document undoes it exactly."),
    );
  const rows = found
    .slice(0, PAGE)
    .map(({ id, sentences }) => [h("span.id", id), whole(sentences), forgetting(id)]);
  const pages = [
    offset > 0 && link(at(Math.max(0, offset - PAGE)), "Previous", "button"),
    found.length > PAGE && link(at(offset + PAGE), "Next", "button"),
  ];
  return [
    h("section.card", h("h2", "In this memory"), table(["Document", numeric("Sentences"), numeric()], rows)),
    h("p.examples", pages),
  ];
}

export async function take(files) {
  const chosen = form.elements.format.value;
  const lines = [];
  for (const file of files) {
    fill(report, lines, waiting(`Learning ${file.name}…`));
    const refused = (error) => failed(`${file.name} was not learned`, h("p", error.message));
    lines.push(await upload(file, chosen).catch(refused));
  }
  finish(lines);
}

async function learnText(event) {
  event.preventDefault();
  if (form.ariaBusy === "true") return; // a second click would learn it twice
  const { text, title, format } = form.elements;
  const [body, busy] = [text.value, form];
  busy.ariaBusy = "true";
  fill(report, waiting("Learning…"));
  try {
    const line = await learn(body, title.value.trim() || nameFor(body), format.value || "prose");
    text.value = title.value = "";
    const trees = format.value ? [] : await get("parse", { text: body.slice(0, PREVIEWED) }).catch(() => []);
    if (body.length > PREVIEWED) trees.pop();
    finish([line, trees.slice(0, 2).map(drawn)]);
  } catch (error) {
    fill(report, failure(error));
  } finally {
    busy.ariaBusy = "false";
  }
}

/** Its first words and the time, so that it can be recognised in the list, and replaces no other. */
function nameFor(text) {
  const opening = text
    .slice(0, PREVIEWED)
    .match(/[\p{L}\p{M}\p{N}]+/gu)
    ?.slice(0, 4) ?? ["Text"];
  return `${shortened(opening.join(" "), 40)} (${new Date().toLocaleString("sv")})`;
}

async function learn(body, id, format) {
  const response = await send(
    "ingest",
    { id, format },
    { method: "POST", body, headers: { "Content-Type": "text/plain" } },
  );
  return reported(id, await response.json());
}

/** The server tells a file's format. A table gives a document for each row. */
async function upload(file, format) {
  const body = new FormData();
  body.append("file", file);
  const outcomes = await (await send("ingest", { format }, { method: "POST", body })).json();
  if (outcomes.length === 1 && outcomes[0].id === file.name) return reported(file.name, outcomes[0]);
  const statuses = [...new Set(outcomes.map(({ status }) => status))].map(
    (each) => `${counted(outcomes.filter(({ status }) => status === each).length, "row")} ${each}`,
  );
  return h("p.done", h("b", file.name), `: ${statuses.join(", ") || "it has no rows"}.`);
}

function reported(id, outcome) {
  const next = outcome.sentences > 0 && link({}, "Ask about it");
  return h(
    "p.done",
    h("b", id),
    `: ${OUTCOMES[outcome.status](counted(outcome.sentences, "sentence"))} `,
    next,
  );
}

/** A button that asks once more, since forgetting cannot be undone. */
function forgetting(id) {
  const cell = h("span.actions");
  const forget = async () => {
    fill(cell, "Forgetting…");
    const done = () => h("p.done", h("b", id), ": forgotten.");
    finish(await send(`documents/${encodeURIComponent(id)}`, {}, { method: "DELETE" }).then(done, failure));
  };
  const offer = (...buttons) => {
    fill(cell, buttons);
    buttons.at(-1).focus();
  };
  const keep = h("button", { onclick: () => offer(ask) }, "Keep");
  const ask = h(
    "button",
    {
      ariaLabel: `Forget ${id}`,
      onclick: () => offer(h("button.danger", { onclick: forget }, "Forget for good"), keep),
    },
    "Forget",
  );
  fill(cell, ask);
  return cell;
}

function finish(lines) {
  fill(report, lines);
  showStats();
  if (current().view === "documents") go(current());
}
