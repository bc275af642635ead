// Complete the last word of a field from the memory's vocabulary, as an ARIA combobox.

import { get } from "./api.js";
import { fill, h, whole } from "./dom.js";

const LAST_WORD = /[^\s()]*$/;

export function completing(input) {
  const list = h("ul.completions", { id: `${input.name}-words`, role: "listbox", ariaLabel: "Known words" });
  let words = [];
  let chosen = -1;
  let request;

  function show(shown, index = -1) {
    [words, chosen] = [shown, index];
    const options = words.map(({ word, count }, at) =>
      h(
        "li",
        {
          id: `${list.id}-${at}`,
          role: "option",
          ariaSelected: String(at === chosen),
          onclick: () => take(word),
        },
        h("span", word),
        h("small", whole(count)),
      ),
    );
    fill(list, options);
    list.hidden = !words.length;
    input.ariaExpanded = String(!list.hidden);
    input.setAttribute("aria-activedescendant", options[chosen]?.id ?? "");
  }

  function close() {
    request?.abort();
    show([]);
  }

  function take(word) {
    input.value = input.value.replace(LAST_WORD, () => word);
    close();
  }

  input.oninput = async () => {
    const [prefix] = input.value.match(LAST_WORD);
    if (!prefix) return close();
    request?.abort();
    request = new AbortController();
    show(words);
    try {
      const found = await get("words", { prefix, limit: 8 }, request.signal);
      show(found.length === 1 && found[0].word === prefix ? [] : found);
    } catch (error) {
      if (error.name !== "AbortError") show([]); // the query itself will say what is wrong
    }
  };
  input.onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && words.length) {
      event.preventDefault();
      show(words, chosen < 0 && step < 0 ? words.length - 1 : (chosen + step + words.length) % words.length);
    } else if (chosen >= 0 && (event.key === "Enter" || event.key === "Tab")) {
      if (event.key === "Enter") event.preventDefault();
      take(words[chosen].word);
    } else if (event.key === "Enter" || event.key === "Escape") {
      close();
    }
  };
  input.onblur = close;
  list.onmousedown = (event) => event.preventDefault(); // keeps the focus in the field
  Object.assign(input, { role: "combobox", ariaAutoComplete: "list" });
  input.setAttribute("aria-controls", list.id);
  close();
  return list;
}
