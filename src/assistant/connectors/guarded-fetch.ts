import type { FetchLike } from "@modelcontextprotocol/client";
import { textAt } from "../../model/json.ts";
import { LARGEST_REPLY, LinkError, TOO_LARGE, Unreachable } from "./failures.ts";
import { mayReach, type WebServer } from "./server.ts";

export function requireReachable(server: WebServer, target: URL): void {
  if (!mayReach(server, target))
    throw new LinkError(`names ${target.host || target.protocol} for its sign-in, which is not a public HTTPS site.`);
}

function limited(): TransformStream<Uint8Array, Uint8Array> {
  let size = 0;
  return new TransformStream({
    transform(chunk, stream) {
      size += chunk.length;
      if (size > LARGEST_REPLY) throw new LinkError(TOO_LARGE);
      stream.enqueue(chunk);
    },
  });
}

/** With no cookies, and an error that has no address in it, since an address can hold a key. */
export const directFetch: FetchLike = (url, init) =>
  fetch(url, { ...init, credentials: "omit" }).catch((error) => {
    if (!(error instanceof TypeError)) throw error;
    const code = textAt(error, "cause.code");
    throw new Unreachable(`could not be reached${code && ` (${code})`}. Check its address, and that it is running.`);
  });

/** Every request for a server, its sign-in's too, goes through this. */
export const guardedFetch =
  (server: WebServer, send: FetchLike): FetchLike =>
  async (url, init) => {
    requireReachable(server, new URL(url));
    const headers = new Headers(init?.headers);
    // The stream of a server's own news would hold one of a browser's six connections, and we list before each call.
    const isNews = init?.method === "GET" && headers.get("accept")?.includes("text/event-stream");
    if (isNews && !headers.has("last-event-id")) return new Response(null, { status: 405 });
    // The user's own headers are for the server, and not for a sign-in service that it names.
    if (new URL(url).origin === new URL(server.url).origin)
      for (const [name, value] of Object.entries(server.headers ?? {}))
        if (!headers.has(name)) headers.set(name, value);
    const response = await send(url, { ...init, headers });
    return response.body ? new Response(response.body.pipeThrough(limited()), response) : response;
  };
