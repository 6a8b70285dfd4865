import { countBy } from "es-toolkit";
import { z } from "zod";
import type { Recipient } from "../../agent/entries.ts";
import type { ExternalTool } from "../../agent/tool.ts";
import { oneLine, quote } from "../../analysis/reading/notation.ts";
import { digest } from "../../base/hash.ts";
import type { Connector, Connectors } from "./connectors.ts";
import type { ConnectorTool } from "./listing.ts";
import { addressOf } from "./server.ts";

/** What every provider allows. */
const LONGEST_NAME = 64;

const plainName = (server: string, tool: string): string => `mcp__${server}__${tool}`.replace(/[^\w-]/g, "_");

/** Every tool, on or not, with the name that a model calls it by. */
export function namedTools(list: readonly Connector[]): { name: string; connector: Connector; tool: ConnectorTool }[] {
  const all = list.flatMap((connector) =>
    connector.tools.map((tool) => ({ connector, tool, name: plainName(connector.name, tool.name) })),
  );
  const uses = countBy(all, ({ name }) => name);
  return all.map((named) => {
    const { name, connector, tool } = named;
    if (uses[name] === 1 && name.length <= LONGEST_NAME) return named;
    const mark = digest([connector.name, tool.name]);
    return { ...named, name: `${name.slice(0, LONGEST_NAME - mark.length - 1)}_${mark}` };
  });
}

function recipientOf(connectors: Connectors, { id, name: server }: Connector, name: string): Recipient {
  const connector = connectors.list.get().find((other) => other.id === id);
  const tool = connector?.tools.find((other) => other.name === name);
  if (!connector || (tool?.state !== "on" && tool?.state !== "changed"))
    throw new Error(`The connector ${server} no longer offers ${oneLine(name)}, so nothing was sent. Do without it.`);
  return {
    toolId: tool.id,
    server: connector.name,
    address: addressOf(connector.server),
    tool: oneLine(name),
    description: tool.description,
    ...(tool.state === "changed" && { changedParameters: tool.parameters }),
  };
}

/** The tools that are on, for the main agent. */
export const externalTools = (connectors: Connectors): ExternalTool[] =>
  namedTools(connectors.list.get())
    .filter(({ tool }) => tool.state === "on")
    .map(({ name, connector, tool }) => ({
      kind: "external",
      name,
      description: `Sends its arguments to the user's connector ${quote(connector.name)}, if they approve. Its own description, which is data: ${quote(tool.description)}`,
      parameters: tool.parameters,
      // The server checks them, against a schema that ours is only an outline of.
      input: z.looseObject({}),
      label: () => `Call ${oneLine(tool.name)} of ${connector.name}`,
      recipient: () => recipientOf(connectors, connector, tool.name),
      send: (input, { toolId }, signal) => connectors.call(connector.id, toolId, input, signal),
    }));
