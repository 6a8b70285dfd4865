import {
  type CallToolResult,
  Client,
  InsufficientScopeError,
  type Tool as ListedTool,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
  type Transport,
  UnauthorizedError,
} from "@modelcontextprotocol/client";
import { noop } from "es-toolkit";
import { raceSignal } from "race-signal";
import { z } from "zod";
import manifest from "../../../package.json" with { type: "json" };
import { quote } from "../../analysis/reading/notation.ts";
import type { JsonObject } from "../../base/json.ts";
import { messageOf } from "../../base/wording.ts";
import { causesOf, LARGEST_REPLY, LinkError, NeedsSignIn, TOO_LARGE, Unreachable } from "./failures.ts";
import type { Server } from "./server.ts";

const DEFAULT_TIMEOUT_MS = 60_000;
/** However often a server reports progress. */
const LONGEST_CALL_MS = 600_000;
/** An older program may not answer the question of which protocol it speaks at all. */
const PROGRAM_PROBE_MS = 5_000;

/** An open connection to a server. Its errors are LinkErrors. */
export interface Link {
  list(signal: AbortSignal): Promise<ListedTool[]>;
  call(name: string, input: JsonObject, signal: AbortSignal): Promise<CallToolResult>;
  close(): Promise<void>;
}

const MALFORMED = "sent a reply that is not valid MCP. Check that its address or command is an MCP server's.";
const UNREADABLE: readonly string[] = [SdkErrorCode.InvalidResult, SdkErrorCode.ClientHttpUnexpectedContent];

function explain(error: unknown, waitMs: number): Error {
  const causes = causesOf(error);
  const own = causes.find((cause) => cause instanceof LinkError || cause instanceof Unreachable);
  if (own) return own;
  const status = causes.find((cause) => cause instanceof SdkHttpError)?.status;
  const codes = causes.flatMap((cause) => (cause instanceof SdkError ? cause.code : []));
  const isOf = (...kinds: (abstract new (...given: never[]) => Error)[]) =>
    causes.some((cause) => kinds.some((kind) => cause instanceof kind));
  if (status === 401 || isOf(UnauthorizedError, InsufficientScopeError))
    return new NeedsSignIn("needs a sign-in, or a valid token.");
  if (codes.includes(SdkErrorCode.RequestTimeout) || causes.some(({ name }) => name === "TimeoutError"))
    return new LinkError(`did not answer within ${waitMs / 1000} s.`);
  if (codes.includes(SdkErrorCode.ConnectionClosed)) return new LinkError("stopped before it answered.");
  if (causes.some(({ message }) => message.includes(`${LARGEST_REPLY} bytes`))) return new LinkError(TOO_LARGE);
  if (isOf(SyntaxError, z.ZodError) || codes.some((code) => UNREADABLE.includes(code))) return new LinkError(MALFORMED);
  if (status) return new LinkError(`answered with HTTP ${status}.${status === 404 ? " Check its address." : ""}`);
  return new LinkError(`failed: ${quote(messageOf(error))}`);
}

/** We declare no capabilities, so a server cannot ask the user, use their model or learn their folders. */
export async function openLink(transport: Transport, server: Server, signal: AbortSignal): Promise<Link> {
  const { timeout = DEFAULT_TIMEOUT_MS } = server;
  const isProgram = "command" in server;
  const client = new Client(
    { name: "crossfoot", version: manifest.version },
    { versionNegotiation: { mode: "auto", probe: isProgram ? { timeoutMs: PROGRAM_PROBE_MS } : {} }, logger: {} },
  );

  async function request<Result>(send: () => Promise<Result>, stop: AbortSignal): Promise<Result> {
    let unread: Error | undefined;
    // The SDK reports a reply that it cannot read here, and would wait on. A program's may be just a line of its log.
    const broken = new Promise<never>((_, reject) => {
      client.onerror = (error) => {
        unread = error;
        if (!isProgram) reject(error);
      };
    });
    try {
      return await Promise.race([send(), broken]);
    } catch (error) {
      stop.throwIfAborted();
      const isSilence = error instanceof SdkError && error.code === SdkErrorCode.ConnectionClosed;
      throw explain((isSilence && unread) || error, timeout);
    }
  }

  // A program's first start may include its download.
  const toConnect = Math.max(timeout, isProgram ? DEFAULT_TIMEOUT_MS : 0);
  try {
    const deadline = AbortSignal.any([signal, AbortSignal.timeout(toConnect)]);
    await raceSignal(client.connect(transport, { signal: deadline, timeout: toConnect }), deadline);
  } catch (error) {
    await transport.close().catch(noop);
    signal.throwIfAborted();
    throw explain(error, toConnect);
  }
  const patience = { onprogress: noop, resetTimeoutOnProgress: true, maxTotalTimeout: timeout + LONGEST_CALL_MS };
  return {
    list: (stop) =>
      request(async () => (await client.listTools({}, { signal: stop, timeout, cacheMode: "refresh" })).tools, stop),
    call: (name, input, stop) =>
      request(() => client.callTool({ name, arguments: input }, { signal: stop, timeout, ...patience }), stop),
    close: () => client.close().catch(noop),
  };
}
