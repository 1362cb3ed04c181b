// An OpenID provider, and at /api/ an API that takes only its live tokens. Anyone may sign in, with
// no password, and is in the group of that name. GET /stats counts the grants, POST /expire ends every access token,
// and POST /revoke every consent too.
import { createServer } from "node:http";
import Provider from "oidc-provider";

const [port, tokenSeconds] = process.argv.slice(2).map(Number);
const { CLIENT_ID: clientId, CLIENT_SECRET: secret, RELEVO_URL: relevo } = process.env;
const day = 24 * 60 * 60;

const provider = new Provider(`http://127.0.0.1:${port}`, {
  clients: [{
    client_id: clientId,
    client_secret: secret,
    grant_types: ["authorization_code", "refresh_token", "client_credentials"],
    redirect_uris: [`${relevo}/login/sso/callback`, `${relevo}/setup/consent/callback`],
  }],
  scopes: ["openid", "offline_access", "orders"],
  claims: { email: ["email", "email_verified"], groups: ["groups"] },
  features: { clientCredentials: { enabled: true }, devInteractions: { enabled: false } },
  rotateRefreshToken: true, // and one that is used twice ends its whole grant
  clockTolerance: 0,
  cookies: { keys: [crypto.randomUUID()] },
  ttl: { AccessToken: tokenSeconds, ClientCredentials: tokenSeconds, RefreshToken: day, Grant: day, IdToken: day, Interaction: day, Session: day },
  findAccount: (_, name) => ({
    accountId: name,
    claims: () => ({ sub: name, email: `${name}@example.com`, email_verified: true, groups: [name] }),
  }),
  renderError: (context, error) => { context.body = error; },
});

const stats = { client_credentials: 0, refresh_token: 0, authorization_code: 0, failed: 0, unauthorized: 0, writes: 0 };
const [issued, granted] = [[], []];
provider.on("grant.success", (context) => stats[context.oidc.params.grant_type]++);
provider.on("grant.error", () => stats.failed++);
provider.on("access_token.saved", (token) => issued.push(token));
provider.on("client_credentials.saved", (token) => issued.push(token));

async function grant(accountId, scope) {
  const made = new provider.Grant({ accountId, clientId });
  made.addOIDCScope(scope);
  granted.push(made);
  return made.save();
}

// What a user's consent would give.
async function firstRefreshToken() {
  const [accountId, scope] = ["finance", "offline_access orders"];
  const client = await provider.Client.find(clientId);
  return new provider.RefreshToken({ accountId, client, scope, grantId: await grant(accountId, scope), gty: "authorization_code" }).save();
}

async function signIn(request, response, name) {
  if (!name) {
    response.setHeader("Content-Type", "text/html");
    return response.end('<!doctype html><title>Sign in</title><form><label>Name <input name="name"></label><button>Continue</button></form>');
  }
  const { params } = await provider.interactionDetails(request, response);
  return provider.interactionFinished(request, response, { login: { accountId: name }, consent: { grantId: await grant(name, params.scope) } });
}

async function api(request, response) {
  const value = request.headers.authorization?.replace("Bearer ", "");
  const token = (await provider.ClientCredentials.find(value)) ?? (await provider.AccessToken.find(value));
  const allowed = token?.scopes.has("orders");
  stats[allowed ? "writes" : "unauthorized"]++;
  response.writeHead(allowed ? 204 : 401).end();
}

const standard = provider.callback();
createServer(async (request, response) => {
  const url = new URL(request.url, provider.issuer);
  switch (url.pathname.split("/")[1]) {
    case "api": return api(request, response);
    case "interaction": return signIn(request, response, url.searchParams.get("name"));
    case "consent": return response.end(await firstRefreshToken());
    case "stats": return response.end(JSON.stringify(stats));
    case "revoke":
      await Promise.all(granted.splice(0).map((made) => made.destroy()));
    // falls through
    case "expire":
      await Promise.all(issued.splice(0).map((token) => token.destroy()));
      return response.end();
    default: return standard(request, response);
  }
}).listen(port, "127.0.0.1");
