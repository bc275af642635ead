// The fields of a query. Each is named as the API names it, and as it appears in the address.

import { current, go } from "./address.js";
import { completing } from "./completion.js";
import { h } from "./dom.js";

const MEASURES = ["association", "activation", "similarity", "walk"];
const ROLES = ["agent", "patient", "instrument", "location", "recipient", "time", "modifier"];
const OPTIONS_OF = {
  association: ["role"],
  activation: ["weights", "extra_steps"],
  similarity: ["weights", "order"],
  walk: ["weights", "decay", "steps"],
};
const OPTIONS = [...new Set(Object.values(OPTIONS_OF).flat())];

/** The measure and the options that it takes, out of a query. */
export function options(query) {
  const measure = query.measure || MEASURES[0];
  const names = Object.hasOwn(OPTIONS_OF, measure) ? OPTIONS_OF[measure] : [];
  return Object.fromEntries([["measure", query.measure], ...names.map((name) => [name, query[name]])]);
}

export function textField(name, label, placeholder, { required = true, complete = true } = {}) {
  const input = h("input", {
    name,
    placeholder,
    required,
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: false,
  });
  return h(`div.field.wide.${name}`, h("label", label, input), complete && completing(input));
}

/** The first choice is the default, and stays out of the address. */
export function choice(name, label, choices) {
  const items = choices.map((text, index) => h("option", { value: index ? text : "" }, text));
  return h("div.field", h("label", label, h("select", { name }, items)));
}

export const shortField = (name, label, placeholder) =>
  h("div.field.short", h("label", label, h("input", { name, placeholder, autocomplete: "off" })));

export const optionFields = () => [
  choice("measure", "Measure", MEASURES),
  choice("role", "Role", ["none", ...ROLES]),
  choice("weights", "Weights", ["log", "raw", "ppmi"]),
  choice("extra_steps", "Extra steps", ["1", "0", "2"]),
  shortField("order", "Order", "auto"),
  shortField("decay", "Decay", "0.75"),
  shortField("steps", "Steps", "all"),
];

export const values = (form) => Object.fromEntries(new FormData(form));

/** A form that puts its fields in the address. Once it is filled in, changing a choice asks again. */
export function queryForm(view, action, ...fields) {
  const form = h("form.query", fields, action && h("button.primary", action));
  form.onsubmit = (event) => {
    event.preventDefault();
    go({ view, limit: current().limit, ...values(form) });
  };
  form.onchange = ({ target }) => {
    showOptions(form);
    if (target.tagName === "SELECT" && form.checkValidity()) form.requestSubmit();
  };
  return form;
}

export function restore(form, query) {
  for (const field of form.querySelectorAll("[name]")) {
    const value = query[field.name] ?? "";
    if (field.tagName === "SELECT") choose(field, value);
    else if (field.value !== value) field.value = value; // which would move the caret
  }
  showOptions(form);
}

/** A value that the menu lacks is added to it, so that the form always shows what was asked. */
function choose(menu, value) {
  const known = [...menu.options].find((option) => [option.value, option.text].includes(value.toLowerCase()));
  (known ?? menu.appendChild(h("option", { value }, value))).selected = true;
}

function showOptions(form) {
  if (!form.elements.measure) return;
  const wanted = options({ measure: form.elements.measure.value });
  for (const field of OPTIONS.map((name) => form.elements[name])) {
    field.disabled = field.closest(".field").hidden = !(field.name in wanted);
  }
}
