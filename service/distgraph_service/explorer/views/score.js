// Upload a table of pairs, and download it with the scores.

import { filter, send } from "../api.js";
import { empty, figure, h, table } from "../dom.js";
import { contentOf } from "../learning.js";
import { optionFields, options, queryForm, shortField } from "../forms.js";

const PREVIEWED = 12; // rows
const EXAMPLE = "source,target\nslice bread,knife\nslice bread,spade";

let file;
let download;

export const title = "Score a file";

export function controls() {
  const picker = h("input", { type: "file", accept: ".csv,.tsv,.txt" });
  picker.onchange = () => picker.files.length && take([...picker.files]);
  picker.onclick = () => (picker.value = ""); // so that the same file, edited, can be chosen again
  file = undefined;
  return queryForm(
    "score",
    "Score",
    h("div.field.wide", h("label", "Pairs file", picker)),
    shortField("source_column", "Source column", "source"),
    shortField("target_column", "Target column", "target"),
    shortField("encoding", "Encoding", "utf-8"),
    optionFields(),
  );
}

export function take([first]) {
  file = first;
  document.querySelector("form.query").requestSubmit();
}

export async function answer(query, signal) {
  URL.revokeObjectURL(download);
  if (!file) {
    const about =
      "Choose or drop a CSV or TSV file with the columns source and target, and optionally role. It comes back with every row and column kept, and the scores appended.";
    return empty("Score many pairs at once", h("p", about), h("pre", EXAMPLE));
  }
  const request = { method: "POST", body: await contentOf(file), headers: { "Content-Type": "text/csv" }, signal };
  const { source_column, target_column, encoding } = query;
  const asked = { source_column, target_column, encoding, ...options(query), ...filter() };
  const scored = await (await send("relatedness", asked, request)).blob();
  const decoder = decoderFor(scored.type.split("charset=")[1]);
  const start = decoder.decode(await scored.slice(0, 1 << 18).arrayBuffer());
  const [headings, ...rows] = firstRows(start.replaceAll("\r\n", "\n"));
  download = URL.createObjectURL(scored);
  const name = file.name.replace(/(\.[^.]*)?$/, (extension) => `-scored${extension || ".csv"}`);
  return h(
    "section.card.preview",
    h(
      "h2.spread",
      `Scored ${file.name}`,
      h("a.button.primary", { href: download, download: name }, "Download the scores"),
    ),
    table(headings, rows.slice(0, PREVIEWED)),
    rows.length > PREVIEWED && h("p.note.padded", `These are the first ${PREVIEWED} rows.`),
  );
}

/** The preview of an encoding that the browser has no name for may show some letters wrongly. The download is right. */
function decoderFor(encoding) {
  try {
    return new TextDecoder(encoding);
  } catch {
    return new TextDecoder();
  }
}

/** The server writes plain CSV, with the delimiter of the upload. It stands before the appended `log_score`. */
function firstRows(text) {
  const [, delimiter] = text.match(/([,;|\t])(?:distgraph_)*log_score/) ?? [null, ","];
  const cells = new RegExp(`(?:"((?:[^"]|"")*)"|([^${delimiter}\\n]*))([${delimiter}\\n])`, "gy");
  const rows = [[]];
  for (const [, quoted, bare, end] of text.matchAll(cells)) {
    rows
      .at(-1)
      .push(
        quoted?.replaceAll('""', '"') ?? (/^-?\d+\.\d{7,}(e-\d+)?$/.test(bare) ? figure(Number(bare)) : bare),
      );
    if (end === "\n" && rows.push([]) > PREVIEWED + 2) break;
  }
  return rows.slice(0, -1);
}
