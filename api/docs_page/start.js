const here = new URL(".", location.href).href.slice(0, -1);
const spec = await (await fetch(`${here}/openapi.json`)).json();
const ui = SwaggerUIBundle({
  // Requests go to where this page came from, which need not be the server's public address.
  spec: { ...spec, servers: [{ url: here }] },
  dom_id: "#api",
  deepLinking: true,
  tryItOutEnabled: true,
  validatorUrl: null,
  defaultModelsExpandDepth: 0,
  // Creating a player signs the reader in as her, so that the next request just works.
  responseInterceptor(response) {
    if (response.status === 201 && response.url.endsWith("/v1/players")) {
      ui.preauthorizeApiKey("bearer", response.body.token);
    }
    return response;
  },
});
