// Show the view that the address names. A view has a `title`, makes its `controls`, and can `answer` a query.

import { current, go, href, keepScroll, link, viewOf } from "./address.js";
import { fill, waiting } from "./dom.js";
import { sweep } from "./drawing.js";
import { restore } from "./forms.js";
import { failure } from "./notices.js";
import { showScope } from "./scope.js";
import * as complete from "./views/complete.js";
import * as concordance from "./views/concordance.js";
import * as reading from "./views/document.js";
import * as documents from "./views/documents.js";
import * as explain from "./views/explain.js";
import * as neighbourhood from "./views/neighbourhood.js";
import * as parse from "./views/parse.js";
import * as recall from "./views/recall.js";
import * as related from "./views/related.js";
import * as score from "./views/score.js";
import * as sketch from "./views/sketch.js";

// A group opens with its first view. One that has no title is reached only by links.
const GROUPS = {
  Ask: { recall },
  Words: { explain, related, sketch, concordance, complete, score },
  Graph: { neighbourhood, parse },
  Documents: { documents, document: reading },
};
const VIEWS = Object.assign({}, ...Object.values(GROUPS));
const SLOW = 250; // milliseconds before a wait is worth showing

const [groups, tabs, controls, result, status] = ["header nav", "#scope nav", "#controls", "#result", "#status"].map(
  (selector) => document.querySelector(selector),
);
let shown;
let request;

async function show() {
  const query = current();
  const name = Object.hasOwn(VIEWS, viewOf(query)) ? viewOf(query) : "recall";
  const [view, scroll] = [VIEWS[name], history.state?.scroll];
  const hadFocus = result.contains(document.activeElement);
  showTabs(name);
  showScope();
  if (view !== shown) {
    shown = view;
    fill(controls, view.controls());
    fill(result);
  }
  for (const form of controls.querySelectorAll("form.query")) restore(form, query);
  const asked = query.source ?? query.word ?? query.node ?? query.question ?? query.query ?? query.frame ?? query.id;
  const subject = [asked, query.target].filter(Boolean).join(" → ");
  document.title = [subject, view.title, "distgraph"].filter(Boolean).join(" · ");

  request?.abort();
  const { signal } = (request = new AbortController());
  result.ariaBusy = "true";
  const timer = setTimeout(() => signal.aborted || fill(result, waiting("Asking the memory…")), SLOW);
  const answer = await view.answer(query, signal).catch(failure);
  clearTimeout(timer);
  if (signal.aborted) return;
  fill(result, answer);
  sweep();
  const cited = !scroll && result.querySelector(".cited");
  if (cited) cited.scrollIntoView({ block: "center" });
  else scrollTo(0, scroll ?? 0);
  controls.querySelector(".report.new")?.scrollIntoView({ block: "nearest" });
  controls.querySelector(".report.new")?.classList.remove("new");
  result.ariaBusy = "false";
  status.textContent = result.querySelector("h2")?.textContent ?? "";
  if (hadFocus) result.focus({ preventScroll: true });
}

function showTabs(name) {
  const tab = (view, text, isCurrent) => Object.assign(link({ view }, text), { ariaCurrent: isCurrent ? "page" : null });
  const entries = Object.entries(GROUPS);
  const own = Object.entries(entries.find(([, views]) => name in views)[1]).filter(([, view]) => view.title);
  const focused = document.activeElement.closest("nav") && document.activeElement.textContent;
  fill(groups, entries.map(([title, views]) => tab(Object.keys(views)[0], title, name in views)));
  fill(tabs, own.length > 1 && own.map(([each, view]) => tab(each, view.title, each === name)));
  [...document.querySelectorAll("nav a")].find((each) => each.textContent === focused)?.focus();
  document.querySelector(".brand").href = href({});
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
addEventListener("scrollend", () => result.ariaBusy === "false" && keepScroll());

history.scrollRestoration = "manual"; // the browser would do it before the answer is there
show();
if (!current().question && !current().target) controls.querySelector("form.query input")?.focus({ preventScroll: true });
