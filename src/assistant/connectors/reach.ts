import type {
  FetchLike,
  OAuthDiscoveryState,
  StoredOAuthClientInformation,
  StoredOAuthTokens,
} from "@modelcontextprotocol/client";
import type { Link } from "./link.ts";
import type { Program, WebServer } from "./server.ts";

/** How a front end gets to servers. */
export interface Reach {
  start(program: Program, signal: AbortSignal): Promise<Link>;
  /** For a page: a fetch that goes through Crossfoot's local server. */
  relay?(server: WebServer): Promise<FetchLike>;
}

/** Where the user signs in. */
export interface SignInWindow {
  readonly redirectUrl: string;
  /** Resolves with the query of the first return to `redirectUrl` that has this state. */
  visit(page: URL, state: string, signal: AbortSignal): Promise<URLSearchParams>;
  close(): void;
}

/** What a sign-in leaves. */
export interface Account {
  readonly redirectUrl: string;
  readonly client?: StoredOAuthClientInformation;
  readonly tokens?: StoredOAuthTokens;
  readonly discovery?: OAuthDiscoveryState;
}
