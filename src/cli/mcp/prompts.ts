import { type GetPromptResult, type Prompt, ProtocolError, ProtocolErrorCode } from "@modelcontextprotocol/server";
import type { Skill } from "../../agent/tool.ts";
import { BUILT_IN_ROLES } from "../../assistant/library/roles.ts";

const TASK = { name: "task", description: "What to do, or where to look", required: false };

/** The skills, and the roles' prompts for a client that has sub-agents of its own. */
const playbooksOf = (skills: readonly Skill[]) => [
  ...skills,
  ...BUILT_IN_ROLES.map(({ name, description, prompt }) => ({ name, description, body: prompt })),
];

export const listPrompts = (skills: readonly Skill[]): Prompt[] =>
  playbooksOf(skills).map(({ name, description }) => ({ name, description, arguments: [TASK] }));

export function getPrompt(skills: readonly Skill[], name: string, task: string | undefined): GetPromptResult {
  const playbooks = playbooksOf(skills);
  const playbook = playbooks.find((other) => other.name === name);
  if (!playbook)
    throw new ProtocolError(
      ProtocolErrorCode.InvalidParams,
      `There is no prompt "${name}". The prompts are: ${playbooks.map((other) => other.name).join(", ")}.`,
    );
  const text = [playbook.body.trim(), ...(task?.trim() ? [`The task: ${task}`] : [])].join("\n\n");
  return { description: playbook.description, messages: [{ role: "user", content: { type: "text", text } }] };
}
