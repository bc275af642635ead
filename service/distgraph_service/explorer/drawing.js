// Draw nodes and edges with Cytoscape. `layouts.js` decides where they go.

import { h, shortened } from "./dom.js";
import cytoscape from "./vendor/cytoscape-3.35.1.min.js";

const PADDING = 18;
const LINE = 16;
const LEAST_ZOOM = 0.85; // a drawing that needs less is scrolled, so that its labels can be read
const ruler = document.createElement("canvas").getContext("2d");
const drawings = new Map();

matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
  for (const cy of drawings.values()) cy.style(style());
});

const setting = (name) => getComputedStyle(document.body).getPropertyValue(name).trim();

/**
 * A figure that draws `arrange(width)` once it is on the page, and again when its width changes.
 * That gives the `flow` of the edges, nodes ({ id, label, kind, x, y, room, lines }) and edges ({ source, target, weight, bends }).
 */
export function drawing(description, arrange, { open, caption } = {}) {
  const canvas = h("div.canvas", { role: "img", ariaLabel: description });
  const cy = () => drawings.get(canvas);
  const zoom = (factor) => () => resize(canvas, Math.min(2.5, Math.max(0.3, cy().zoom() * factor)));
  const button = (text, ariaLabel, onclick) =>
    h("button", { type: "button", ariaLabel, title: ariaLabel, onclick }, text);
  const tools = [
    button("−", "Zoom out", zoom(0.8)),
    button("+", "Zoom in", zoom(1.25)),
    button("Fit", "Fit", () => resize(canvas, fitting(canvas))),
  ];
  const frame = h("div.scroll", canvas);
  const element = h("figure.card", frame, h("figcaption", h("span", caption), h("span.tools", tools)));
  let width = 0;
  const redraw = () => {
    if (!frame.clientWidth || frame.clientWidth === width) return;
    width = frame.clientWidth;
    draw(canvas, arrange(width - 2 * PADDING), open);
  };
  new ResizeObserver(() => requestAnimationFrame(redraw)).observe(frame);
  canvas.redraw = redraw;

  /** Bring out one chain of node ids, or none. */
  element.highlight = (chain) => {
    const ids = new Set(chain?.flatMap((id, index) => [`n${id}`, edgeId(chain[index + 1], id)]));
    const isDrawn = chain?.every((id) => cy()?.hasElementWithId(`n${id}`));
    cy()
      ?.elements()
      .forEach((each) => {
        each.toggleClass("lit", Boolean(isDrawn) && ids.has(each.id()));
        each.toggleClass("faded", Boolean(isDrawn) && !ids.has(each.id()));
      });
  };
  return element;
}

/** Draw those that are new on the page, so that it has its height at once, and free those that have left it. */
export function sweep() {
  for (const canvas of document.querySelectorAll(".canvas")) canvas.redraw();
  for (const [canvas, cy] of drawings) {
    if (!canvas.isConnected) {
      cy.destroy();
      drawings.delete(canvas);
    }
  }
}

export const edgeId = (one, other) => `e${JSON.stringify([one, other].sort())}`;

export function textWidth(text, isBold) {
  ruler.font = `${isBold ? "bold" : "normal"} 13px ${setting("--font")}`;
  return ruler.measureText(text).width;
}

function draw(canvas, { nodes, edges, flow }, open) {
  drawings.get(canvas)?.destroy();
  const placed = new Map(nodes.map((node) => [node.id, node]));
  const elements = [
    ...nodes.map(({ id, x, y, ...node }) => ({
      data: { id: `n${id}`, full: node.label, ...boxed(node) },
      position: { x, y },
      classes: node.kind,
    })),
    ...edges.map(({ source, target, weight = 0, bends = [] }) => {
      const [from, to] = [placed.get(source), placed.get(target)];
      const isLevel = from.rank !== undefined && from.rank === to.rank;
      return {
        data: {
          id: edgeId(source, target),
          source: `n${source}`,
          target: `n${target}`,
          width: 1.2 + 5 * weight,
          ...through(from, bends, to),
        },
        classes: [!isLevel && flow, bends.length && "bent"].filter(Boolean),
      };
    }),
  ];
  const cy = cytoscape({
    container: canvas,
    elements,
    style: style(),
    layout: { name: "preset", fit: false },
    userZoomingEnabled: false, // the wheel scrolls the page
    userPanningEnabled: false, // and a finger scrolls the frame
    boxSelectionEnabled: false,
    autounselectify: true,
  });
  drawings.set(canvas, cy);
  resize(canvas, Math.max(fitting(canvas), LEAST_ZOOM));
  canvas.parentElement.onscroll = () => cy.resize(); // it remembers where on the screen it is
  cy.on("mouseover mouseout", "node", ({ type, target }) => {
    canvas.title = type === "mouseover" ? target.data("full") : "";
    canvas.classList.toggle("pointing", Boolean(open) && type === "mouseover");
  });
  if (open) cy.on("tap", "node", ({ target }) => open(target.data("full")));
}

/** Cytoscape places a bend by how far along the straight line it is, and how far aside. */
function through(from, bends, to) {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const length = Math.hypot(dx, dy);
  return {
    along: bends.map(({ x, y }) => ((x - from.x) * dx + (y - from.y) * dy) / length ** 2),
    aside: bends.map(({ x, y }) => ((y - from.y) * dx - (x - from.x) * dy) / length),
  };
}

/** The zoom at which a drawing fills its frame, or has its natural size. */
function fitting(canvas) {
  const { w } = drawings.get(canvas).elements().boundingBox();
  return Math.min(1, (canvas.parentElement.clientWidth - 2 * PADDING) / w);
}

function resize(canvas, zoom) {
  const cy = drawings.get(canvas);
  const { w, h: height } = cy.elements().boundingBox();
  canvas.style.minWidth = `${Math.floor(w * zoom) + 2 * PADDING}px`;
  canvas.style.height = `${Math.ceil(height * zoom) + 2 * PADDING}px`;
  cy.resize().zoom(zoom).center();
}

/** Wrap a label into `lines` of at most `room` pixels, and size its box. */
function boxed({ label, kind, room = 160, lines: most = 2 }) {
  if (kind === "join") return { label: "", width: 9, height: 9 };
  const width = (text) => textWidth(text, kind !== "phrase");
  const lines = [];
  for (const word of shortened(label, 200).split(" ")) {
    const isRoom = lines.length === most || (lines.length && width(`${lines.at(-1)} ${word}`) <= room);
    lines.push(isRoom ? `${lines.pop()} ${word}` : word);
  }
  const fitted = lines.map((line) => {
    while (line.length > 2 && width(line) > room) line = shortened(line, [...line].length - 1);
    return line;
  });
  return {
    label: fitted.join("\n"),
    width: Math.max(...fitted.map(width)) + 18,
    height: LINE * lines.length + 12,
  };
}

function style() {
  const solid = (colour) => ({
    "background-color": setting(colour),
    "border-width": 0,
    color: setting("--card"),
  });
  const rules = {
    node: {
      shape: "round-rectangle",
      label: "data(label)",
      width: "data(width)",
      height: "data(height)",
      "text-valign": "center",
      "text-wrap": "wrap",
      "font-family": setting("--font"),
      "font-size": 13,
      "font-weight": "bold",
      "line-height": LINE / 13,
      color: setting("--ink"),
      "background-color": setting("--card"),
      "border-width": 1.5,
      "border-color": setting("--muted"),
    },
    ".phrase": {
      "font-weight": "normal",
      "background-color": setting("--wash"),
      "border-width": 1,
      "border-color": setting("--edge"),
    },
    ".source": solid("--source"),
    ".target": solid("--target"),
    ".join": { shape: "ellipse", ...solid("--muted") },
    edge: { width: "data(width)", "line-color": setting("--edge"), "curve-style": "straight" },
    ".right": { "source-endpoint": "50% 0", "target-endpoint": "-50% 0" },
    ".down": { "source-endpoint": "0 50%", "target-endpoint": "0 -50%" },
    ".bent": {
      "curve-style": "round-segments",
      "edge-distances": "node-position",
      "segment-weights": "data(along)",
      "segment-distances": "data(aside)",
      "segment-radii": 80,
    },
    "edge.lit": { "line-color": setting("--source") },
    "node.lit": { "border-color": setting("--source") },
    ".faded": { opacity: 0.25 },
  };
  return Object.entries(rules).map(([selector, style]) => ({ selector, style }));
}
