// The API reference. Every address is relative, so that it works under any prefix.

const spec = await (await fetch("openapi.json")).json();
spec.servers = [{ url: new URL(".", location.href).href.slice(0, -1) }];
SwaggerUIBundle({ spec, domNode: document.querySelector("main"), validatorUrl: null });
