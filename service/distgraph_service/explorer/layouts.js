// Where the nodes of each kind of drawing go, in a given width. Every layout is the same each time.

import { edgeId, textWidth } from "./drawing.js";

const NARROW = 620;
const GAP = 56; // between two ranks, with the padding of their boxes

export const kindOf = (label) => (label.startsWith("(") ? "phrase" : "word");

const mean = (numbers) => numbers.reduce((sum, number) => sum + number) / numbers.length;

/** Chains run from left to right, a rank for each step. In a narrow window the three largest run downwards.
 * They all end in the last rank, unless a part has `kinds` for its nodes. */
export function chains(allParts, width) {
  const isNarrow = width < NARROW;
  const parts = allParts.slice(0, isNarrow ? 3 : allParts.some((part) => part.nodes.length > 3) ? 6 : 9);
  const last = Math.max(1, ...parts.map((part) => part.nodes.length - 1));
  const { nodes, edges } = merged(parts, last);
  const steps = edges.flatMap((edge) => bend(edge, nodes));
  const ranks = Array.from({ length: last + 1 }, (_, rank) =>
    [...nodes.values()].filter((node) => node.rank === rank),
  );
  untangle(ranks, steps, nodes);

  const widest = Math.max(...ranks.map((rank) => rank.length));
  const pitch = Math.min(Math.max((width - 90) / last, 130), 340);
  const room = Math.min(pitch - GAP, 190);
  const lines = room < 100 ? 3 : 2;
  const isWrapped = [...nodes.values()].some(({ label = "" }) => textWidth(label) > room);
  for (const node of nodes.values()) {
    const count = ranks[node.rank].length;
    const across = width / Math.max(count, 1.3);
    const row = (isWrapped ? 20 + 16 * lines : 37) * Math.min(widest / count, 1.8);
    if (isNarrow) Object.assign(node, { x: node.offset * across, y: node.rank * 72, room: across - 26 });
    else Object.assign(node, { x: node.rank * pitch, y: node.offset * row, room, lines });
  }
  return { nodes: [...nodes.values()].filter((node) => node.kind), edges, flow: isNarrow ? "down" : "right" };
}

/** Each node and edge once. An edge weighs the shares of all the parts that use it, against the heaviest. */
function merged(parts, last) {
  const nodes = new Map();
  const edges = new Map();
  const add = (id, rank, kind) =>
    nodes.has(id) || nodes.set(id, { id, label: id, rank, kind, lane: Infinity });
  for (const part of parts) add(part.nodes[0], 0, "source");
  for (const part of parts) {
    if (part.kinds) part.nodes.forEach((id, step) => add(id, step, part.kinds[step]));
    else add(part.nodes.at(-1), last, "target");
  }
  for (const part of parts.toSorted((a, b) => b.nodes.length - a.nodes.length)) {
    const lane = parts.indexOf(part);
    part.nodes.forEach((id, step) => {
      add(id, Math.round((step * last) / (part.nodes.length - 1)), kindOf(id));
      nodes.get(id).lane = Math.min(nodes.get(id).lane, lane);
      if (!step || part.nodes[step - 1] === id) return;
      const [source, target] = [part.nodes[step - 1], id].sort(
        (a, b) => nodes.get(a).rank - nodes.get(b).rank,
      );
      const edge = edges.get(edgeId(source, target)) ?? { source, target, lane, weight: 0 };
      edge.weight += part.share;
      edges.set(edgeId(source, target), edge);
    });
  }
  const heaviest = Math.max(...[...edges.values()].map((edge) => edge.weight));
  return { nodes, edges: [...edges.values()].map((edge) => ({ ...edge, weight: edge.weight / heaviest })) };
}

/** An edge that skips ranks takes a place in each, so that it passes between the nodes there. Gives its steps. */
function bend(edge, nodes) {
  const [from, to] = [nodes.get(edge.source).rank, nodes.get(edge.target).rank];
  edge.bends = [];
  for (let rank = from + 1; rank < to; rank++) edge.bends.push({ id: Symbol(), rank, lane: edge.lane });
  for (const place of edge.bends) nodes.set(place.id, place);
  const ids = [edge.source, ...edge.bends.map((place) => place.id), edge.target];
  return ids.slice(1).map((target, index) => ({ source: ids[index], target }));
}

/** Give each node an `offset` from the middle of its rank, near those of its neighbours, so few edges cross. */
function untangle(ranks, edges, nodes) {
  const settle = (rank, key) => {
    const keys = new Map(rank.map((node) => [node, key(node)]));
    rank.sort((a, b) => keys.get(a) - keys.get(b));
    rank.forEach((node, index) => (node.offset = index - (rank.length - 1) / 2));
  };
  const neighbours = ({ id }) =>
    edges.flatMap(({ source, target }) => (source === id ? [target] : target === id ? [source] : []));
  for (const rank of ranks) settle(rank, (node) => node.lane);
  for (const side of [1, -1, 1]) {
    for (const rank of side > 0 ? ranks : ranks.toReversed()) {
      settle(rank, (node) => {
        const before = neighbours(node)
          .map((id) => nodes.get(id))
          .filter((other) => side * (node.rank - other.rank) > 0);
        return before.length ? mean(before.map((other) => other.offset)) : node.offset;
      });
    }
  }
}

/** A node in the middle. A phrase has its children on the left; a word's neighbours take both sides. */
export function star({ node, kind, neighbours }, width) {
  const isNarrow = width < NARROW;
  const shown = neighbours.slice(0, isNarrow ? 10 : 20);
  const half =
    kind === "phrase"
      ? shown.filter((each) => each.relation === "child").length
      : Math.ceil(shown.length / 2);
  const sides = isNarrow ? [[], shown] : [shown.slice(0, half), shown.slice(half)];
  const reach = isNarrow ? 0.55 * width : Math.min(0.36 * width, 380);
  const room = isNarrow ? 0.5 * width : 0.24 * width;
  const around = sides.flatMap((side, right) =>
    side.map((each, index) => {
      const y = (index - (side.length - 1) / 2) * 38;
      return {
        id: each.node,
        label: each.node,
        kind: each.kind,
        x: right ? reach : -reach,
        y,
        room,
        lines: 1,
      };
    }),
  );
  const most = Math.max(...shown.map((each) => each.share));
  return {
    nodes: [{ id: node, label: node, kind: "source", x: 0, y: 0, room: 0.22 * width, lines: 4 }, ...around],
    edges: shown.map((each) => {
      const [source, target] = sides[0].includes(each) ? [each.node, node] : [node, each.node];
      return { source, target, weight: (0.6 * each.share) / most };
    }),
    flow: "right",
  };
}

/** Whether text is one binary tree in brackets, and no sentence in brackets, such as "(He left.)". */
export function isTree(text) {
  if (/^\s*\((\p{Lu}[^()]*|[^()]*[.!?,])\)\s*$/u.test(text)) return false;
  let shape = text.replace(/[^\s()]+/g, "w").replace(/\s/g, "");
  while (shape.includes("(ww)")) shape = shape.replaceAll("(ww)", "w");
  return shape === "w" && text.includes("(");
}

/** A bracketed tree, with its words in a row and each phrase above its children. A narrow one lies on its side. */
export function tree(text, width) {
  const nodes = [];
  const edges = [];
  const stack = [];
  let [along, leaves] = [0, 0];
  for (const [token] of text.matchAll(/[()]|[^\s()]+/g)) {
    const id = nodes.length;
    if (token === ")" && stack.length > 1) {
      const [left, right] = stack.splice(-2);
      const place = { x: (left.x + right.x) / 2, row: (left.row + right.row) / 2 };
      const height = 1 + Math.max(left.height, right.height);
      stack.push({ id, label: `(${left.label} ${right.label})`, kind: "join", height, ...place });
      edges.push({ source: id, target: left.id }, { source: id, target: right.id });
    } else if (token !== "(") {
      const size = Math.min(textWidth(token, true), 160) + 34;
      stack.push({ id, label: token, kind: "word", height: 0, x: along + size / 2, row: leaves++ });
      along += size;
    } else continue;
    nodes.push(stack.at(-1));
  }
  const step = Math.min(40, (width - 120) / (stack[0].height + 1));
  for (const node of nodes) {
    const lift = node.height && node.height + 0.4;
    if (along > 1.25 * width) Object.assign(node, { x: -lift * step - (lift && 40), y: node.row * 36 });
    else node.y = -lift * 32;
  }
  return { nodes, edges };
}
