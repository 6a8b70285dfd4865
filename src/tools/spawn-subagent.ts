import { z } from "zod";
import { TASKS_PER_DISPATCH } from "../agent/delegation.ts";
import { DEFAULT_TURNS, MOST_TURNS, type Role } from "../agent/role.ts";
import { type ControlTool, controlTool } from "../agent/tool.ts";

const task = z.object({
  role: z.string(),
  task: z.string().min(1).describe("The whole brief: goal, ranges, figures, conventions, and what to report"),
  max_turns: z.number().nullish().describe(`${DEFAULT_TURNS} by default, ${MOST_TURNS} at most`),
});

export function spawnSubagent(roles: readonly Role[]): ControlTool {
  return controlTool({
    name: "spawn_subagent",
    description: [
      `Runs up to ${TASKS_PER_DISPATCH} sub-agents at once, and returns their reports. Each sees only its task, nothing of this conversation. Roles:`,
      ...roles.map(({ name, description }) => `- ${name}: ${description}`),
    ].join("\n"),
    input: z.object({ tasks: z.array(task).min(1) }),
    label: ({ tasks }) => `spawn_subagent: ${tasks.map(({ role }) => role).join(", ")}`,
    control: ({ tasks }, controls) =>
      controls.delegate(tasks.map(({ role, task, max_turns }) => ({ role, task, maxTurns: max_turns ?? undefined }))),
  });
}
