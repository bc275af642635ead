// Show the view that the address names. A view has a `title`, makes its `controls`, and can `answer` a query.

import { current, go, href, link } from "./address.js";
import { fill, waiting } from "./dom.js";
import { sweep } from "./drawing.js";
import { restore } from "./forms.js";
import { failure } from "./notices.js";
import { showStats } from "./stats.js";
import * as documents from "./views/documents.js";
import * as explain from "./views/explain.js";
import * as neighbourhood from "./views/neighbourhood.js";
import * as parse from "./views/parse.js";
import * as recall from "./views/recall.js";
import * as related from "./views/related.js";
import * as score from "./views/score.js";
import * as sketch from "./views/sketch.js";

const VIEWS = { explain, recall, related, sketch, neighbourhood, parse, documents, score };
const SLOW = 250; // milliseconds before a wait is worth showing

const [nav, controls, result, status] = ["nav", "#controls", "#result", "#status"].map((selector) =>
  document.querySelector(selector),
);
const tabs = new Map(Object.entries(VIEWS).map(([name, view]) => [view, link({ view: name }, view.title)]));
let shown;
let request;

async function show() {
  const query = current();
  const view = Object.hasOwn(VIEWS, query.view) ? VIEWS[query.view] : explain;
  const hadFocus = result.contains(document.activeElement);
  if (view !== shown) open(view);
  for (const form of controls.querySelectorAll("form.query")) restore(form, query);
  const subject = [query.source ?? query.word ?? query.node ?? query.question, query.target].filter(Boolean).join(" → ");
  document.title = [subject, view.title, "distgraph"].filter(Boolean).join(" · ");

  request?.abort();
  const { signal } = (request = new AbortController());
  result.ariaBusy = "true";
  const timer = setTimeout(() => signal.aborted || fill(result, waiting("Asking the memory…")), SLOW);
  const answer = await view.answer(query, signal).catch(failure);
  clearTimeout(timer);
  if (signal.aborted) return;
  fill(result, answer);
  result.ariaBusy = "false";
  status.textContent = result.querySelector("h2")?.textContent ?? "";
  if (hadFocus) result.focus({ preventScroll: true });
  sweep();
}

function open(view) {
  shown = view;
  for (const [each, tab] of tabs) tab.ariaCurrent = each === view ? "page" : null;
  fill(controls, view.controls());
  fill(result);
  scrollTo(0, 0);
}

// A file dropped anywhere is learned, except on the view that scores files.
addEventListener("dragover", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.add("dropping");
});
addEventListener("dragleave", () => document.body.classList.remove("dropping"));
addEventListener("drop", (event) => {
  document.body.classList.remove("dropping");
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  if (!shown.take) go({ view: "documents" });
  shown.take([...event.dataTransfer.files]);
});
addEventListener("popstate", show);

document.querySelector('a[href="./"]').href = href({});
fill(nav, [...tabs.values()]);
show();
showStats();
if (!location.search) controls.querySelector("input")?.focus();
