import type { Mode } from "../../agent/entries.ts";
import type { Role } from "../../agent/role.ts";
import type { Tool } from "../../agent/tool.ts";
import { spawnSubagent } from "../../tools/spawn-subagent.ts";
import { CONTROL_TOOLS, WORKBOOK_TOOLS } from "../../tools/tool-sets.ts";

/** The main agent's tools for a run that starts in this mode. If the mode changes in mid-run, the gate enforces it. */
export function mainTools(mode: Mode, roles: readonly Role[]): Tool[] {
  return [
    ...WORKBOOK_TOOLS.filter(({ kind }) => mode === "work" || kind === "read"),
    spawnSubagent(roles),
    ...CONTROL_TOOLS[mode],
  ];
}
