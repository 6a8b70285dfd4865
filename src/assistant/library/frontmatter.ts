import { dropRightWhile, isPlainObject } from "es-toolkit";
import { VFile } from "vfile";
import { matter } from "vfile-matter";
import { parseDocument } from "yaml";

export interface MarkdownFile {
  readonly fields: Readonly<Record<string, unknown>>;
  readonly body: string;
}

function split(text: string): VFile {
  const file = new VFile(text);
  matter(file, { strip: true, yaml: { logLevel: "error", uniqueKeys: false } });
  return file;
}

/** `disallowedTools`, `disallowed-tools` and `disallowed_tools` are one key. */
export const plainKey = (key: string): string => key.toLowerCase().replace(/[-_\s]/g, "");

/** A plain key by which some agent's format limits what the agent may do. */
export const RESTRICTING_KEY = /tool|permission|allow|deny|denied|restrict|readonly|sandbox|hook/;

/** Prose has colons too ("Examples:", "user:"), so only these lines end a description. A restriction always does. */
function startsField(line: string, isInExample: boolean): boolean {
  const key = /^([\w-]+)[ \t]*:/.exec(line)?.[1];
  if (key === undefined) return false;
  if (RESTRICTING_KEY.test(plainKey(key)) || /^(name|model|effort)$/.test(key)) return true;
  return !isInExample && /^(?!(user|assistant|https?)$)[a-z]/.test(key);
}

function isQuotedYaml(value: string): boolean {
  return /^["'>|]/.test(value) && parseDocument(`description: ${value}`).errors.length === 0;
}

/** Claude Code takes a description as the text that it is. YAML would stop at a `#`, and refuse a colon or an example. */
function quoteDescription(header: string): string {
  const lines = header.split("\n");
  const start = lines.findIndex((line) => line.startsWith("description:"));
  if (start < 0) return header;
  let [end, isInExample] = [start, false];
  do {
    const tag = lines[end]?.match(/<\/?example>/g)?.at(-1);
    if (tag) isInExample = tag === "<example>";
    end++;
  } while (end < lines.length && !startsField(lines[end] ?? "", isInExample));
  const own = dropRightWhile(lines.slice(start, end), (line) => /^(#.*|\s*)$/.test(line));
  const value = own.join("\n").slice("description:".length).trim();
  if (isQuotedYaml(value)) return header;
  return [...lines.slice(0, start), `description: ${JSON.stringify(value)}`, ...lines.slice(end)].join("\n");
}

/** To YAML a bare `*` is an alias. */
const quoteWildcard = (header: string): string => header.replace(/^([\w-]+:[ \t]+|[ \t]*- )\*[ \t]*$/gm, '$1"*"');

/** Splits Markdown from its YAML frontmatter, if it has any. Throws when that cannot be read. */
export function readMarkdownFile(raw: string): MarkdownFile {
  const text = raw
    .replace(/\r\n?/g, "\n")
    .trimStart()
    .replace(/^---[ \t]+$/gm, "---");
  const file = split(
    text.replace(/^---\n.*?(?=\n---$)/ms, (header, at) =>
      at === 0 ? quoteWildcard(quoteDescription(header)) : header,
    ),
  );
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

/** The name of a file that gives none. A browser adds " (1)" to a second download. */
export const nameFromFile = (path: string): string =>
  path
    .replace(/^.*[\\/]|( ?\(\d+\))?\.(md|markdown|mdc|txt)$/gi, "")
    .trim()
    .toLowerCase()
    .replace(/[\s_]+/g, "-");
