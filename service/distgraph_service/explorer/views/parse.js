// The trees that a text would give.

import { atNode, go, link } from "../address.js";
import { get } from "../api.js";
import { empty, h, joined, shortened } from "../dom.js";
import { drawing } from "../drawing.js";
import { queryForm, textField } from "../forms.js";
import { isTree, tree } from "../layouts.js";

const EXAMPLES = [
  "The chef sliced the fresh bread with a knife.",
  "The old gardener waters the roses in the morning.",
];
const DRAWN = 12;

export const title = "Parse";

export const controls = () =>
  queryForm(
    "parse",
    "Parse",
    textField("text", "Text", "a sentence, a phrase or a bracketed tree", { complete: false }),
  );

export async function answer({ text, tree: given }, signal) {
  if (given) return drawn({ tree: given });
  if (!text) {
    const examples = EXAMPLES.map((text) => link({ view: "parse", text }, text, "button"));
    const about =
      "Each sentence becomes a tree of its content words, and the trees merge into one graph. Nothing typed here is stored.";
    return empty("How is text read?", h("p", about), h("p.examples", examples));
  }
  if (isTree(text)) return drawn({ tree: text });
  const sentences = await get("parse", { text }, signal);
  if (!sentences.length)
    return empty("No tree", h("p", "This text has no noun, verb, adjective, adverb or preposition to keep."));
  return sentences.map((sentence, index) =>
    index < DRAWN ? drawn(sentence) : h("section.card.padded", caption(sentence)),
  );
}

export const drawn = (sentence) =>
  !sentence.tree ? h("section.card.padded", caption(sentence)) : drawing(`The tree ${sentence.tree}`, (width) => tree(sentence.tree, width), {
    open: (node) => go(atNode(node)),
    caption: [caption(sentence), h("span.nodes", joined(nodesOf(sentence).map(nodeLink), " · "))],
  });

const nodesOf = (sentence) => [...new Set(tree(sentence.tree, Infinity).nodes.map(({ label }) => label))];

const nodeLink = (node) => link(atNode(node), shortened(node, 28));

const caption = ({ text, tree, links = [] }) => [
  h("span.sentence", text),
  h("code", tree),
  h("span.links", links.map((link) => `${link.relation} of ${link.head}: ${link.dependent}`).join(" · ")),
];
