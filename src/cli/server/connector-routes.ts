import { randomUUID } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { json } from "node:stream/consumers";
import { isEqual, noop } from "es-toolkit";
import pLimit from "p-limit";
import { z } from "zod";
import { LinkError, Unreachable } from "../../assistant/connectors/failures.ts";
import type { Link } from "../../assistant/connectors/link.ts";
import { CONNECTORS_PATH } from "../../assistant/connectors/local-server.ts";
import { type Program, parseServer, type Server } from "../../assistant/connectors/server.ts";
import { messageOf } from "../../base/wording.ts";
import { UPSTREAM_UNREACHABLE } from "../../model/included.ts";
import { sendError, sendJson } from "./respond.ts";

interface Served {
  answer(body: unknown, response: ServerResponse, signal: AbortSignal): Promise<void>;
  close?(): Promise<void>;
}

const askSchema = z.object({
  call: z.object({ name: z.string(), input: z.record(z.string(), z.unknown()) }).optional(),
});

/** Runs a program for the pages, from its first use. They share it, and so take turns. */
function served(program: Program): Served {
  const [inTurn, closed] = [pLimit(1), new AbortController()];
  let link: Link | undefined;
  async function ask(body: unknown, left: AbortSignal): Promise<unknown> {
    const { call } = askSchema.parse(body);
    const signal = AbortSignal.any([left, closed.signal]);
    signal.throwIfAborted();
    link ??= await (await import("../connectors/program.ts")).startProgram(program, signal);
    return call ? link.call(call.name, call.input, signal) : link.list(signal);
  }
  return {
    answer: async (body, response, signal) => sendJson(response, 200, await inTurn(ask, body, signal)),
    close() {
      closed.abort();
      return inTurn(() => link?.close());
    },
  };
}

/** The servers that launched pages have added. Its caller has checked the request's origin and launch token. */
export class ConnectorRoutes {
  private readonly added = new Map<string, { readonly server: Server; readonly served: Served }>();

  async answer(request: IncomingMessage, response: ServerResponse, path: string): Promise<void> {
    const id = path.slice(CONNECTORS_PATH.length + 1);
    const known = this.added.get(id)?.served;
    if (id && !known) return sendError(response, 404, "No such connector has been added.");
    if (request.method === "DELETE" && known) {
      this.added.delete(id);
      await known.close?.();
      return sendJson(response, 200, {});
    }
    if (request.method !== "POST") return sendError(response, 405, "This route takes POST.");
    const left = new AbortController();
    response.on("close", () => left.abort());
    try {
      const body = await json(request);
      if (known) await known.answer(body, response, left.signal);
      else sendJson(response, 200, { id: await this.add(parseServer(Object(body))) });
    } catch (error) {
      if (response.headersSent) throw error;
      if (error instanceof Unreachable) return sendError(response, 502, error.message, UPSTREAM_UNREACHABLE);
      sendError(response, 502, error instanceof LinkError ? error.message : `failed: ${messageOf(error)}`);
    }
  }

  async close(): Promise<void> {
    await Promise.all([...this.added.values()].map(({ served }) => served.close?.().catch(noop)));
    this.added.clear();
  }

  /** A page that is reloaded finds its program running. */
  private async add(server: Server): Promise<string> {
    const { ConnectorRelay } = await import("./connector-relay.ts");
    const [id = randomUUID(), known] = [...this.added].find(([, other]) => isEqual(other.server, server)) ?? [];
    if (!known) this.added.set(id, { server, served: "url" in server ? new ConnectorRelay(server) : served(server) });
    return id;
  }
}
