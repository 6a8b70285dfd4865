import type { Tool as ListedTool } from "@modelcontextprotocol/client";
import { isEqual, uniqBy } from "es-toolkit";
import { z } from "zod";
import { newId } from "../../agent/transcript.ts";
import { isObject, type JsonObject } from "../../base/json.ts";
import { firstCharacters } from "../../base/wording.ts";
import { portableSchema, resolveReference } from "../../model/schema.ts";

const LONGEST_DESCRIPTION = 4_000;
/** In characters, with every reference written out. */
const LARGEST_SCHEMA = 40_000;

export const connectorToolSchema = z.object({
  /** New whenever the server describes it differently, so that no allowance outlives the words that it was given for. */
  id: z.string(),
  name: z.string(),
  description: z.string(),
  parameters: z.record(z.string(), z.unknown()),
  /** `changed`: it was on, and is off until the user allows it as it now reads. */
  state: z.enum(["on", "off", "changed", "unusable"]),
});

export type ConnectorTool = z.infer<typeof connectorToolSchema>;

/** What a provider would refuse, along with the whole request, is anything else. */
const portable: z.ZodType = z.lazy(() =>
  z
    .object({
      type: z.enum(["object", "array", "string", "number", "integer", "boolean", "null"]),
      description: z.string(),
      required: z.array(z.string()),
      minimum: z.number(),
      maximum: z.number(),
      minItems: z.int(),
      maxItems: z.int(),
      properties: z.record(z.string(), portable),
      items: portable,
      anyOf: z.array(portable),
    })
    .partial(),
);

/** A few references that each use the next twice would take for ever to write out, so this gives up first. */
function isSmall(root: JsonObject): boolean {
  let left = LARGEST_SCHEMA;
  function fits(node: unknown, open: readonly string[]): boolean {
    left -= typeof node === "string" ? node.length : 1;
    if (left < 0 || typeof node !== "object" || node === null) return left >= 0;
    const reference = isObject(node) && typeof node.$ref === "string" ? node.$ref : undefined;
    if (reference && !open.includes(reference) && !fits(resolveReference(reference, root), [...open, reference]))
      return false;
    return Object.entries(node).every(
      ([key, inner]) => key === "$defs" || key === "definitions" || (fits(key, open) && fits(inner, open)),
    );
  }
  return fits(root, []);
}

function parametersOf(schema: JsonObject): JsonObject | undefined {
  try {
    const parameters = isSmall(schema) ? portableSchema(schema) : undefined;
    return portable.safeParse(parameters).success ? parameters : undefined;
  } catch {
    // Nested deeper than the stack.
    return undefined;
  }
}

/** The server's tools as it now lists them. One that is new is off. */
export function relisted(known: readonly ConnectorTool[], listed: readonly ListedTool[]): ConnectorTool[] {
  const byName = new Map(known.map((tool) => [tool.name, tool]));
  return uniqBy(listed, ({ name }) => name).map(({ name, description: whole = "", inputSchema }) => {
    const description =
      whole.length > LONGEST_DESCRIPTION ? `${firstCharacters(whole, LONGEST_DESCRIPTION)}… (cut short)` : whole;
    const parameters = parametersOf(inputSchema);
    const before = byName.get(name);
    if (before?.description === description && isEqual(before.parameters, parameters ?? {})) return before;
    const wasOn = before?.state === "on" || before?.state === "changed";
    const state = parameters ? (wasOn ? "changed" : "off") : "unusable";
    return { id: newId(), name, description, parameters: parameters ?? {}, state };
  });
}
