// Send a text or a file to be learned, so that nothing is lost or doubled.
//
// Each has an id before it is sent, so sending it twice does no harm. A dry run comes first, which shows whether it
// would replace anything, and another after a lost answer, which shows whether it arrived.

import { ApiError, get, send } from "./api.js";
import { counted, h } from "./dom.js";
import { inOurWords } from "./notices.js";

const OUTCOMES = {
  added: (sentences) => `learned ${sentences}.`,
  replaced: (sentences) => `replaced the document of that name, and now has ${sentences}.`,
  unchanged: () => "the memory has this already, so nothing changed.",
  empty: () => "nothing was learned, since it has no text.",
};

/** Read a file now, since a browser reports a folder, or a file that has gone, as a fault of the network. */
export const contentOf = (file) =>
  file.arrayBuffer().catch(() => {
    throw new ApiError(422, { detail: `${file.name} is a folder, or cannot be read. Choose the files in it.` });
  });

/**
 * `isText` for pasted text, whose name says nothing of its format. Gives a line of the report, which is plain data:
 * its `name`, its `text`, and whether it `isLearned`, which is null if that is not known.
 */
export async function learn(name, file, options, isText = false) {
  const line = (isLearned, text) => ({ name, text, isLearned });
  try {
    const content = await contentOf(file);
    if (!content.byteLength) return line(false, "It is empty, so nothing was changed.");
    const post = async (more) => {
      const body = new FormData();
      body.append("file", new Blob([content]), isText ? "text" : name);
      return (await send("upload", { ...options, ...(isText && { id: name }), ...more }, { method: "POST", body })).json();
    };
    let plan = await post({ dry_run: true });
    const twins = isText || !plan.some(is("added")) ? [] : await twinsOf(name, plan, options.name);
    const decision = plan.some(is("replaced", "forgotten")) || twins.length ? await ask(name, plan, twins) : "replace";
    if (!decision) return line(false, "You chose to keep what the memory has.");
    for (let [copy, first] = [2, name]; decision === "both" && (copy === 2 || plan.some(is("replaced", "forgotten"))); copy++) {
      name = isText ? `${first} (${copy})` : first.replace(/(\.[^./]*)?$/, ` (${copy})$1`);
      plan = await post({ dry_run: true });
    }
    const outcomes = await post().catch((error) => (error instanceof ApiError && error.status ? Promise.reject(error) : null));
    if (!outcomes) return line(...(await afterLoss(post)));
    for (const { id } of decision === "replace" ? twins : []) await forget(id, options.name);
    return line(!outcomes.every(is("empty")), summary(name, outcomes));
  } catch (error) {
    return line(false, inOurWords(error.message));
  }
}

export const forget = async (id, name) => (await send(`documents/${encodeURIComponent(id)}`, { name }, { method: "DELETE" })).json();

export const RETURNS = "It came from a file on the server. Delete that too, or the next start that serves it learns it again.";

const is =
  (...statuses) =>
  ({ status }) =>
    statuses.includes(status);

/** Other documents of this file: one that the server read itself, or the same upload read as a table, or as none. */
async function twinsOf(file, plan, name) {
  const planned = new Set(plan.map(({ id }) => id));
  const found = await get("documents", { where: `filename="${file.split("/").pop()}"`, name }).catch(() => []);
  return found.filter(({ id, path }) => !planned.has(id) && (path || id === file || id.startsWith(`${file}#`)));
}

async function afterLoss(post) {
  const plan = await post({ dry_run: true }).catch(() => null);
  if (plan?.every(is("unchanged", "empty"))) return [true, "the answer was lost on the way, but it was learned."];
  return [null, "The answer was lost, and the server may still be learning it. Sending it again is safe: it counts once."];
}

function summary(name, outcomes) {
  if (outcomes.length === 1 && outcomes[0].id === name) {
    return OUTCOMES[outcomes[0].status](counted(outcomes[0].sentences, "sentence"));
  }
  const statuses = [...new Set(outcomes.map(({ status }) => status))];
  const counts = statuses.map((status) => `${counted(outcomes.filter(is(status)).length, "row")} ${status}`);
  return `${counts.join(", ") || "it has no rows"}.`;
}

/** Gives "replace", "both", or nothing. */
function ask(name, plan, twins) {
  const lost = twins.length || plan.filter(is("replaced", "forgotten")).length;
  const dialog = h("dialog", { ariaLabel: `Replace ${name}?` });
  const button = (kind, text, value) => h(`button${kind}`, { type: "button", onclick: () => dialog.close(value) }, text);
  dialog.append(
    h("h2", `Replace ${name}?`),
    h("p", `The memory already has ${counted(lost, "document")} of this name. Replacing forgets the old text for good.`),
    twins[0]?.path ? h("p", `${twins[0].path}: ${RETURNS}`) : "",
    h("p.actions", button("", "Cancel", ""), button("", "Keep both", "both"), button(".danger", "Replace", "replace")),
  );
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue);
    };
  });
}
