// What every view is about: which memory, under which filter, how large that is, and what the server allows.

import { current, go } from "./address.js";
import { filter, get } from "./api.js";
import { counted, fill, h } from "./dom.js";

const names = h("select", { onchange: () => go({ view: current().view, name: names.value, where: "" }) });
const where = h("input", { type: "search", placeholder: "such as year>=1990", autocomplete: "off" });
const chooser = h("label", { hidden: true }, "Memory", names);
const apply = (event) => {
  event.preventDefault();
  go({ ...current(), offset: "", where: where.value.trim() });
};
where.oninput = (event) => !where.value && current().where && apply(event);
document.querySelector("#scope").append(h("form", { onsubmit: apply }, chooser, h("label", "Only where", where)));

let known; // the scope that is shown, once the server has answered for it
let allowed;

/** Whether the server is `read_only`, or in `pull` mode. */
export const about = () =>
  (allowed ??= get("about").catch(() => {
    allowed = null; // the view says what is wrong
    return {};
  }));

/** `hasChanged` if the memory has just been written to. */
export async function showScope(hasChanged = false) {
  const { name = "", where: condition = "" } = current();
  const scope = JSON.stringify([name, condition]);
  if (scope === known && !hasChanged) return;
  where.value = condition;
  const [limits, stats, all] = await Promise.all([
    about(),
    get("stats", filter()).catch(() => null),
    get("memories").catch(() => null),
  ]);
  if (scope !== JSON.stringify([current().name ?? "", current().where ?? ""])) return;
  known = all && scope;
  showLimits(limits, condition && stats?.documents === 0);
  showStats(stats, name);
  const choices = [...new Set([...(all ?? []), name || all?.[0]])].filter(Boolean);
  fill(names, choices.map((each) => h("option", { value: each, selected: each === (name || "default") }, each)));
  chooser.hidden = choices.length < 2;
}

function showLimits({ read_only, pull }, isEmpty) {
  const said = [
    read_only && "This memory is read-only: it can be asked, but it cannot learn or forget.",
    pull && "This server is in pull mode, so only Documents, Parse and Score a file can answer.",
    isEmpty && "No document meets the filter.",
  ].filter(Boolean);
  Object.assign(document.querySelector("#limits"), { textContent: said.join(" "), hidden: !said.length });
}

function showStats(stats, name) {
  const sizes = stats ? [counted(stats.sentences, "sentence"), counted(stats.words, "word")] : [];
  if (stats) sizes.push(stats.phrases ? counted(stats.phrases, "phrase") : counted(stats.edges, "edge"));
  const parts = sizes.map((size) => size.replace(" ", "\u00a0"));
  document.querySelector("#stats").textContent = [name && `memory “${name}”`, ...parts].filter(Boolean).join(" · ");
}
