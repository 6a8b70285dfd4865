import { expect, test } from "vitest";
import { openLocalWorkbook } from "../../src/hosts/local/local-workbook.ts";
import { buildCalls } from "../support/builds.ts";
import { PROPERTY, THREE_STATEMENTS } from "../support/reference-models.ts";
import { call, calls, write } from "../support/script.ts";
import { harness } from "../support/test-harness.ts";
import { snapshotOf } from "../support/workbooks.ts";

// The expected figures were worked out apart from Crossfoot, in Python.

const blank = () => ({ snapshot: snapshotOf({ Sheet1: {} }) });

async function rowOf(run, sheet, columns, row, decimals) {
  const values = await Promise.all([...columns].map((column) => run.value(`${sheet}!${column}${row}`)));
  return values.map((value) => Number(value.toFixed(decimals)) + 0);
}

test("three statements with a revolver reach their figures, balance under stress, and trip their check", async () => {
  const { sheets, formats } = THREE_STATEMENTS;
  const build = calls(call("set_calculation", { iterate: true }), ...buildCalls(sheets, formats));
  const run = await harness({ main: [build, "Done."], summary: "Final cash is 189.14 (Model!G23)." }, blank());
  await run.ask("Build a three-statement model.");

  expect(run.verdict()).toMatchObject({ kind: "verified", problems: [], judgments: [] });
  expect(run.verdict().checked.join("\n")).toMatch(/inputs moved on the calculation copy, using [\d,]+ of 250,000/);
  expect(await rowOf(run, "Model", "CDEFG", 10, 2)).toEqual([89.35, 92.9, 103.92, 122.2, 139.81]);
  expect(await rowOf(run, "Model", "CDEFG", 30, 2)).toEqual([61.55, 80.73, 23.84, 0, 0]);
  expect(await run.value("Model!G23")).toBeCloseTo(189.14, 2);
  expect((await run.tool("run_checks")).text).toContain("Checks: 7 pass, 0 fail");

  const cases = await run.tool("what_if", {
    inputs: ["Inputs!B16", "Inputs!B4"],
    scenarios: [
      [0, null],
      [null, 0.3],
    ],
    outputs: ["Model!G23", "Model!G30"],
  });
  expect(cases.text).toMatch(/= 0: 184\.6[23]\d* \| 0\n/);
  expect(cases.text).toMatch(/= 30%: 50 \| 410\.7[12]/);
  expect(cases.text).toContain("No new error, and no check starts to fail.");

  await run.tool("write_range", { range: "Model!E23", cells: [[75]] });
  expect(await run.value("Model!B35")).toBe("ERROR");
  expect(run.entries("card").at(-1).effect.failingChecks).toContainEqual({ cell: "Model!B35", label: "Master check" });
});

const GRID = {
  output: "Returns!B12",
  down_input: "Inputs!B7",
  down_values: [0.0575, 0.0625, 0.0675],
  across_input: "Inputs!B4",
  across_values: [0.02, 0.03, 0.04],
};

async function underwritten(...later) {
  const table = call("write_range", { range: "Returns!A16", sensitivity: GRID });
  const main = [calls(...buildCalls(PROPERTY.sheets, PROPERTY.formats), table), "Done.", ...later];
  const run = await harness({ main }, blank());
  await run.ask("Underwrite the property.");
  return run;
}

test("a property and its sensitivity grid are built in one message, and reach their figures", async () => {
  const run = await underwritten();
  expect(run.entries("card")).toHaveLength(1);
  expect(run.verdict()).toMatchObject({ kind: "verified", judgments: [] });
  expect(await run.value("Debt!B5")).toBeCloseTo(12_656_866, 0);
  expect(await run.value("Debt!B6")).toBe("By DSCR");
  expect(await run.value("Debt!B10")).toBeCloseTo(7_743_134, 0);
  expect(await run.value("Debt!B8")).toBeCloseTo(11_848_216, 0);
  expect(await run.value("Returns!B11")).toBeCloseTo(0.0741, 4);
  expect(await run.value("Returns!B12")).toBeCloseTo(0.0879, 4);
  expect(await run.value("Returns!B13")).toBeCloseTo(1.49, 2);

  expect(await run.value("Returns!A16")).toBe(
    "Snapshot, not live: Levered IRR by Exit cap rate (down) and NOI growth (across)",
  );
  expect(await Promise.all([18, 19, 20].map((row) => rowOf(run, "Returns", "BCD", row, 4)))).toEqual([
    [0.1, 0.1227, 0.1446],
    [0.0638, 0.0879, 0.1109],
    [0.0285, 0.0541, 0.0784],
  ]);
  const table = run.entries("call").findLast(({ call }) => call.name === "write_range");
  expect(table.outcome.text).toContain("6.25% | 6.38% | 8.79% | 11.09%");
  expect((await run.cell("Returns!C19")).style.numberFormat).toBe("0.00%");
  expect([await run.value("Inputs!B7"), await run.value("Inputs!B4")]).toEqual([0.0625, 0.03]);

  const cheaper = await run.tool("what_if", {
    inputs: ["Inputs!B12"],
    scenarios: [[0.055]],
    outputs: ["Debt!B6", "Returns!B12"],
  });
  expect(cheaper.text).toMatch(/"By LTV" \| 10\.(39[5-9]|40)/);
});

test("the card shows the IRR moving, and the grid is then outdated everywhere until it is made again", async () => {
  const run = await underwritten(
    calls(write("Inputs!B12", [[0.055]]), write("Inputs!B6", [[0.02]]), write("Inputs!C12", [["Quoted"]])),
    "Done.",
  );
  await run.ask("Use 5.5% interest.");
  const { outputs } = run.entries("card").at(-1).effect;
  expect(outputs[0]).toEqual({
    cell: "Returns!B12",
    label: "Levered IRR",
    before: "8.79%",
    after: "10.40%",
    pinned: false,
  });
  expect(run.verdict().kind).toBe("needs-judgment");
  expect(run.verdict().judgments[0].issue).toMatch(
    /outdated: Returns!C19 shows 8.79% where the model now gives 10.40%/,
  );
  expect((await run.tool("run_checks")).text).toContain("is outdated");
  expect((await run.tool("inspect_workbook", { scope: "findings" })).text).toContain("is outdated");

  await run.tool("write_range", { range: "Returns!A16", sensitivity: GRID });
  expect(await run.value("Returns!C19")).toBeCloseTo(0.104, 4);
  expect((await run.tool("run_checks")).text).not.toContain("outdated");
});

test("the live grid is a data table with the same figures, which follows the model and is saved as one", async () => {
  const table = call("write_range", { range: "Inputs!A16", sensitivity: GRID, live: true });
  const main = [calls(...buildCalls(PROPERTY.sheets, PROPERTY.formats), table), "Done."];
  const run = await harness({ main }, blank());
  await run.ask("Underwrite the property.");
  expect(run.verdict()).toMatchObject({ kind: "verified", judgments: [] });
  const saved = await harness({}, { workbook: await openLocalWorkbook(await run.workbook.save(), "property.xlsx") });
  expect(await saved.cell("Inputs!B18")).toMatchObject({ formula: "=TABLE(B4,B7)", span: { rows: 3, columns: 3 } });
  expect(await Promise.all([18, 19, 20].map((row) => rowOf(saved, "Inputs", "BCD", row, 4)))).toEqual([
    [0.1, 0.1227, 0.1446],
    [0.0638, 0.0879, 0.1109],
    [0.0285, 0.0541, 0.0784],
  ]);
  expect([await saved.value("Inputs!B7"), await saved.value("Inputs!B4")]).toEqual([0.0625, 0.03]);

  await saved.tool("write_range", { range: "Inputs!B12", cells: [[0.055]] });
  expect(await saved.value("Inputs!C19")).toBeCloseTo(0.104, 4);
  expect((await saved.tool("run_checks")).text).not.toContain("outdated");
});

test("a table builds on an input that the same card changes", async () => {
  const table = call("write_range", { range: "Returns!A16", sensitivity: GRID });
  const run = await underwritten(calls(write("Inputs!B12", [[0.055]]), table), "Done.");
  await run.ask("Use 5.5% interest, and refresh the table.");
  expect(await run.value("Returns!C19")).toBeCloseTo(0.104, 4);
  expect(run.verdict().kind).toBe("verified");
});
