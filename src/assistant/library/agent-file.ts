import { DEFAULT_TURNS, type Role } from "../../agent/role.ts";
import { messageOf } from "../../base/wording.ts";
import { EFFORTS } from "../../model/choice.ts";
import { isCommandName } from "../chat/command-list.ts";
import { toolsOf } from "./agent-tools.ts";
import { type MarkdownFile, nameFromFile, readMarkdownFile, textField, VALID_NAME } from "./frontmatter.ts";
import { ROLE_ALIASES, ROLE_LIST } from "./role-list.ts";

export interface AgentFile {
  readonly name: string;
  readonly text: string;
}

export interface ParsedAgent {
  readonly name: string;
  /** Absent when the file has to be skipped. The first warning says why. */
  readonly role?: Role;
  readonly warnings: readonly string[];
}

/** Every request of the main agent carries it. Room for several examples. */
const LONGEST_DESCRIPTION = 8000;

const isTaken = (name: string): boolean =>
  name === "archivist" || isCommandName(name) || ROLE_ALIASES.has(name) || Object.hasOwn(ROLE_LIST, name);

function modelOf(file: MarkdownFile, warnings: string[]): Pick<Role, "model" | "effort"> {
  const [, id = "", options = ""] = /^([^[]*)(?:\[(.*)\])?/.exec(textField(file, "model") ?? "") ?? [];
  const asked = (/effort\s*=\s*([^,\s]+)/i.exec(options)?.[1] ?? textField(file, "effort"))?.toLowerCase();
  const effort = EFFORTS.find((known) => known === asked);
  if (asked !== undefined && !effort)
    warnings.push(`The effort "${asked}" is not one of ${EFFORTS.join(", ")}, so it was ignored.`);
  return { model: /^(inherit)?$/i.test(id.trim()) ? undefined : id.trim(), effort };
}

function problemWith(name: string, { body }: MarkdownFile): string | undefined {
  if (!VALID_NAME.test(name)) return `"${name}" is not a valid name. Use lowercase letters, digits and -.`;
  if (isTaken(name))
    return `the name "${name}" is taken by a command or a built-in role. Rename it, for example to "my-${name}".`;
  return body === "" ? "it has no instructions. Write them below the frontmatter." : undefined;
}

/** Reads an agent in the format of Claude Code and Cursor. Never throws. */
export function parseAgentFile({ name: fileName, text }: AgentFile): ParsedAgent {
  const stem = nameFromFile(fileName);
  const skipped = (name: string, cause: string) => ({ name, warnings: [`${fileName} was skipped: ${cause}`] });
  let file: MarkdownFile;
  try {
    file = readMarkdownFile(text);
  } catch (error) {
    return skipped(
      stem,
      `${messageOf(error).split("\n", 1)[0]?.replace(/:$/, "")}. Mend the lines between the --- marks.`,
    );
  }
  const name = textField(file, "name") ?? stem;
  const problem = problemWith(name, file);
  if (problem) return skipped(name, problem);
  const warnings: string[] = [];
  const whole = (textField(file, "description") ?? file.body.split("\n", 1).join()).replace(/\s+/g, " ");
  const description = whole.length > LONGEST_DESCRIPTION ? `${whole.slice(0, LONGEST_DESCRIPTION)}…` : whole;
  if (description !== whole)
    warnings.push(`The main agent sees only the first ${LONGEST_DESCRIPTION} characters of the description.`);
  if (file.fields.maxTurns !== undefined)
    warnings.push(
      `maxTurns is not read here. A sub-agent has ${DEFAULT_TURNS} turns, unless the main agent gives it more.`,
    );
  return {
    name,
    warnings,
    role: {
      name,
      title: name,
      description,
      prompt: file.body,
      tools: toolsOf(file, (warning) => warnings.push(warning)),
      ...modelOf(file, warnings),
    },
  };
}
