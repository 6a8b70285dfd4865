import { escapeRegExp } from "es-toolkit";
import type { WorkbookTool } from "../../agent/tool.ts";
import { READ_SET, WORKBOOK_TOOLS } from "../../tools/registry.ts";
import { type MarkdownFile, plainKey, RESTRICTING_KEY } from "./frontmatter.ts";

type Warn = (text: string) => void;

/** The coding agents' tools that have a counterpart here. */
const COUNTERPARTS: ReadonlyMap<string, readonly string[]> = new Map([
  ["read", ["inspect_workbook", "get_selection", "screenshot", "read_workbook_memory"]],
  ["grep", ["inspect_workbook", "trace_dependencies"]],
  ["glob", ["inspect_workbook"]],
  ["write", ["write_range", "create_sheet"]],
  ["edit", ["write_range", "format_range"]],
]);

/** To deny one of these is to deny changing things, by whichever of our tools. */
const CHANGES_FILES = /^(write|edit|multiedit)$/;
/** Tools that no sub-agent has here, so that denying them is honoured already. */
const NEVER_HELD = /^(bash|web(fetch|search)|task|agent|todowrite|notebookedit|spawn_subagent|mcp__.*)$/;

const WRITERS = WORKBOOK_TOOLS.filter(({ kind }) => kind === "propose");
const READ_ONLY = "so the agent can only read.";

/** A list, or names between commas or spaces. `Bash(git add:*)` is one. */
const itemsOf = (value: unknown): string[] =>
  [value]
    .flat()
    .flatMap((item) => (typeof item === "string" ? item : JSON.stringify(item)).match(/(?:\([^()]*\)|[^\s,])+/g) ?? []);

function toolsNamed(item: string): WorkbookTool[] {
  const names = COUNTERPARTS.get(item);
  const pattern = new RegExp(`^${item.split(/\*+/).map(escapeRegExp).join(".*")}$`);
  return WORKBOOK_TOOLS.filter(({ name }) => names?.includes(name) ?? pattern.test(name));
}

function granted(item: string, warn: Warn): readonly WorkbookTool[] {
  const tools = toolsNamed(item.toLowerCase());
  if (tools.length === 0) warn(`The tool ${item} is not available to a sub-agent here, so it was left out.`);
  return tools;
}

function denied(item: string, warn: Warn): readonly WorkbookTool[] {
  // A denial for some arguments only, as in `Edit(docs/*)`, is taken for all.
  const name = item.toLowerCase().replace(/\(.*/, "");
  if (CHANGES_FILES.test(name)) return WRITERS;
  const tools = toolsNamed(name);
  if (tools.length > 0 || NEVER_HELD.test(name)) return tools;
  warn(`The disallowed tool ${item} is not known here, ${READ_ONLY}`);
  return WRITERS;
}

function deniedByMode(mode: string, warn: Warn): readonly WorkbookTool[] {
  if (/^default$/i.test(mode)) return [];
  if (/^(acceptEdits|bypassPermissions|auto)$/i.test(mode)) {
    warn(`permissionMode: ${mode} approves nothing here. The agent's changes still come as cards.`);
    return [];
  }
  // `dontAsk` refuses whatever would ask, as every change does.
  if (!/^(plan|dontAsk)$/i.test(mode)) warn(`permissionMode: ${mode} is not known here, ${READ_ONLY}`);
  return WRITERS;
}

/** The tools that an agent file leaves its agent. A restriction that is not understood takes away every way to write. */
export function toolsOf({ fields }: MarkdownFile, warn: Warn): readonly WorkbookTool[] {
  const lists: string[][] = [];
  const removed: WorkbookTool[] = [];
  let isReadOnly = false;
  for (const [key, value] of Object.entries(fields).filter(([, given]) => given !== null)) {
    const name = plainKey(key);
    if (name === "tools" || name === "allowedtools") lists.push(itemsOf(value));
    else if (name === "disallowedtools") removed.push(...itemsOf(value).flatMap((item) => denied(item, warn)));
    else if (name === "permissionmode") removed.push(...deniedByMode(String(value), warn));
    else if (name === "readonly") isReadOnly ||= !/^(false|no|off|0)$/i.test(String(value));
    else if (RESTRICTING_KEY.test(name)) {
      warn(`The key ${key} may restrict the agent in a way that is not known here, ${READ_ONLY}`);
      removed.push(...WRITERS);
    }
  }
  const unnamed = isReadOnly ? READ_SET : WORKBOOK_TOOLS;
  const grants = lists.map((items) =>
    items.flatMap((item) => granted(item, warn).filter((tool) => !item.includes("*") || unnamed.includes(tool))),
  );
  const tools = (lists.length > 0 ? WORKBOOK_TOOLS : unnamed).filter(
    (tool) => grants.every((grant) => grant.includes(tool)) && !removed.includes(tool),
  );
  const writers = tools.filter(({ kind }) => kind === "propose").map(({ name }) => name);
  if (isReadOnly && writers.length > 0)
    warn(
      `It is marked readonly, but its tools name ${writers.join(", ")}, so it can propose changes. Remove one or the other.`,
    );
  return tools;
}
