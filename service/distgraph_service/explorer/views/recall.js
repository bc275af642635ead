// The passages that answer a question, each with its best sentence, and the chains that led to them.

import { atPassage, go, link } from "../address.js";
import { filter, get, listed } from "../api.js";
import { documentName, empty, figure, h, joined, shortened } from "../dom.js";
import { drawing } from "../drawing.js";
import { queryForm, textField } from "../forms.js";
import { chains } from "../layouts.js";
import { nothingYet } from "../welcome.js";

const QUESTION = "the question";
const EXAMPLE = "Where does the owner of the mill live?";
const DRAWN = 4; // passages

export const title = "Ask";

export const controls = () =>
  queryForm("recall", "Ask", textField("question", "Question", "anything that the text may answer", { complete: false }));

export async function answer({ question, limit }, signal) {
  if (!question) return start(signal);
  const found = await get("recall", { question, limit, ...filter() }, signal);
  if (!found.length) {
    if (!(await listed("documents", { limit: 1, ...filter() }, signal)).total) return nothingYet();
    const advice = "No passage in the memory bears on this. It matches words, not meanings, so try other words.";
    return empty("Nothing recalled", h("p", advice));
  }
  const scale = h("p.note", "A passage that has each word of the question scores about 1.");
  return [hops(found), found.map((each, index) => card(each, index, found)), scale];
}

async function start(signal) {
  if (!(await listed("documents", { limit: 1, ...filter() }, signal)).total) return nothingYet();
  const hasExample = (await get("documents", { where: "title=The mill", limit: 1 }, signal)).length > 0;
  return empty(
    "What did it read?",
    h("p", "Ask a question to find the passages that answer it, even where that takes two of them."),
    hasExample && h("p.examples", link({ view: "recall", question: EXAMPLE }, EXAMPLE, "button")),
  );
}

const rankOf = (step, all) =>
  1 + all.findIndex((each) => each.document === step.document && each.position === step.position);

/** The question, the passages that it reached, and the names that led from one to another. */
function hops(found) {
  const places = new Map();
  const labelled = (step) => {
    const passage = found[rankOf(step, found) - 1];
    const name = shortened(passage?.title ?? documentName(step.document), 40);
    const label = passage ? `${rankOf(step, found)}. ${name}` : `${name}, passage ${step.position}`;
    places.set(label, atPassage(step.document, step.position, passage?.sentence));
    return label;
  };
  const parts = found.slice(0, DRAWN).map((passage) => {
    const named = passage.via.filter((step) => step.kind === "names");
    const nodes = [QUESTION, ...named.flatMap((step) => [labelled(step), step.words.join(", ")]), labelled(passage)];
    return { nodes, kinds: nodes.map((_, at) => (at % 2 ? "word" : "phrase")), share: passage.score };
  });
  const open = (label) => places.has(label) && go(places.get(label));
  const caption = "How the best passages were reached: by the question's words in them or beside them, or through a name. Click one to read it.";
  return drawing("The chains to the best passages. They are listed below.", (width) => chains(parts, width), { open, caption });
}

function card(passage, index, all) {
  const characters = [...passage.text]; // the server counts code points
  const part = (start, end) => characters.slice(start, end).join("");
  const { document, title, heading, line, position, metadata } = passage;
  const place = link(atPassage(document, position, passage.sentence), `${documentName(document)}, ${line > 1 ? `line ${line}` : `passage ${position}`}`);
  const about = [heading !== title && heading, metadata.speaker, metadata.time].filter(Boolean).map(String);
  return h(
    "section.card.recalled",
    h("h2", `${index + 1}. `, title ?? documentName(document)),
    h(
      "div.padded",
      h("p.passage", part(0, passage.start), h("mark", passage.sentence), part(passage.end)),
      h("p.place", { title: document }, joined([`score ${figure(passage.score)}`, place, ...about], " · ")),
      h("ol.via", passage.via.map((step) => h("li", subject(step, index + 1, all), " ", reason(step)))),
    ),
  );
}

const reason = ({ kind, reason }) =>
  kind === "words" && reason.startsWith("has ") ? ["has the words ", h("i", reason.slice(4))] : reason;

function subject(step, own, all) {
  const rank = rankOf(step, all);
  if (rank === own) return h("b", "This");
  return link(atPassage(step.document, step.position), h("b", rank ? `No. ${rank}` : documentName(step.document)), "node");
}
