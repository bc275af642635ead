// The memory's name and size, in the page's header.

import { current } from "./address.js";
import { get } from "./api.js";
import { counted } from "./dom.js";

export async function showStats() {
  const stats = await get("stats").catch(() => null); // the view says what is wrong
  const sizes = stats ? [counted(stats.sentences, "sentence"), counted(stats.words, "word")] : [];
  if (stats) sizes.push(stats.phrases ? counted(stats.phrases, "phrase") : counted(stats.edges, "edge"));
  const { name } = current();
  const parts = sizes.map((size) => size.replace(" ", "\u00a0"));
  document.querySelector("#stats").textContent = [name && `memory “${name}”`, ...parts].filter(Boolean).join(" · ");
}
