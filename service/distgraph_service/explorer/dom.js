// Build elements. Strings only ever become text nodes, so nothing that a user wrote is read as markup.

/** `h("p.note", { title }, "text", child)`. Properties are optional, and absent children are skipped. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.classList.add(...classes);
  const properties = rest[0]?.constructor === Object ? rest.shift() : {};
  fill(element, rest);
  for (const [name, value] of Object.entries(properties)) {
    if (name.includes("-")) element.setAttribute(name, value);
    else if (value !== undefined) element[name] = value;
  }
  return element;
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
}

export const joined = (items, separator) => items.map((item, index) => [index > 0 && separator, item]);

export const whole = (number) => number.toLocaleString("en", { maximumFractionDigits: 2 });

export const counted = (number, noun) => `${whole(number)} ${noun}${number === 1 ? "" : "s"}`;

export function figure(number) {
  return number && Math.abs(number) < 1e-4 ? number.toExponential(2) : String(Number(number.toPrecision(3)));
}

export function percent(share) {
  if (share < 0.0005) return "<0.1%";
  return `${(100 * share).toFixed(share < 0.0995 ? 1 : 0)}%`;
}

export function shortened(text, length) {
  const characters = [...text];
  return characters.length > length ? `${characters.slice(0, length - 1).join("")}…` : text;
}

/** A document's id is often a long path, of which the end says most. */
export const documentName = (id) => (/^(\/|[A-Za-z]:\\)/.test(id) && id.split(/[\\/]/).pop()) || id;

export function bar(share) {
  const filled = h("span");
  filled.style.width = `${Math.min(100, Math.max(1, 100 * share))}%`;
  return h("span.bar", { "aria-hidden": "true" }, filled);
}

/** Marks the heading of a column that is set to the right. */
export const numeric = (text = "") => ({ numeric: text });

export function table(headings, rows) {
  const kind = (index) => (headings[index].numeric === undefined ? "" : ".number");
  const head = headings.map((heading, index) =>
    h(`th${kind(index)}`, { scope: "col" }, heading.numeric ?? heading),
  );
  const body = rows.map((row) =>
    h(
      "tr",
      row.map((cell, index) => h(`td${kind(index)}`, cell)),
    ),
  );
  return h("div.scroll", h("table", h("thead", h("tr", head)), h("tbody", body)));
}

/** A text with the stretch between two places marked. */
export const marked = (text, start, end) => [text.slice(0, start), h("mark", text.slice(start, end)), text.slice(end)];

export const empty = (title, ...text) => h("section.empty", h("h2", title), ...text);

export const waiting = (text) => h("p.waiting", text);

export const failed = (title, ...text) => h("section.failure", { role: "alert" }, h("h2", title), ...text);
