// A node and its heaviest edges. Clicking a neighbour walks the graph.

import { atNode, go, link } from "../address.js";
import { filter, get } from "../api.js";
import { counted, h, numeric, percent, shortened, table, whole } from "../dom.js";
import { drawing } from "../drawing.js";
import { queryForm, textField } from "../forms.js";
import { star } from "../layouts.js";
import { welcome } from "../welcome.js";

export const title = "Neighbours";

export const controls = () =>
  queryForm("neighbourhood", "Open", textField("node", "Node", "a word, or a phrase that occurs"));

/** A word in brackets is never read as another. */
const exactly = (label) => (/^[^\s()"/]+$/.test(label) ? `(${label})` : label);

export async function answer({ node, literal, limit = 20 }, signal) {
  if (!node) {
    const text = "Open a word or a phrase to see what it is joined to, and go on from there.";
    return welcome("Walk the graph", text, (_, word) => [atNode(word), word], signal);
  }
  const found = await get("neighbourhood", { node: literal ? exactly(node) : node, limit, ...filter() }, signal);
  const heaviest =
    found.edges > found.neighbours.length
      ? `, of which these are the ${found.neighbours.length} heaviest`
      : "";
  const rows = found.neighbours.map((each) => [
    link(atNode(each.node), shortened(each.node, 120), `node ${each.kind}`),
    each.relation,
    whole(each.count),
    percent(each.share),
  ]);
  return [
    h("h2.subject", h("b.source", shortened(found.node, 200))),
    h(
      "p.note",
      `Seen ${counted(found.count, "time")}. It has ${counted(found.edges, "edge")}${heaviest}. `,
      "An edge’s share is how much activation it takes, which grows with the log of its count. ",
      link({ view: "related", source: exactly(found.node) }, "Related words"),
    ),
    drawing("The node and its neighbours. They are listed below.", (width) => star(found, width), {
      open: (label) => go(atNode(label)),
      caption: "Click a node to open it.",
    }),
    rows.length > 0 &&
      h("section.card", table(["Neighbour", "Relation", numeric("Count"), numeric("Share")], rows)),
  ];
}
