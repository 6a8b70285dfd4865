import { createExaminer } from "../../src/checks/create-examiner.ts";
import { buildCalls, writesOf } from "./builds.ts";
import { calculated } from "./calculated.ts";
import { built, pastedOver } from "./examinations.ts";
import { startHarness } from "./harness.ts";
import { call, calls } from "./script.ts";
import { snapshotOf } from "./workbooks.ts";

/** A whole run in which the agent builds the model, mends nothing, and is approved by the Reviewer. */
export async function runBuild({ existing, sheets, formats, iterate, summary }, lastWrites = []) {
  const setup = iterate ? [call("set_calculation", { iterate })] : [];
  const main = [calls(...setup, ...buildCalls(sheets, formats, existing), ...lastWrites), "Done."];
  const run = await startHarness(
    { main, summary },
    { snapshot: existing ? built(existing) : snapshotOf({ Sheet1: {} }) },
  );
  try {
    await run.ask("Build it.");
    const failed = run.entries("call").find(({ outcome }) => outcome.status !== "done");
    if (failed) throw new Error(`${failed.label}: ${failed.outcome.text}`);
    const { findings } = run.entries("round").at(-1).examination;
    return { verdict: run.verdict(), findings, snapshot: await run.workbook.read() };
  } finally {
    await run.close();
  }
}

/**
 * The verdict on a recorded run: rows by sheet, and tool calls as `[name, arguments]`. A trivial run has none.
 * `disguise` changes what the rules are shown of the work.
 */
export async function runRecordedBuild({ sheets, prompt, calls: recorded, summary }, disguise = (work) => work) {
  const plain = createExaminer();
  const examiner = { ...plain, examine: (work, options) => plain.examine(disguise(work), options) };
  const snapshot = calculated(Object.fromEntries(Object.entries(sheets).map(([name, rows]) => [name, { A1: rows }])));
  const main = [calls(...recorded.map(([name, input]) => call(name, input))), summary];
  const run = await startHarness({ main, summary }, { snapshot, examiner });
  try {
    await run.ask(prompt);
    const failed = run.entries("call").find(({ outcome }) => outcome.status !== "done");
    if (failed) throw new Error(`${failed.label}: ${failed.outcome.text}`);
    return run.entries("summary").at(-1)?.verdict;
  } finally {
    await run.close();
  }
}

/** The same run with a fault. `right` is the right model, calculated. */
export function runFaultyBuild(model, fault, right) {
  if (typeof fault === "string") return runBuild({ ...model, summary: fault });
  return runBuild({ ...model, summary: undefined }, writesOf(fault.paste ? pastedOver(right, fault) : fault));
}

export const objectionsOf = ({ problems, judgments, reason }) =>
  [...problems, ...judgments].map(({ issue }) => issue).concat(reason ?? []);
