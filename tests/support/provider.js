// A real OpenID Connect provider, which a test can make misbehave. Arguments: its port, and the site's address.

import { generateKeyPairSync, randomUUID, sign } from "node:crypto";
import { createServer } from "node:http";
import { json, text } from "node:stream/consumers";

import Provider from "oidc-provider";

const [port, site] = process.argv.slice(2);
const names = new Map();
const encoded = (value) => Buffer.from(JSON.stringify(value)).toString("base64url");
const decoded = (part) => JSON.parse(Buffer.from(part, "base64url"));
const newKey = () => generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey;
let fault = {};
let current = makeProvider();

function spoiled(token, key) {
  const [header, claims] = token.split(".");
  const payload = encoded({ ...decoded(claims), ...fault.claims });
  if (fault.unsigned) return `${encoded({ alg: "none" })}.${payload}.`;
  const signature = sign("sha256", Buffer.from(`${header}.${payload}`), fault.forged ? newKey() : key);
  return `${header}.${payload}.${signature.toString("base64url")}`;
}

function makeProvider() {
  const key = newKey();
  const provider = new Provider(`http://localhost:${port}`, {
    clients: [{ client_id: "games", client_secret: "secret", redirect_uris: [`${site}/oidc/callback`] }],
    jwks: { keys: [{ ...key.export({ format: "jwk" }), kid: randomUUID() }] },
    cookies: { keys: ["for tests"], long: { sameSite: "lax" } },
    claims: { openid: ["sub"], profile: ["name"] },
    features: { devInteractions: { enabled: false } },
    pkce: { required: () => true },
    findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, name: names.get(sub) }) }),
    async loadExistingGrant({ oidc }) {
      const known = oidc.session.grantIdFor("games");
      if (known) return provider.Grant.find(known);
      const grant = new provider.Grant({ clientId: "games", accountId: oidc.session.accountId });
      grant.addOIDCScope("openid profile");
      await grant.save();
      return grant;
    },
  });
  provider.use(async (context, next) => {
    await next();
    if (context.body?.id_token) context.body.id_token = spoiled(context.body.id_token, key);
    context.body?.id_token_signing_alg_values_supported?.push("none"); // as many providers do
  });
  return { provider, answer: provider.callback() };
}

createServer(async (request, response) => {
  if (request.url === "/fault") {
    fault = await json(request);
    if (fault.rotated) current = makeProvider();
    return response.end();
  }
  if (fault.down) return request.socket.destroy();
  if (!request.url.startsWith("/interaction/")) return current.answer(request, response);
  if (request.method === "GET") {
    response.setHeader("Content-Type", "text/html; charset=utf-8");
    return response.end('<form method="post"><input name="subject"><input name="name"><button>Gir</button></form>');
  }
  const form = new URLSearchParams(await text(request));
  names.set(form.get("subject"), form.get("name"));
  await current.provider.interactionFinished(request, response, { login: { accountId: form.get("subject") } });
}).listen(port, "127.0.0.1", () => console.error("listening"));
