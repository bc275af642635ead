// What a view shows before anything is asked: what it is for, and some questions that this memory can answer.

import { current, link } from "./address.js";
import { filter, get } from "./api.js";
import { empty, h } from "./dom.js";

const PAIRS = [
  ["slice bread", "knife"],
  ["cut linen", "scissors"],
  ["tomato", "cucumber"],
  ["bread", "oven"],
];

export function nothingYet() {
  if (current().where) return empty("Nothing to ask", h("p", "No document meets the filter."));
  const start = link({ view: "documents" }, "Add some text", "button primary");
  return empty("This memory is empty", h("p", "Paste or drop some text. It is learned at once, with no training."), start);
}

/** `example(source, target)` gives a query and its text. */
export async function welcome(title, text, example, signal) {
  const commonest = await get("words", { limit: 60, ...filter() }, signal);
  if (!commonest.length) return nothingYet();
  const knows = async (prefix) =>
    (await get("words", { prefix, limit: 20, ...filter() }, signal)).some(({ word }) => word === prefix);
  const known = await Promise.all(PAIRS.map((pair) => Promise.all(pair.join(" ").split(" ").map(knows))));
  const pairs = PAIRS.filter((_, index) => known[index].every(Boolean));
  const own = commonest.toSorted((a, b) => (b.pos === "NOUN") - (a.pos === "NOUN")).map(({ word }) => word);
  while (pairs.length < 3 && own.length > 1) pairs.push(own.splice(0, 2));
  const links = pairs.map((pair) => link(...example(...pair), "button"));
  return empty(title, h("p", text), h("p.examples", links));
}
