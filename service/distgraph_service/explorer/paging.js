// Links to the pages before and after this one.

import { link } from "./address.js";
import { h } from "./dom.js";

export const offsetOf = (query) => Math.max(0, Math.floor(Number(query.offset)) || 0);

export const pages = (query, offset, size, total) =>
  h(
    "p.examples",
    offset > 0 && link({ ...query, offset: Math.max(0, offset - size) }, "Previous", "button"),
    offset + size < total && link({ ...query, offset: offset + size }, "Next", "button"),
  );
