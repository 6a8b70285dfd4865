import { parseArea } from "../../src/formula/address.ts";
import { cellsIn } from "../../src/workbook/cells.ts";
import { findSheet } from "../../src/workbook/snapshot.ts";
import { buildCalls, writesOf } from "./builds.ts";
import { startHarness } from "./harness.ts";
import { call, calls } from "./script.ts";
import { snapshotOf } from "./workbooks.ts";

/** A whole run in which the agent builds the model, mends nothing, and is approved by the Reviewer. */
export async function runBuild({ sheets, formats, iterate, summary }, lastWrites = []) {
  const setup = iterate ? [call("set_calculation", { iterate })] : [];
  const main = [calls(...setup, ...buildCalls(sheets, formats), ...lastWrites), "Done."];
  const run = await startHarness({ main, summary }, { snapshot: snapshotOf({ Sheet1: {} }) });
  try {
    await run.ask("Build it.");
    const failed = run.entries("call").find(({ outcome }) => outcome.status !== "done");
    if (failed) throw new Error(`${failed.label}: ${failed.outcome.text}`);
    const { facts } = run.entries("round").at(-1).examination;
    return { verdict: run.verdict(), facts, snapshot: await run.workbook.read() };
  } finally {
    await run.close();
  }
}

function pastedOver(snapshot, { paste, decimals }) {
  const area = parseArea(paste);
  const rows = [];
  for (const { row, cell } of cellsIn(findSheet(snapshot, area.sheet), area)) {
    rows[row - area.top] ??= [];
    rows[row - area.top].push(decimals === undefined ? cell.value : Number(cell.value.toFixed(decimals)));
  }
  return [call("write_range", { range: paste, cells: rows })];
}

/** The same run with a fault. `right` is the right model, calculated. */
export function runFaultyBuild(model, fault, right) {
  if (typeof fault === "string") return runBuild({ ...model, summary: fault });
  return runBuild({ ...model, summary: undefined }, fault.paste ? pastedOver(right, fault) : writesOf(fault));
}

export const objectionsOf = ({ problems, judgments, reason }) =>
  [...problems, ...judgments].map(({ issue }) => issue).concat(reason ?? []);
