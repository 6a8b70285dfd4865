import fc from "fast-check";
import { expect, test } from "vitest";
import { commit, readTargets } from "../../src/workbook/commit.ts";
import { invertAll, Transaction } from "../../src/workbook/transaction.ts";
import { startExcel } from "../simulated-excel/start.ts";
import { seed } from "../support/seed.ts";
import { snapshotOf } from "../support/workbooks.ts";
import { HOSTS } from "./hosts.ts";
import { change, format, readState, stateOf, withFirstSheet } from "./state.ts";

const start = () =>
  withFirstSheet(
    snapshotOf({
      A: {
        A1: [1, "007", { value: "=A1" }, { value: 0.5, style: { numberFormat: "0%", fill: "#FFFFFF" } }],
        A2: [{ value: "12", style: { numberFormat: "@" } }, true, { error: "#N/A" }],
        A3: ["=D1*2", { value: 3, style: { bold: true, borderBottom: { line: "double" } } }],
      },
      B: { A1: ["=SUM(A!A1:A4)", "=Inputs!A1"] },
      Inputs: { A1: [{ value: 0.25, style: { numberFormat: "0.0%" } }], A2: [7] },
    }),
    { rowLines: new Map([[1, { hidden: true }]]) },
  );

const areas = fc
  .record({ sheet: fc.constantFrom("A", "B"), top: fc.nat(3), left: fc.nat(3), rows: fc.nat(2), columns: fc.nat(2) })
  .map(({ sheet, top, left, rows, columns }) => ({ sheet, top, left, bottom: top + rows, right: left + columns }));

const contents = fc.oneof(
  fc.constant(null),
  fc
    .constantFrom(null, 0, 2.5, true, "", "text", "1e5", "=B2", "'", "-", "TRUE", { error: "#REF!" })
    .map((value) => ({ value })),
  fc.constantFrom("=Inputs!A1*2", "=SUM(Inputs!A1:A2)", '=""', "=1/0").map((formula) => ({ formula })),
);

const cellEdits = areas.chain((area) => {
  const exactly = (item, length) => fc.array(item, { minLength: length, maxLength: length });
  const rows = exactly(exactly(contents, area.right - area.left + 1), area.bottom - area.top + 1);
  return rows.map((cells) => ({ kind: "set_cells", area, cells }));
});

// Only bottom borders: a top one would replace its neighbour's in Excel, and lie beside it in a file.
const styleChanges = fc.record(
  {
    numberFormat: fc.constantFrom(null, "@", "0.00"),
    fill: fc.constantFrom(null, "#FFFFFF", "#00FF00"),
    bold: fc.constantFrom(null, true),
    fontSize: fc.constantFrom(null, 14),
    horizontal: fc.constantFrom(null, "center"),
    borderBottom: fc.constantFrom(null, { line: "thin" }, { line: "thick", color: "#FF0000" }),
  },
  { requiredKeys: [] },
);

const edits = fc.oneof(
  { weight: 4, arbitrary: cellEdits },
  { weight: 3, arbitrary: fc.record({ kind: fc.constant("format"), area: areas, change: styleChanges }) },
  fc
    .tuple(areas, fc.constantFrom(null, 30, 120))
    .map(([{ sheet, left, right }, width]) => ({ kind: "set_column_width", sheet, left, right, width })),
  fc.record({ kind: fc.constant("set_part"), name: fc.constantFrom("a", "b"), text: fc.constantFrom(null, "", "<x>") }),
  fc.constantFrom(10, 200).map((maxIterations) => ({ kind: "set_calculation", change: { maxIterations } })),
);

const batches = fc
  .tuple(fc.array(edits, { minLength: 1, maxLength: 5 }), fc.boolean())
  .map(([batch, addsSheet]) =>
    addsSheet ? [{ kind: "add_sheet", sheet: "New" }, format("New!A1", { bold: true }), ...batch] : batch,
  );

test("the hosts agree after any edits, and undo restores the start exactly", async () => {
  const [{ workbook, excel }, local] = [await startExcel(start()), await HOSTS.local(start())];
  const before = stateOf(excel.snapshot);
  const property = fc.asyncProperty(batches, async (batch) => {
    const [undo, localUndo] = [await change(workbook, ...batch), await change(local, ...batch)];
    expect(await readState(workbook)).toEqual(await readState(local));
    expect(await readState(workbook)).toEqual(stateOf(excel.snapshot));
    await change(workbook, ...undo);
    await change(local, ...localUndo);
    expect(stateOf(excel.snapshot)).toEqual(before);
    expect(await readState(local)).toEqual(before);
  });
  await fc.assert(property, { seed: seed(1), numRuns: 30, endOnFailure: true });
});

test("a failure at any action of any batch leaves the workbook as it was", async () => {
  const { workbook, excel } = await startExcel(start());
  const before = stateOf(excel.snapshot);
  let failures = 0;
  const property = fc.asyncProperty(batches, fc.nat(80), async (batch, action) => {
    await excel.settled();
    const read = await readTargets(workbook, batch);
    const inverse = invertAll(read, batch);
    excel.roundTrips = 0;
    await workbook.apply(batch, undefined, new Transaction(read, batch));
    const { roundTrips } = excel;
    await workbook.apply(inverse);
    for (let failing = 0; failing < roundTrips; failing++) {
      await excel.settled();
      const transaction = new Transaction(await readTargets(workbook, batch), batch);
      excel.failAt({ batch: failing, action });
      await expect(commit(workbook, transaction)).rejects.toThrow(/A test made this fail/);
      expect(stateOf(excel.snapshot)).toEqual(before);
      failures++;
    }
    expect(await readState(workbook)).toEqual(before);
  });
  await fc.assert(property, { seed: seed(2), numRuns: 20, endOnFailure: true });
  expect(failures).toBeGreaterThan(60);
});
