// The form that learns, and its report. Both outlast a change of view and a reload, in this tab's storage.

import { current, go, link, viewOf } from "./address.js";
import { get } from "./api.js";
import { failed, fill, h, shortened, waiting } from "./dom.js";
import { choice, restore, shortField, values } from "./forms.js";
import { learn } from "./learning.js";
import { showScope } from "./scope.js";
import { drawn } from "./views/parse.js";

const PREVIEWED = 1000; // characters
const FORMATS = ["automatic", "prose", "markdown", "html", "lines", "csv", "trees", "tokens", "penn", "conllu"];

const desks = new Map();

/** One for each memory. */
export function desk() {
  const name = current().name ?? "";
  if (!desks.has(name)) desks.set(name, newDesk(name));
  return desks.get(name);
}

function newDesk(memory) {
  const key = `desk ${memory}`;
  // `sent` is a text that has no name of the user's, and the one that we gave it.
  const state = { fields: {}, lines: [], sent: null, ...JSON.parse(sessionStorage.getItem(key)) };
  const report = h("div.report", { ariaLive: "polite" });
  const form = newForm(learnText, take);
  let queue = Promise.resolve();
  let waitingFor = 0;

  function save() {
    state.fields = values(form);
    try {
      sessionStorage.setItem(key, JSON.stringify(state));
    } catch {
      sessionStorage.removeItem(key); // it is too large, so the browser asks before it is lost
    }
  }

  function tell(lines, ...more) {
    state.lines = lines;
    save();
    fill(report, lines.map(shown), more);
    report.classList.add("new");
    report.scrollIntoView({ block: "nearest" });
  }

  /** One job at a time. What is reported meanwhile is added to. */
  function inTurn(job) {
    if (!waitingFor++) state.lines = [];
    queue = queue.then(job).finally(() => {
      waitingFor--;
      showScope(true);
      if (viewOf(current()) === "documents") go(current());
    });
  }

  function options() {
    const { text, title, ...chosen } = values(form);
    return { ...chosen, name: memory };
  }

  /** They were chosen for one text, and would misread the next. */
  function clearOptions() {
    const { text, title } = values(form);
    restore(form, { text, title });
    save();
  }

  function take(files) {
    const chosen = options();
    inTurn(async () => {
      for (const file of files) {
        const name = file.webkitRelativePath || file.name;
        tell(state.lines, waiting(`Learning ${name}…`));
        tell([...state.lines, await learn(name, file, chosen)]);
      }
      if (state.lines.some(({ isLearned }) => isLearned)) clearOptions();
      if (state.lines.some(({ text }) => /“(Encoding|\w+ columns?)”/.test(text))) form.querySelector("details").open = true;
    });
  }

  function learnText(event) {
    event.preventDefault();
    if (form.ariaBusy === "true") return;
    const { text, title } = form.elements;
    const [body, named, { format }] = [text.value, title.value, options()];
    if (state.sent?.body !== body) state.sent = { body, name: nameFor(body) };
    const name = named.trim() || state.sent.name;
    form.ariaBusy = "true";
    inTurn(async () => {
      tell(state.lines, waiting("Learning…"));
      const line = await learn(name, new Blob([body]), { format: format || "prose", name: memory }, true);
      if (line.isLearned) {
        if (text.value.startsWith(body)) text.value = text.value.slice(body.length).trimStart(); // keep what came since
        if (title.value === named) title.value = "";
        state.sent = null;
        clearOptions();
      }
      form.ariaBusy = "false";
      tell([...state.lines, line]);
      if (line.isLearned && !format) tell(state.lines, await preview(body));
    });
  }

  restore(form, state.fields);
  fill(report, state.lines.map(shown));
  form.oninput = save;
  addEventListener("beforeunload", (event) => {
    if (waitingFor || (form.elements.text.value && !sessionStorage.getItem(key))) event.preventDefault();
  });
  return { form, report, take, tell };
}

function newForm(onsubmit, take) {
  const picker = (webkitdirectory, label) => {
    const input = h("input", { type: "file", multiple: true, hidden: true, webkitdirectory });
    input.onchange = () => {
      take([...input.files].filter((file) => !/(^|\/)\./.test(file.webkitRelativePath)));
      input.value = "";
    };
    return [input, h("button", { type: "button", onclick: () => input.click() }, label)];
  };
  const placeholder = "Paste some text, or drop files anywhere on this page.";
  const text = h("textarea", { name: "text", rows: 4, required: true, placeholder });
  text.onkeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) text.form.requestSubmit();
  };
  const fileOptions = [
    shortField("encoding", "Encoding", "utf-8"),
    shortField("text_column", "Text column", "text"),
    shortField("id_column", "Id column", "id"),
    shortField("metadata_columns", "Metadata columns", "none"),
  ];
  return h(
    "form.learn",
    { onsubmit },
    h("label.whole", "Text to learn", text),
    h("div.field.wide", h("label", "Name", h("input", { name: "title", placeholder: "optional", autocomplete: "off" }))),
    choice("format", "Format", FORMATS),
    picker(false, "Choose files"),
    picker(true, "Choose a folder"),
    h("button.primary", "Learn"),
    h("details", h("summary", "Options for files"), h("div.fields", fileOptions)),
  );
}

function shown({ name, text, isLearned, isForgotten }) {
  if (isLearned) return h("p.done", h("b", name), `: ${text} `, link({}, "Ask about it"));
  if (isForgotten) return h("p.done", h("b", name), `: ${text}`);
  const verdict = isLearned === undefined ? "was not forgotten" : isLearned === null ? "may not have been learned" : "was not learned";
  return failed(`${name} ${verdict}`, h("p", text));
}

async function preview(body) {
  const trees = await get("parse", { text: body.slice(0, PREVIEWED) }).catch(() => []);
  if (body.length > PREVIEWED) trees.pop();
  return trees.slice(0, 2).map(drawn);
}

/** Its first words and the time, so that it can be recognised in the list, and replaces no other. */
function nameFor(text) {
  const opening = text.slice(0, PREVIEWED).match(/[\p{L}\p{M}\p{N}]+/gu)?.slice(0, 4) ?? ["Text"];
  return `${shortened(opening.join(" "), 40)} (${new Date().toLocaleString("sv")})`;
}
