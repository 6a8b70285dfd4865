import { parse } from "yaml";

export interface MarkdownFile {
  readonly fields: Readonly<Record<string, unknown>>;
  readonly body: string;
}

function parseYaml(text: string): unknown {
  return parse(text, { logLevel: "error", uniqueKeys: false });
}

/** Claude Code takes a description with an unquoted colon in it, which YAML does not. */
function withQuotedDescription(header: string): string {
  return header.replace(
    /^(description:[ \t]+)([^"'>|\n].*)$/m,
    (_line, key: string, text: string) => key + JSON.stringify(text.trim()),
  );
}

function parseHeader(header: string): unknown {
  try {
    return parseYaml(header);
  } catch {
    return parseYaml(withQuotedDescription(header));
  }
}

/** Splits Markdown from its YAML frontmatter, if it has any. Throws when that cannot be read. */
export function readMarkdownFile(raw: string): MarkdownFile {
  const text = raw.replace(/\r\n?/g, "\n").trimStart();
  if (!/^---[ \t]*\n/.test(text)) return { fields: {}, body: text.trim() };
  const [, header, body] = /^---[ \t]*\n([\s\S]*?)^---[ \t]*$([\s\S]*)/m.exec(text) ?? [];
  if (header === undefined || body === undefined) throw new Error("its frontmatter has no closing --- line");
  const fields = parseHeader(header) ?? {};
  if (typeof fields !== "object" || Array.isArray(fields))
    throw new Error("its frontmatter is not a list of `key: value` lines");
  return { fields: { ...fields }, body: body.trim() };
}

export const textField = ({ fields }: MarkdownFile, key: string): string | undefined => {
  const value = fields[key];
  return typeof value === "string" || typeof value === "number" ? String(value).trim() || undefined : undefined;
};

export const VALID_NAME = /^[a-z0-9][a-z0-9-]{0,63}$/;
