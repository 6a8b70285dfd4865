import type { Connector } from "../../assistant/connectors/connectors.ts";

/** A connector as it is typed. */
export interface Fields {
  readonly name: string;
  readonly kind: string;
  readonly url: string;
  readonly token: string;
  /** Empty for `Authorization: Bearer`. */
  readonly header: string;
  readonly clientId: string;
  readonly command: string;
  readonly environment: string;
}

/** A backslash escapes nothing, since paths on Windows are full of them. */
function wordsOf(command: string): string[] {
  const word = /(?:[^\s"']|"[^"]*"|'[^']*')+/g;
  if (command.replace(word, "").trim()) throw new Error("A quotation mark in the command is not closed.");
  return (command.match(word) ?? []).map((text) => text.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
}

const asWord = (text: string): string => (/^[^\s"']+$/.test(text) ? text : `"${text.replaceAll('"', `"'"'"`)}"`);

function variableOf(line: string, index: number): [string, string] | [] {
  if (line.trim() === "") return [];
  const [, name, , value] = /^\s*(?:export )?(\w+)\s*=\s*(["']?)(.*?)\2\s*$/.exec(line) ?? [];
  if (name === undefined || value === undefined)
    throw new Error(`Line ${index + 1} of the environment must be like NAME=value.`);
  return [name, value];
}

export function serverFrom(fields: Fields): object {
  if (fields.kind === "program") {
    const [command = "", ...args] = wordsOf(fields.command);
    const variables = fields.environment.split("\n").map(variableOf);
    return { command, args, env: Object.fromEntries(variables.filter(({ length }) => length > 0)) };
  }
  const [token, header, clientId] = [fields.token.trim(), fields.header.trim(), fields.clientId.trim()];
  const headers = header ? { [header]: token } : { Authorization: `Bearer ${token.replace(/^bearer\s+/i, "")}` };
  return { url: fields.url.trim(), ...(token && { headers }), ...(clientId && { oauth: { clientId } }) };
}

export function fieldsOf(saved: Connector | undefined): Fields {
  const blank = { kind: "web", url: "", token: "", header: "", clientId: "", command: "", environment: "" };
  if (!saved) return { ...blank, name: "" };
  const { name, server } = saved;
  if ("url" in server) {
    const [header = "", value = ""] = Object.entries(server.headers ?? {})[0] ?? [];
    const bearer = header === "Authorization" && /^Bearer (.*)/.exec(value)?.[1];
    const key = bearer ? { token: bearer } : { token: value, header };
    return { ...blank, ...key, name, url: server.url, clientId: server.oauth?.clientId ?? "" };
  }
  const { command, args = [], env = {} } = server;
  const variables = Object.entries(env).map(([variable, value]) => `${variable}=${value}`);
  const typed = { command: [command, ...args].map(asWord).join(" "), environment: variables.join("\n") };
  return { ...blank, ...typed, name, kind: "program" };
}
