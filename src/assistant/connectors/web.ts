import {
  auth,
  type FetchLike,
  type OAuthClientProvider,
  StreamableHTTPClientTransport,
} from "@modelcontextprotocol/client";
import { noop } from "es-toolkit";
import { raceSignal } from "race-signal";
import { newId } from "../../agent/transcript.ts";
import { causesOf, LinkError, NeedsSignIn, Unreachable } from "./failures.ts";
import { directFetch, guardedFetch, requireReachable } from "./guarded-fetch.ts";
import { type Link, openLink } from "./link.ts";
import type { Account, Reach, SignInWindow } from "./reach.ts";
import type { WebServer } from "./server.ts";

const FAREWELL_MS = 1_000;

export interface AccountStore {
  get(): Account | undefined;
  set(account: Account): Promise<void>;
}

/** Only keeps what the SDK asks it to. Tokens are read at each use, since another pane may have renewed them. */
function providerOf(store: AccountStore, redirectUrl: string): OAuthClientProvider {
  const keep = (change: Partial<Account>) => store.set({ redirectUrl, ...store.get(), ...change });
  let verifier = "";
  return {
    redirectUrl,
    sdkLogger: {},
    clientMetadata: {
      client_name: "Crossfoot",
      redirect_uris: [redirectUrl],
      grant_types: ["authorization_code", "refresh_token"],
      response_types: ["code"],
      token_endpoint_auth_method: "none",
    },
    clientInformation: () => store.get()?.client,
    saveClientInformation: (client) => keep({ client }),
    tokens: () => store.get()?.tokens,
    saveTokens: (tokens) => keep({ tokens }),
    discoveryState: () => store.get()?.discovery,
    saveDiscoveryState: (discovery) => keep({ discovery }),
    codeVerifier: () => verifier,
    saveCodeVerifier(given) {
      verifier = given;
    },
    invalidateCredentials: (scope) => (scope === "tokens" || scope === "all" ? keep({ tokens: undefined }) : undefined),
    // Only the user's own click opens a sign-in.
    redirectToAuthorization: noop,
  };
}

const isUnreachable = (error: unknown): boolean => causesOf(error).some((cause) => cause instanceof Unreachable);

/** The relay comes first, as a page cannot tell what a server forbids it. Only a page knows the system's proxy. */
async function byEitherRoute<Result>(
  { relay }: Reach,
  server: WebServer,
  attempt: (fetch: FetchLike) => Promise<Result>,
): Promise<Result> {
  const direct = () => attempt(guardedFetch(server, directFetch));
  if (!relay) return direct();
  try {
    return await attempt(guardedFetch(server, await relay(server)));
  } catch (first) {
    if (!isUnreachable(first)) throw first;
    return direct().catch((second) => Promise.reject(isUnreachable(second) ? first : second));
  }
}

export function linkTo(server: WebServer, reach: Reach, store: AccountStore, signal: AbortSignal): Promise<Link> {
  const account = store.get();
  const authProvider = account?.tokens && providerOf(store, account.redirectUrl);
  return byEitherRoute(reach, server, async (fetch) => {
    const transport = new StreamableHTTPClientTransport(new URL(server.url), { fetch, authProvider });
    const link = await openLink(transport, server, signal);
    async function close(): Promise<void> {
      await raceSignal(transport.terminateSession(), AbortSignal.timeout(FAREWELL_MS)).catch(noop);
      await link.close();
    }
    return { ...link, close };
  });
}

/** Starts from nothing, since a registration is tied to the address that the browser is sent back to. */
export async function signIn(
  server: WebServer,
  reach: Reach,
  window: SignInWindow,
  signal: AbortSignal,
): Promise<Account> {
  const { redirectUrl } = window;
  const clientId = server.oauth?.clientId;
  let account: Account = { redirectUrl, ...(clientId && { client: { client_id: clientId } }) };
  let page: URL | undefined;
  const state = newId();
  async function set(next: Account): Promise<void> {
    account = next;
  }
  const authProvider: OAuthClientProvider = {
    ...providerOf({ get: () => account, set }, redirectUrl),
    state: () => state,
    redirectToAuthorization(url) {
      page = url;
    },
  };
  const transport = await byEitherRoute(reach, server, async (fetch) => {
    const tried = new StreamableHTTPClientTransport(new URL(server.url), { fetch, authProvider });
    // The server's refusal says where to sign in. One that refuses only its calls has to be asked.
    await openLink(tried, server, signal).then(
      (link) => link.close(),
      (error) => error instanceof NeedsSignIn || Promise.reject(error),
    );
    if (!page) await raceSignal(auth(authProvider, { serverUrl: server.url, fetchFn: fetch }), signal);
    return tried;
  });
  if (!page) throw new LinkError("offers no sign-in. Give it a token.");
  requireReachable(server, page);
  await raceSignal(transport.finishAuth(await window.visit(page, state, signal)), signal);
  return account;
}
