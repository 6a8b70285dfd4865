import type { ServerResponse } from "node:http";
import { pipeline } from "node:stream/promises";
import { discoverOAuthServerInfo, extractWWWAuthenticateParams, type FetchLike } from "@modelcontextprotocol/client";
import { compact } from "es-toolkit";
import { z } from "zod";
import { LinkError } from "../../assistant/connectors/failures.ts";
import { directFetch, guardedFetch } from "../../assistant/connectors/guarded-fetch.ts";
import { RELAYED_HEADER } from "../../assistant/connectors/local-server.ts";
import { mayReach, type WebServer } from "../../assistant/connectors/server.ts";

const requestSchema = z.object({
  url: z.url(),
  method: z.enum(["GET", "POST", "DELETE"]),
  headers: z.array(z.tuple([z.string(), z.string()])),
  body: z.string().optional(),
});

const PASSED_BACK = ["content-type", "location", "www-authenticate", "mcp-session-id", "mcp-protocol-version"];

/** Passes a page's requests to one server, and to the sign-in endpoints that the server itself has named to the relay. */
export class ConnectorRelay {
  private readonly named = new Set<string>();
  private resourceMetadataUrl?: URL;

  constructor(private readonly server: WebServer) {}

  async answer(given: unknown, response: ServerResponse, signal: AbortSignal): Promise<void> {
    const { url, ...request } = requestSchema.parse(given);
    const target = new URL(url);
    const isOwn = target.origin === new URL(this.server.url).origin;
    if (!isOwn && !(await this.isNamed(target, signal)))
      throw new LinkError(`has not named ${target.origin} for its sign-in, so nothing is relayed there.`);
    const answer = await directFetch(target, { ...request, redirect: "manual", signal });
    if (isOwn && answer.status === 401)
      this.resourceMetadataUrl = extractWWWAuthenticateParams(answer).resourceMetadataUrl;
    const headers = [...answer.headers].filter(([name]) => PASSED_BACK.includes(name));
    response
      .writeHead(200, {
        [RELAYED_HEADER]: encodeURIComponent(JSON.stringify({ status: answer.status, headers })),
        "content-type": "application/octet-stream",
        "cache-control": "no-store",
      })
      .flushHeaders();
    await pipeline(answer.body ?? [], response);
  }

  private async isNamed(target: URL, signal: AbortSignal): Promise<boolean> {
    const { server, named, resourceMetadataUrl } = this;
    if (!mayReach(server, target)) return false;
    if (named.has(target.href)) return true;
    const noting: FetchLike = (url, init) => {
      named.add(new URL(url).href);
      return directFetch(url, { ...init, signal });
    };
    const { authorizationServerUrl, authorizationServerMetadata: metadata } = await discoverOAuthServerInfo(
      server.url,
      {
        resourceMetadataUrl,
        fetchFn: guardedFetch(server, noting),
      },
    );
    const endpoints = metadata ? [metadata.token_endpoint, metadata.registration_endpoint] : ["/token", "/register"];
    for (const endpoint of compact(endpoints)) named.add(new URL(endpoint, authorizationServerUrl).href);
    return named.has(target.href);
  }
}
