import { z } from "zod";
import { isLoopback } from "../../model/access.ts";

const texts = z.record(z.string(), z.string());
/** For one call, in milliseconds. */
const timeout = z.number().positive().max(3_600_000).optional();

function isWebAddress(text: string): boolean {
  const url = URL.parse(text);
  return url !== null && /^https?:$/.test(url.protocol) && !url.username && !url.password;
}

const canBeSent = ([name, value]: [string, string]): boolean => /^[\w-]+$/.test(name) && /^[ -~]*$/.test(value);

export const webServerSchema = z.object({
  url: z.string().refine(isWebAddress, "The address must be like https://example.com/mcp, with no user name."),
  headers: texts
    .refine(
      (headers) => Object.entries(headers).every(canBeSent),
      "The token or a header has a character that cannot be sent. Copy it again.",
    )
    .optional(),
  /** For a sign-in service at which a program cannot register itself. */
  oauth: z.object({ clientId: z.string().optional(), callbackPort: z.int().min(1).max(65_535).optional() }).optional(),
  timeout,
});

export const programSchema = z.object({
  command: z.string({ error: "Give a url or a command." }).min(1, "The command is empty."),
  args: z.array(z.string()).optional(),
  env: texts.optional(),
  cwd: z.string().optional(),
  timeout,
});

export type WebServer = z.infer<typeof webServerSchema>;
export type Program = z.infer<typeof programSchema>;
/** An MCP server, as an entry of an `.mcp.json` gives it. */
export type Server = WebServer | Program;

export function parseServer(given: object): Server {
  const { data, error } = ("url" in given ? webServerSchema : programSchema).safeParse(given);
  if (data) return data;
  const sentences = error.issues.map(({ path, message }) =>
    message.endsWith(".") ? message : `${path.join(".")}: ${message}.`,
  );
  throw new Error(sentences.join(" "));
}

/** Without a path or arguments, where keys are often put. */
export const addressOf = (server: Server): string =>
  "url" in server ? new URL(server.url).origin : `${server.command.replace(/^.*[\\/]/, "")}, on this computer`;

const SECRET_NAME = /(key|token|secret|pass(word|wd)?|auth(orization)?|credentials?|cookie)$/i;
const looksRandom = (value: string): boolean =>
  /^[\w=+.-]+$/.test(value) && /(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{16}|[\da-f]{8}(-[\da-f]{4}){3}/i.test(value);

function namedValues(server: Server): (readonly [name: string, value: string])[] {
  if ("url" in server) {
    const { searchParams, pathname } = new URL(server.url);
    const steps = pathname.split("/").map((step) => ["", step] as const);
    return [...Object.entries(server.headers ?? {}), ...searchParams, ...steps];
  }
  const { args = [], env = {} } = server;
  const options = args.map((word, index) => {
    const [, name, value] = /^([\w-]+)(?:=|: ?)(?!\/\/)(.+)/.exec(word) ?? [];
    return [name ?? args[index - 1]?.match(/^-.*/)?.[0] ?? "", value ?? word] as const;
  });
  return [...Object.entries(env), ...options];
}

/**
 * What must be taken out of whatever the server says. Not every value, or NODE_ENV=production would cost its data a word.
 * - Taken: API_KEY=hunter-two. --token abcdefgh. The password in postgres://me:abcdefgh@db/sales.
 * - Left: NODE_ENV=production. AUTH_MODE=interactive. --project analytics-europe-2026.
 */
export const secretsOf = (server: Server): string[] =>
  namedValues(server).flatMap(([name, value]) => {
    const url = URL.parse(value);
    if (url?.host) return [url.password, ...secretsOf({ url: value })];
    return SECRET_NAME.test(name) || looksRandom(value) ? value.replace(/^(bearer|basic|token) +/i, "") : [];
  });

/** A server names its own sign-in service, and must not send us to this computer or to a bare address on its network. */
export function mayReach(server: Pick<WebServer, "url">, target: URL): boolean {
  const own = new URL(server.url);
  if (target.origin === own.origin) return true;
  if (isLoopback(target)) return isLoopback(own) && /^https?:$/.test(target.protocol);
  return target.protocol === "https:" && !/^[\d.]+$|^\[|^[^.]+\.?$|\.localhost\.?$/.test(target.hostname);
}
