// The passages that answer a question, each with its best sentence and the chain that led to it.

import { get } from "../api.js";
import { documentName, empty, figure, h, joined } from "../dom.js";
import { queryForm, textField } from "../forms.js";

export const title = "Recall";

export const controls = () =>
  queryForm(
    "recall",
    "Recall",
    textField("question", "Question", "anything that the text may answer", { complete: false }),
    textField("where", "Only where", "optional, such as year>=1990", { required: false, complete: false }),
  );

export async function answer({ question, where }, signal) {
  if (!question)
    return empty(
      "What did it read?",
      h("p", "Ask a question to find the passages that answer it, even where that takes two of them."),
    );
  const found = await get("recall", { question, where }, signal);
  if (!found.length) return empty("Nothing recalled", h("p", "No passage in the memory bears on this."));
  return found.map((each, index) => card(each, index, found));
}

function card(passage, index, all) {
  const characters = [...passage.text]; // the server counts code points
  const part = (start, end) => characters.slice(start, end).join("");
  const { document, title, heading, line, metadata } = passage;
  const about = [heading !== title && heading, metadata.speaker, metadata.time, `line ${line}`];
  return h(
    "section.card.recalled",
    h("h2", `${index + 1}. `, title ?? documentName(document)),
    h(
      "div.padded",
      h("p.passage", part(0, passage.start), h("mark", passage.sentence), part(passage.end)),
      h("p.place", { title: document }, joined([figure(passage.score), documentName(document), ...about.filter(Boolean)].map(String), " · ")),
      h("ol.via", passage.via.map((step) => h("li", subject(step, passage, all), " ", step.reason))),
    ),
  );
}

function subject(step, passage, all) {
  const index = all.findIndex((each) => each.document === step.document && each.position === step.position);
  return h("b", all[index] === passage ? "This" : index < 0 ? documentName(step.document) : `No. ${index + 1}`);
}
