// Call the HTTP API, and ask for its key when it wants one.

import { current } from "./address.js";

const NAMELESS = ["about", "memories"];

const dialog = document.querySelector("dialog");
let asking = null;

export class ApiError extends Error {
  constructor(status, { detail, suggestions }) {
    super(detail);
    Object.assign(this, { status, suggestions });
  }
}

export async function get(path, parameters = {}, signal) {
  return (await send(path, parameters, { signal })).json();
}

/** The address's filter, as parameters. The page joins conditions with “and”. */
export const filter = () => ({ where: current().where?.split(/\s+and\s+(?=[\w.-]+\s*[=!<>])/i) });

/** A list, with what the server says of it in headers. */
export async function listed(path, parameters, signal) {
  const response = await send(path, parameters, { signal });
  const said = (name, otherwise) => JSON.parse(response.headers.get(name) ?? otherwise);
  const about = { notes: said("X-Notes", "[]"), reading: said("X-Reading", "null"), total: said("X-Total-Count", "0") };
  return { rows: await response.json(), ...about };
}

export async function send(path, parameters, { headers, ...request }) {
  const given = Object.entries(parameters).flatMap(([name, value]) => [value].flat().map((each) => [name, each]));
  const query = new URLSearchParams(given.filter(([, value]) => value));
  // A write names its own memory, since the address may have moved on before its turn comes.
  if (current().name && !NAMELESS.includes(path) && !("name" in parameters)) query.set("name", current().name);
  for (;;) {
    const key = sessionStorage.getItem("key");
    const bearer = key && { Authorization: `Bearer ${asBytes(key)}` };
    const response = await fetch(`${path}?${query}`, {
      ...request,
      headers: { ...headers, ...bearer },
    }).catch((error) => {
      if (error.name === "AbortError") throw error;
      throw new ApiError(0, { detail: "The server did not answer. Is “distgraph serve” still running?" });
    });
    if (response.ok) return response;
    if (response.status === 401 && (key !== sessionStorage.getItem("key") || (await askForKey(key))))
      continue;
    const fallback = { detail: `The server answered ${response.status} ${response.statusText}.` };
    throw new ApiError(response.status, await response.json().catch(() => fallback));
  }
}

/** A header holds bytes, and the server compares them with the key in UTF-8. */
const asBytes = (text) => String.fromCharCode(...new TextEncoder().encode(text));

/** Whether a key was given. Requests that are refused together share one dialog. */
function askForKey(refused) {
  asking ??= new Promise((resolve) => {
    const form = dialog.querySelector("form");
    form.reset();
    form.querySelector(".warning").hidden = !refused;
    form.onsubmit = (event) => {
      event.preventDefault();
      sessionStorage.setItem("key", form.elements.key.value.trim());
      dialog.close("given");
    };
    dialog.onclose = () => {
      asking = null;
      resolve(dialog.returnValue === "given");
    };
    dialog.returnValue = "";
    dialog.showModal();
  });
  return asking;
}
