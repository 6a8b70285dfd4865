import { expect, test } from "vitest";
import { startExcel } from "../../simulated-excel/start.ts";
import { area, setCells, snapshotOf, valueIn } from "../../support/workbooks.ts";
import { change, eventsOf, format, withFirstSheet } from "../state.ts";

const chain = () =>
  snapshotOf(
    {
      "In put": { A1: 1 },
      Direct: { A1: "='In put'!A1" },
      Onward: { A1: "=Direct!A1" },
      Named: { A1: "=Twice" },
      Indirect: { A1: '=INDIRECT("Dir"&"ect!A1")' },
      Spanning: { A1: "=SUM(Direct:Onward!A1)/2" },
      Apart: { A1: [5, '=A1&"Direct"'] },
    },
    {
      names: [
        { name: "Twice", formula: "=Rate*1" },
        { name: "Rate", formula: "='In put'!$A$1" },
      ],
    },
  );
const firstCells = (snapshot) => snapshot.sheets.map(({ rows }) => rows.get(0).get(0).value);

test.each([
  ["the user's", ({ excel }) => excel.type("'In put'!A1", 2)],
  ["our", ({ workbook }) => workbook.apply([setCells("'In put'!A1", [[2]])])],
])("%s write outdates every dependent sheet and no other, with no event for the results", async (_, write) => {
  const { workbook, excel } = await startExcel(chain(), { missesCalculatedEvents: true });
  await workbook.read();
  excel.quirks.missesEvents = true;
  await excel.type("Apart!A1", 6);
  excel.quirks.missesEvents = false;
  await write({ workbook, excel });
  expect(firstCells(await workbook.read())).toEqual([2, 2, 2, 2, 2, 2, 5]);
});

test("a recalculation that only onCalculated reports is seen", async () => {
  const { workbook, excel } = await startExcel(snapshotOf({ S: { A1: "=RAND()" } }));
  const before = valueIn(await workbook.read(), "S!A1");
  excel.book.calculateNow();
  await excel.settled();
  expect(valueIn(await workbook.read(), "S!A1")).not.toBe(before);
});

test("a fresh look at a target finds an edit that sent no event, and what followed from it", async () => {
  const { workbook, excel } = await startExcel(chain(), { missesEvents: true });
  await workbook.read();
  await excel.type("'In put'!A1", 3);
  expect(valueIn(await workbook.read(), "Onward!A1")).toBe(1);
  expect(valueIn(await workbook.read({ fresh: [area("'In put'!A1")] }), "Onward!A1")).toBe(3);
});

test("renames, names, new sheets, removed sheets and protection are seen without any event", async () => {
  const { workbook, excel } = await startExcel(snapshotOf({ Old: { A1: 1 }, Gone: {} }), { missesEvents: true });
  await workbook.read();
  excel.changeSilently((snapshot) => ({
    ...withFirstSheet(snapshot, { name: "New" }),
    names: [{ name: "X", formula: "=1" }],
  }));
  await excel.edit({ kind: "add_sheet", sheet: "Added" }, setCells("Added!A1", [[2]]), {
    kind: "remove_sheet",
    sheet: "Gone",
  });
  expect(await workbook.read()).toMatchObject({
    names: [{ name: "X" }],
    sheets: [{ id: "sheet1", name: "New" }, { name: "Added" }],
  });
  excel.protect("New");
  const snapshot = await workbook.read();
  expect([snapshot.sheets[0].protected, ...firstCells(snapshot)]).toEqual([true, 1, 2]);
});

test("the user's changes are reported as theirs, and the echoes of ours are not", async () => {
  const { workbook, excel } = await startExcel(snapshotOf({ S: {} }));
  const events = eventsOf(workbook);
  await change(workbook, { kind: "add_sheet", sheet: "T" }, setCells("T!A1", [[1]]), format("T!A1", { bold: true }));
  await excel.type("T!A1", 2);
  await excel.edit(format("S!B2", { bold: true }));
  expect(events).toEqual([
    { kind: "changed", by: "crossfoot" },
    { kind: "changed", by: "user", areas: [area("T!A1")] },
    { kind: "changed", by: "user", areas: [area("S!B2")] },
  ]);
});

test("a selection may have several areas, or none", async () => {
  const { workbook, excel } = await startExcel(snapshotOf({ "a,b": {} }));
  const events = eventsOf(workbook);
  const addresses = ["'a,b'!A1:B2", "'a,b'!D:D"];
  await excel.select(...addresses);
  expect(await workbook.selection()).toEqual(addresses.map(area));
  await expect.poll(() => events).toEqual([{ kind: "selected", areas: addresses.map(area) }]);
  await excel.select();
  expect(await workbook.selection()).toEqual([]);
});

test("a cell on a hidden sheet cannot be selected", async () => {
  const { workbook } = await startExcel(withFirstSheet(snapshotOf({ S: {}, T: {} }), { visibility: "hidden" }));
  await expect(workbook.select(area("S!A1"))).rejects.toThrow("S!A1 is on a hidden sheet");
});

test("the file's address follows Save As", async () => {
  const { workbook, excel } = await startExcel(snapshotOf({ S: {} }), { url: "Book1" });
  expect(await workbook.location()).toBeUndefined();
  excel.saveAs("C:\\Models\\Plan.xlsx");
  expect([await workbook.location(), (await workbook.read()).name]).toEqual(["C:\\Models\\Plan.xlsx", "Plan.xlsx"]);
});
