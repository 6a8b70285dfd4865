import { readFile } from "node:fs/promises";
import { z } from "zod";
import { isObject } from "../../base/json.ts";
import { UsageError } from "../terminal.ts";
import { causeOf } from "../workbook-file.ts";

const entrySchema = z.looseObject({
  type: z.string().optional(),
  disabled: z.boolean().optional(),
  /** The names of those that are on. */
  tools: z.array(z.string()).optional(),
});

export type ConfigEntry = z.infer<typeof entrySchema>;

/** As other clients do it: a variable's name, or its name and a default, in `${` and `}`. */
export function withVariables(entry: ConfigEntry, environment: NodeJS.ProcessEnv): ConfigEntry {
  const fill = (text: string) =>
    text.replace(/\$\{(?:env:)?(\w+)(?::-([^}]*))?\}/g, (_, name: string, fallback?: string) => {
      const value = environment[name] || fallback;
      if (value === undefined) throw new Error(`It needs the environment variable ${name}, which is not set.`);
      return value;
    });
  return JSON.parse(JSON.stringify(entry), (_, value) => (typeof value === "string" ? fill(value) : value));
}

function parse(text: string): [name: string, entry: ConfigEntry][] {
  let file: unknown;
  try {
    file = JSON.parse(text.replace(/^\uFEFF/, ""));
  } catch (error) {
    // The parser's own message quotes the file, which may hold a token.
    const [position] = /(?<=at )position \d+/.exec(String(error)) ?? [];
    throw new Error(`it is not valid JSON${position ? `, at ${position}` : ""}.`);
  }
  const servers = isObject(file) && (file.mcpServers ?? file.servers);
  if (!isObject(servers)) throw new Error('it must be like {"mcpServers": {"NAME": {"url": "https://…"}}}.');
  return Object.entries(servers).map(([name, given]) => {
    const { data, error } = entrySchema.safeParse(given);
    if (!data) throw new Error(`${[name, ...(error.issues[0]?.path ?? [])].join(".")}: ${error.issues[0]?.message}.`);
    return [name, data];
  });
}

/** The servers of an `.mcp.json` that are not disabled. */
export async function readConfig(path: string): Promise<[name: string, entry: ConfigEntry][]> {
  try {
    return parse(await readFile(path, "utf8")).filter(([, { disabled }]) => !disabled);
  } catch (error) {
    throw new UsageError(`Cannot read ${path}: ${causeOf(error)}`);
  }
}
