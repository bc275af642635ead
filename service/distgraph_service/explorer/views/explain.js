// A pair's score, its parts as a graph, and the sentences behind them.

import { atNode, atPassage, go, link } from "../address.js";
import { filter, get } from "../api.js";
import { bar, counted, documentName, empty, figure, h, percent, shortened, whole } from "../dom.js";
import { drawing } from "../drawing.js";
import { optionFields, options, queryForm, textField } from "../forms.js";
import { chains, kindOf } from "../layouts.js";
import { notes, scale, unknown } from "../notices.js";
import { welcome } from "../welcome.js";

const MAX_PARTS = 1000;
const WORD_PAIRS = 9;

export const title = "Explain a pair";

export const controls = () =>
  queryForm(
    "explain",
    "Explain",
    textField("source", "Source", "a word or a phrase"),
    textField("target", "Target", "another"),
    optionFields(),
  );

export async function answer(query, signal) {
  const { source, target, limit } = query;
  if (!source || !target) {
    const text =
      "Type two words or phrases to see how related they are, what joins them, and the sentences that say so.";
    const example = (source, target) => [{ source, target, ...options(query) }, `${source} → ${target}`];
    return welcome("Why are two words related?", text, example, signal);
  }
  const result = await get("explain", { source, target, limit, ...options(query), ...filter() }, signal);
  if (result.unknown.length) return unknown(result.suggestions);
  if (result.score === null) return empty("No score", result.cut_short && h("p", result.cut_short), notes(result.notes));
  if (result.score === 0) {
    return [
      summary(result),
      notes(result.notes),
      result.activation > 0
        ? empty("Out of reach", h("p", "A path joins these, but it is longer than this measure goes. Raise its steps or its order."))
        : empty("No path", h("p", "The memory knows these words, but nothing that it has read joins them.")),
    ];
  }
  const graph = drawing(
    "The parts of the score as a graph. They are listed below.",
    (width) => chains(result.parts, width),
    {
      open: (node) => go(atNode(node)),
      caption: "The largest parts of the score. Click a node to see its neighbourhood.",
    },
  );
  const rows = result.parts.map((part) => row(part, graph));
  const parts = h("ol.parts.card", rows, remainder(result, query));
  return [summary(result), scale(result.measure), notes(result.notes), rows.length > 0 && graph, parts];
}

function summary(result) {
  const fact = (name, ...value) => h("div", h("dt", name), h("dd", value));
  const side = (name) => {
    const [text, count] = [result[`${name}_reading`], result[`${name}_count`]];
    const closer = kindOf(text) === "phrase" ? { view: "parse", tree: text } : { view: "sketch", word: text };
    const seen = count ? `seen ${counted(count, "time")}` : "a new phrase";
    return fact(`${name}, ${seen}`, link(closer, h(`b.${name}`, shortened(text, 120)), "node"));
  };
  const heaviest = result.words.toSorted((a, b) => (a.score > 0) - (b.score > 0) || b.weight - a.weight);
  const byWord = heaviest
    .slice(0, WORD_PAIRS)
    .map(({ source, target, weight, score }) =>
      h("li", `${source} → ${target} `, h("small", `${percent(weight)}, scores ${figure(score)} alone`)),
    );
  if (heaviest.length > WORD_PAIRS)
    byWord.push(h("li", h("small", `and ${heaviest.length - WORD_PAIRS} more`)));
  return h(
    "section.summary",
    h(
      "h2",
      h("small", result.role ? `${result.measure} as ${result.role} ` : `${result.measure} `),
      h("output", figure(result.score)),
    ),
    h(
      "dl",
      side("source"),
      side("target"),
      result.distance !== null && fact("shortest path", counted(result.distance, "step")),
      result.measure !== "activation" && fact("activation that spreads between them", figure(result.activation)),
      byWord.length > 1 && fact("by word, with each pair’s share of the whole", h("ul.by-word", byWord)),
    ),
  );
}

function row(part, graph) {
  const nodes = part.nodes.map((node) =>
    link(atNode(node), shortened(node, 64), `node ${kindOf(node)}`),
  );
  const arrow = (passed) =>
    h("span.step", { title: "The share of activation that this step passes on" }, percent(passed));
  const steps = nodes.map((node, at) => [
    at > 0 && [" ", at <= part.edge_shares.length && arrow(part.edge_shares[at - 1]), "→ "],
    node,
  ]);
  const element = h(
    "li.part",
    share(part.share, part.contribution),
    h("div", h("p.chain", steps, part.reason && h("span.reason", ` ${part.reason}`)), quotes(part.sentences)),
  );
  for (const type of ["mouseenter", "focusin"])
    element.addEventListener(type, () => graph.highlight(part.nodes));
  for (const type of ["mouseleave", "focusout"]) element.addEventListener(type, () => graph.highlight());
  return element;
}

const share = (fraction, contribution) =>
  h("div.share", h("b", percent(fraction)), bar(fraction), h("small", figure(contribution)));

function remainder({ remainder, score, parts }, query) {
  const limit = Math.min(MAX_PARTS, 3 * parts.length);
  const hasMore = parts.length >= (query.limit || 10) && limit > parts.length;
  const text = h("p.chain", "Everything else. ", hasMore && link({ ...query, limit }, "Show more", "", { stays: true }));
  return remainder > 0 && h("li.rest", share(remainder / score, remainder), text);
}

/** One sentence for each thing that is to be shown, and the others on request. */
function quotes(sentences) {
  const place = (sentence) => `${sentence.position} ${sentence.document}`;
  const firsts = sentences.filter((sentence, index) => sentence.about !== sentences[index - 1]?.about);
  const seen = new Set();
  const quoted = (some) =>
    some
      .filter((sentence) => !seen.has(place(sentence)) && seen.add(place(sentence)))
      .map((sentence) =>
        quote(
          sentence,
          sentences.filter((other) => place(other) === place(sentence)),
        ),
      );
  const [shown, others] = [quoted(firsts), quoted(sentences)];
  return [shown, others.length > 0 && h("details", h("summary", `${others.length} more`), others)];
}

function quote({ text, document, position, line, passage }, showing) {
  const forms = new Set(showing.flatMap((sentence) => sentence.forms.map((form) => form.toLowerCase())));
  const isForm = (piece) => forms.has(piece.toLowerCase());
  const pieces = text
    .split(/([\p{L}\p{M}\p{N}]+(?:[-'’.][\p{L}\p{M}\p{N}]+)*)/u)
    .flatMap((piece) => (isForm(piece) ? piece : piece.split(/([-'’.])/)));
  const cite = h(
    "cite",
    { title: `${document}, line ${line}` },
    link(atPassage(document, passage, text), `${shortened(documentName(document), 40)}, sentence ${whole(position)}`),
  );
  return h(
    "blockquote",
    h(
      "span",
      pieces.map((piece) => (isForm(piece) ? h("mark", piece) : piece)),
    ),
    " ",
    cite,
  );
}
