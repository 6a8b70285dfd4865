import { difference } from "es-toolkit";
import type { Assistant } from "../../assistant/assistant.ts";
import type { Connectors } from "../../assistant/connectors/connectors.ts";
import { namedTools } from "../../assistant/connectors/external-tools.ts";
import { NeedsSignIn } from "../../assistant/connectors/failures.ts";
import { parseServer, type Server } from "../../assistant/connectors/server.ts";
import { messageOf, someOf } from "../../base/wording.ts";
import { hasTerminal, report } from "../terminal.ts";
import { type ConfigEntry, readConfig, withVariables } from "./config.ts";
import { loopbackSignIn } from "./sign-in.ts";

/** A server with more has none on until the file names them. */
const MOST_TOOLS_UNNAMED = 20;

export interface ConnectorOptions {
  readonly mcpConfig?: string;
  readonly allowTool?: readonly string[];
}

const warn = (text: string): void => report(`Warning: ${text}`, "yellow");

function serverOf(entry: ConfigEntry): Server {
  if (entry.type === "sse" || entry.type === "ws")
    throw new Error(
      `Its type is ${entry.type}, and Crossfoot speaks http and stdio. Ask for its streamable HTTP address.`,
    );
  return parseServer(withVariables(entry, process.env));
}

async function listTools(connectors: Connectors, id: string, server: Server, signal: AbortSignal): Promise<void> {
  try {
    await connectors.refresh(id, signal);
  } catch (error) {
    if (!(error instanceof NeedsSignIn && "url" in server)) throw error;
    if (Object.keys(server.headers ?? {}).some((name) => /^authorization$/i.test(name))) throw error;
    if (!hasTerminal()) throw new Error(`${error.message} There is no terminal to sign in at.`);
    const show = (page: URL) => report(`${error.message} To sign in, open:\n${page}`);
    await connectors.signIn(id, await loopbackSignIn(show, server.oauth?.callbackPort), signal);
  }
}

async function add(connectors: Connectors, name: string, entry: ConfigEntry, signal: AbortSignal): Promise<void> {
  let [server, id]: [Server, string] | [] = [];
  try {
    server = serverOf(entry);
    id = await connectors.save(name, server);
  } catch (error) {
    throw new Error(`The connector ${name} is left out. ${messageOf(error)}`);
  }
  await listTools(connectors, id, server, signal);
  const tools = connectors.list.get().find((other) => other.id === id)?.tools ?? [];
  const names = tools.map((tool) => tool.name);
  if (!entry.tools && names.length > MOST_TOOLS_UNNAMED)
    return warn(
      `The connector ${name} has ${names.length} tools, so none is on. Name those you want in its "tools": ${someOf(names, 100)}.`,
    );
  const wanted = !entry.tools || entry.tools.includes("*") ? names : entry.tools;
  const chosen = tools.filter((tool) => wanted.includes(tool.name));
  for (const missing of difference(wanted, names))
    warn(`The connector ${name} has no tool ${missing}. It has: ${someOf(names, 100)}.`);
  for (const tool of chosen.filter(({ state }) => state === "unusable"))
    warn(
      `The connector ${name} describes the arguments of ${tool.name} wrongly or at too great a length, so it is off.`,
    );
  await connectors.setOn(
    id,
    chosen.map((tool) => tool.id),
    true,
  );
}

/** Adds the servers of the file that the command line names. One that fails is reported, and the work goes on without it. */
export async function addConnectors(
  assistant: Assistant,
  { mcpConfig, allowTool = [] }: ConnectorOptions,
  signal: AbortSignal,
): Promise<void> {
  const entries = mcpConfig === undefined ? [] : await readConfig(mcpConfig);
  const connectors = await assistant.connectors();
  await Promise.all(
    entries.map(([name, entry]) =>
      add(connectors, name, entry, signal).catch((error) => signal.aborted || warn(messageOf(error))),
    ),
  );
  const on = namedTools(connectors.list.get()).filter(({ tool }) => tool.state === "on");
  for (const name of allowTool) {
    const found = on.find((other) => other.name === name);
    const names = on.map((other) => other.name);
    if (found) assistant.chat.permits.setAllowed(found.tool.id, true);
    else
      warn(
        `--allow-tool ${name} names no tool that is on. Those of --mcp-config are: ${someOf(names, 100) || "none"}.`,
      );
  }
}
