import { uniqBy } from "es-toolkit";
import type { Mode } from "../agent/entries.ts";
import type { Role } from "../agent/role.ts";
import type { ControlTool, ProposeTool, ReadTool, Tool, WorkbookTool } from "../agent/tool.ts";
import { askUser } from "./ask-user.ts";
import { compareVersions } from "./compare-versions.ts";
import { createSheet } from "./create-sheet.ts";
import { editCells } from "./edit-cells.ts";
import { editStructure } from "./edit-structure.ts";
import { enterPlanMode } from "./enter-plan-mode.ts";
import { findSkill } from "./find-skill.ts";
import { formatRange } from "./format-range.ts";
import { getSelection } from "./get-selection.ts";
import { importAttachment } from "./import-attachment.ts";
import { inspectWorkbook } from "./inspect-workbook.ts";
import { loadSkill } from "./load-skill.ts";
import { readAttachment } from "./read-attachment.ts";
import { readSkillResource } from "./read-skill-resource.ts";
import { readWorkbookMemory } from "./read-workbook-memory.ts";
import { runChecks } from "./run-checks.ts";
import { runScript } from "./run-script.ts";
import { saveChecks } from "./save-checks.ts";
import { screenshot } from "./screenshot.ts";
import { setCalculation } from "./set-calculation.ts";
import { setChart } from "./set-chart.ts";
import { setName } from "./set-name.ts";
import { setPage } from "./set-page.ts";
import { setPivot } from "./set-pivot.ts";
import { setRule } from "./set-rule.ts";
import { spawnSubagent } from "./spawn-subagent.ts";
import { submitPlan } from "./submit-plan.ts";
import { traceDependencies } from "./trace-dependencies.ts";
import { undo } from "./undo.ts";
import { updateChecklist } from "./update-checklist.ts";
import { updateWorkbookMemory } from "./update-workbook-memory.ts";
import { whatIf } from "./what-if.ts";
import { writeRange } from "./write-range.ts";

export const READ_SET: readonly ReadTool[] = [
  inspectWorkbook,
  getSelection,
  screenshot,
  traceDependencies,
  findSkill,
  loadSkill,
  readSkillResource,
  readWorkbookMemory,
];

export const TESTING_TOOLS: readonly ReadTool[] = [runChecks, whatIf];

export const BUILDING_TOOLS: readonly ProposeTool[] = [writeRange, formatRange, createSheet];

/** All that a sub-agent could hold. */
export const WORKBOOK_TOOLS: readonly WorkbookTool[] = [
  ...READ_SET,
  ...TESTING_TOOLS,
  ...BUILDING_TOOLS,
  editStructure,
  editCells,
  setName,
  setRule,
  setChart,
  setPivot,
  setPage,
  runScript,
  readAttachment,
  importAttachment,
  compareVersions,
  saveChecks,
  setCalculation,
  updateWorkbookMemory,
];

const CONTROL_TOOLS: Readonly<Record<Mode, readonly ControlTool[]>> = {
  work: [undo, enterPlanMode, submitPlan, updateChecklist, askUser],
  plan: [submitPlan, updateChecklist, askUser],
};

/**
 * The main agent's tools for a run that starts in this mode. If the mode changes in mid-run, the gate enforces it.
 * Added tools come last, so that they disturb no cached prompt and can take no other tool's name.
 */
export function mainTools(mode: Mode, roles: readonly Role[], added: readonly Tool[]): Tool[] {
  const all = [...WORKBOOK_TOOLS, spawnSubagent(roles), ...CONTROL_TOOLS[mode], ...added];
  return uniqBy(all, ({ name }) => name).filter(({ kind }) => mode === "work" || kind !== "propose");
}
