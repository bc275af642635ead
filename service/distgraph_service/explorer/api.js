// Call the HTTP API, and ask for its key when it wants one.

import { current } from "./address.js";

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

export async function send(path, parameters, { headers, ...request }) {
  const query = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value));
  if ("name" in current()) query.set("name", current().name);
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
