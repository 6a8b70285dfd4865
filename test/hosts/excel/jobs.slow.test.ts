import { expect, test } from "vitest";
import { recalculate } from "../../../src/calc/recalculate.ts";
import { AWKWARD } from "../../simulated-excel/quirks.ts";
import { buildCalls } from "../../support/builds.ts";
import { until } from "../../support/harness.ts";
import { FAULTS, inheritedModel, OUTPUTS } from "../../support/inherited-model.ts";
import { PROPERTY, THREE_STATEMENTS } from "../../support/reference-models.ts";
import { call, calls } from "../../support/script.ts";
import { snapshotOf, valueIn } from "../../support/workbooks.ts";
import { stateOf } from "../state.ts";
import { inExcel } from "./in-excel.ts";

// Whole jobs, in an Excel that does every awkward thing at once. Rolling a model forward is in tools/roll-forward.

const withoutParts = ({ snapshot }) => ({ ...stateOf(snapshot), parts: {} });

async function built(build, summary) {
  const run = await inExcel(snapshotOf({ Sheet1: {} }), AWKWARD, {}, { main: [calls(...build), "Done."], summary });
  const start = withoutParts(run.excel);
  await run.ask("Build it.");
  expect(run.verdict()).toMatchObject({ kind: "verified", problems: [], judgments: [] });
  expect(run.entries("card").map(({ status, detail }) => [status, detail])).toEqual([["applied", undefined]]);
  async function expectUndone() {
    const { changes } = run.assistant;
    for (const { id } of changes.journal.get().toReversed()) await changes.undo(id);
    expect(withoutParts(run.excel)).toEqual(start);
  }
  const rowOf = (sheet, columns, row, decimals) =>
    [...columns].map((column) => Number(valueIn(run.excel.snapshot, `${sheet}!${column}${row}`).toFixed(decimals)) + 0);
  return { ...run, expectUndone, rowOf };
}

test("three statements with a revolver", async () => {
  const { sheets, formats } = THREE_STATEMENTS;
  const build = [call("set_calculation", { iterate: true }), ...buildCalls(sheets, formats)];
  const { rowOf, tool, value, expectUndone } = await built(build, "Final cash is 189.14 (Model!G23).");
  expect(rowOf("Model", "CDEFG", 10, 2)).toEqual([89.35, 92.9, 103.92, 122.2, 139.81]);
  expect(rowOf("Model", "CDEFG", 30, 2)).toEqual([61.55, 80.73, 23.84, 0, 0]);
  await tool("write_range", { range: "Inputs!B4", cells: [[0.3]] });
  expect([await value("Model!G30"), await value("Model!B35")]).toEqual([expect.closeTo(410.72, 1), "OK"]);
  await tool("write_range", { range: "Model!E23", cells: [[75]] });
  expect(await value("Model!B35")).toBe("ERROR");
  await expectUndone();
});

test("an inherited model is audited without a trace, and mended", async () => {
  const { assistant, chat, excel } = await inExcel(inheritedModel(), AWKWARD);
  const { findings: view } = assistant;
  const scanned = () => until(view.scan, (scan) => scan.state === "done" && !scan.outdated && scan);
  view.start();
  const { findings } = await scanned();
  expect(FAULTS.filter(({ cells }) => !findings.some((finding) => finding.cells[0] === cells))).toEqual([]);
  expect(excel.writes).toBe(0);
  for (let fixed = 0; fixed < FAULTS.length; fixed++) {
    view.fix((await scanned()).findings.find(({ edits }) => edits));
    await chat.idle();
  }
  const clean = recalculate(inheritedModel([]));
  for (const cell of OUTPUTS) expect(valueIn(excel.snapshot, cell)).toBeCloseTo(valueIn(clean, cell), 3);
});

test("a property is underwritten", async () => {
  const sensitivity = {
    output: "Returns!B12",
    down_input: "Inputs!B7",
    down_values: [0.0575, 0.0625, 0.0675],
    across_input: "Inputs!B4",
    across_values: [0.02, 0.03, 0.04],
  };
  const build = [
    ...buildCalls(PROPERTY.sheets, PROPERTY.formats),
    call("write_range", { range: "Returns!A16", sensitivity }),
  ];
  const { rowOf, tool, value, expectUndone } = await built(build, "The levered IRR is 8.79% (Returns!B12).");
  expect([await value("Debt!B5"), await value("Debt!B6")]).toEqual([expect.closeTo(12_656_866, 0), "By DSCR"]);
  expect([18, 19, 20].map((row) => rowOf("Returns", "BCD", row, 4))).toEqual([
    [0.1, 0.1227, 0.1446],
    [0.0638, 0.0879, 0.1109],
    [0.0285, 0.0541, 0.0784],
  ]);
  await tool("write_range", { range: "Inputs!B12", cells: [[0.055]] });
  expect([await value("Returns!B12"), await value("Debt!B6")]).toEqual([expect.closeTo(0.104, 3), "By LTV"]);
  await expectUndone();
});
