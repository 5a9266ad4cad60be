// The portal's sign-in, as an OpenID Connect provider. A real portal may have Keycloak or the like.

import { generateKeyPairSync, randomUUID } from "node:crypto";

import Provider from "oidc-provider";

import { memberWith } from "./members.js";

const { ORIGIN, CLIENT_SECRET } = process.env;
const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });

export const provider = new Provider(`${ORIGIN}/kimlik`, {
  clients: [
    { client_id: "oyunlar", client_secret: CLIENT_SECRET, redirect_uris: [`${ORIGIN}/oyunlar/oidc/callback`] },
    // The portal's own "Giriş yap" only opens a session.
    {
      client_id: "portal",
      redirect_uris: [`${ORIGIN}/`],
      response_types: ["none"],
      grant_types: [],
      token_endpoint_auth_method: "none",
    },
  ],
  jwks: { keys: [{ ...privateKey.export({ format: "jwk" }), kid: randomUUID() }] },
  cookies: { keys: [randomUUID()], long: { sameSite: "lax" } },
  claims: { openid: ["sub"], profile: ["name"] },
  features: { devInteractions: { enabled: false } },
  interactions: { url: (_, interaction) => `/giris/${interaction.uid}` },
  findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, name: memberWith(sub).name }) }),

  // The games are the portal's own, so nobody is asked to consent. That lets a link sign a member in with no form.
  async loadExistingGrant({ oidc: { session, client } }) {
    const known = session.grantIdFor(client.clientId);
    if (known) return provider.Grant.find(known);
    const grant = new provider.Grant({ clientId: client.clientId, accountId: session.accountId });
    grant.addOIDCScope("openid profile");
    await grant.save();
    return grant;
  },
});

export const sessionOf = (request, response) => provider.Session.get(provider.app.createContext(request, response));

const ownSignIn = { client_id: "portal", response_type: "none", scope: "openid", redirect_uri: `${ORIGIN}/` };
export const SIGN_IN_ADDRESS = `/kimlik/auth?${new URLSearchParams(ownSignIn)}`;
