// A word's typical partners in each grammatical slot, alone or beside another word's.

import { link } from "../address.js";
import { filter, get } from "../api.js";
import { bar, counted, figure, h, joined, numeric, table, whole } from "../dom.js";
import { queryForm, textField } from "../forms.js";
import { notes } from "../notices.js";
import { welcome } from "../welcome.js";

const STRONGEST = 14; // logDice

export const title = "Sketch";

export const controls = () =>
  queryForm(
    "sketch",
    "Sketch",
    textField("word", "Word", "a word, or a term"),
    textField("versus", "Compare with", "optional", { required: false }),
  );

export async function answer({ word, versus, limit }, signal) {
  if (!word) {
    const text = "See a word's typical subjects, objects and modifiers, or compare them with another word's.";
    return welcome("How is a word used?", text, (_, word) => [{ view: "sketch", word }, word], signal);
  }
  const sketch = await get("sketch", { word, versus, limit: limit ?? (versus ? 5 : 8), ...filter() }, signal);
  const tags = Object.keys(sketch.parts_of_speech).slice(0, 3).join(", ").toLowerCase();
  const other = sketch.versus && [" and ", h("b.target", sketch.versus)];
  const seen = sketch.versus
    ? `Seen ${whole(sketch.count)} and ${counted(sketch.versus_count, "time")}.`
    : `Seen ${counted(sketch.count, "time")}${tags && `, as ${tags}`}.`;
  const slots = sketch.slots.toSorted((a, b) => b.count + b.versus_count - a.count - a.versus_count);
  return [
    notes(sketch.notes),
    h("h2.subject", h("b.source", sketch.word), other),
    h(
      "p.note",
      seen,
      sketch.slots.length ? " Click a partner or a count to read those sentences. A bar shows how typical the partner is." : " It has no grammatical partners.",
    ),
    similar(sketch.word, sketch.similar),
    sketch.versus && similar(sketch.versus, sketch.versus_similar),
    h(
      sketch.versus ? "div.sketch.compared" : "div.sketch",
      slots.map((each) => slot(sketch, each)),
    ),
  ];
}

function similar(word, found) {
  const compare = (other) => link({ view: "sketch", word, versus: other.word }, other.word);
  return found.length > 0 && h("p.note", `Compare ${word} with `, joined(found.map(compare), ", "));
}

function slot({ word, versus }, { name, partners }) {
  const strength = (value, kind) =>
    h(`span.${kind}`, { title: value && `logDice ${figure(value)}` }, value && bar(value / STRONGEST));
  const rows = partners.map((partner) => {
    const lines = (query, text, kind) => link({ view: "concordance", query, partner: partner.word, slot: name }, text, kind);
    const count = (query, number) => (number ? lines(query, whole(number), "count") : "0");
    const isOthers = (partner.versus_strength ?? 0) > (partner.strength ?? 0);
    const own = [lines(isOthers ? versus : word, partner.word, "node"), strength(partner.strength, "own"), count(word, partner.count)];
    return versus ? [...own, strength(partner.versus_strength, "other"), count(versus, partner.versus_count)] : own;
  });
  const headings = versus ? ["", word, numeric(), versus, numeric()] : ["", "Strength", numeric("Count")];
  headings[0] = h(
    "b",
    name.replace("~", () => (versus ? "~" : word)),
  );
  return h("section.card", table(headings, rows));
}
