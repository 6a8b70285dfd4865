import type { FetchLike } from "@modelcontextprotocol/client";
import { noop } from "es-toolkit";
import { isLoopback } from "../../model/access.ts";
import { INCLUDED_FOLDER, UPSTREAM_UNREACHABLE } from "../../model/included.ts";
import { textAt } from "../../model/json.ts";
import { LinkError, Unreachable } from "./failures.ts";
import type { Reach } from "./reach.ts";
import type { Server } from "./server.ts";

/** A page adds a server here, and gets the id under which it can reach that one. */
export const CONNECTORS_PATH = `${INCLUDED_FOLDER}connectors`;
/** Holds the status and headers of a relayed answer, which a browser would otherwise act on itself. */
export const RELAYED_HEADER = "x-crossfoot-relayed";

const NO_SERVER =
  "Crossfoot's local server. Start it with `npm start` or `npm run excel`, and open the address that it prints.";

/** How a page gets to servers: through the local server that launched it, if one did. */
export function localServerReach(origin: string, token: () => string): Reach {
  async function ask(path: string, init: RequestInit, lacking: string): Promise<Response> {
    // Any other host of the page is not to be told of the user's servers.
    if (!isLoopback(new URL(origin)) || !token()) throw new Unreachable(`${lacking} ${NO_SERVER}`);
    const headers = { authorization: `Bearer ${token()}`, "content-type": "application/json" };
    const response = await fetch(origin + CONNECTORS_PATH + path, { method: "POST", headers, ...init }).catch(() => {
      init.signal?.throwIfAborted();
    });
    if (response?.ok) return response;
    const body: unknown = await response?.json().catch(noop);
    if (response?.status !== 502) throw new Unreachable(`${lacking} ${NO_SERVER}`);
    const Failure = textAt(body, "error.code") === UPSTREAM_UNREACHABLE ? Unreachable : LinkError;
    throw new Failure(textAt(body, "error.message"));
  }

  async function add(server: Server, lacking: string, signal?: AbortSignal) {
    const { id } = await (await ask("", { body: JSON.stringify(server), signal }, lacking)).json();
    return {
      send: (body: object, stop?: AbortSignal | null) =>
        ask(`/${id}`, { body: JSON.stringify(body), signal: stop }, lacking),
      remove: () => ask(`/${id}`, { method: "DELETE" }, lacking).then(noop, noop),
    };
  }

  return {
    async start(program, signal) {
      const { send, remove } = await add(program, "is a program, so it needs", signal);
      return {
        list: async (stop) => (await send({}, stop)).json(),
        call: async (name, input, stop) => (await send({ call: { name, input } }, stop)).json(),
        close: remove,
      };
    },
    async relay({ url: own }): Promise<FetchLike> {
      const lacking = "could not be reached. If it is running, it takes no calls from a web page, and needs";
      const { send } = await add({ url: own }, lacking);
      return async (url, { method = "GET", headers, body, signal } = {}) => {
        const request = { url, method, headers: [...new Headers(headers)], body: body?.toString() };
        const response = await send(request, signal);
        const head: ResponseInit = JSON.parse(decodeURIComponent(response.headers.get(RELAYED_HEADER) ?? ""));
        return new Response([204, 205, 304].includes(head.status ?? 0) ? null : response.body, head);
      };
    },
  };
}
