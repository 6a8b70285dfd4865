import { isPlainObject } from "es-toolkit";
import { VFile } from "vfile";
import { matter } from "vfile-matter";

export interface MarkdownFile {
  readonly fields: Readonly<Record<string, unknown>>;
  readonly body: string;
}

function split(text: string): VFile {
  const file = new VFile(text);
  matter(file, { strip: true, yaml: { logLevel: "error", uniqueKeys: false } });
  return file;
}

/** Claude Code takes a description with an unquoted colon in it, which YAML does not. */
function splitLeniently(text: string): VFile {
  try {
    return split(text);
  } catch {
    const unquoted = /^(description:[ \t]+)([^"'>|\n].*)$/m;
    return split(text.replace(unquoted, (_line, key: string, value: string) => key + JSON.stringify(value.trim())));
  }
}

/** Splits Markdown from its YAML frontmatter, if it has any. Throws when that cannot be read. */
export function readMarkdownFile(raw: string): MarkdownFile {
  const text = raw
    .replace(/\r\n?/g, "\n")
    .trimStart()
    .replace(/^---[ \t]+$/gm, "---");
  const file = splitLeniently(text);
  const [fields, body] = [file.data.matter, String(file)];
  if (text.startsWith("---\n") && body === text) throw new Error("its frontmatter has no closing --- line");
  if (!isPlainObject(fields)) throw new Error("its frontmatter is not a list of `key: value` lines");
  return { fields, body: body.trim() };
}

export const textField = ({ fields }: MarkdownFile, key: string): string | undefined => {
  const value = fields[key];
  return typeof value === "string" || typeof value === "number" ? String(value).trim() || undefined : undefined;
};

export const VALID_NAME = /^[a-z0-9][a-z0-9-]{0,63}$/;
