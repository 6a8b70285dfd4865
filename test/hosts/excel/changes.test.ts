import fc from "fast-check";
import { expect, test } from "vitest";
import { startExcel } from "../../simulated-excel/start.ts";
import { seed } from "../../support/seed.ts";
import { area, setCells, snapshotOf, valueIn } from "../../support/workbooks.ts";
import { change, eventsOf, format, stateOf, withFirstSheet } from "../state.ts";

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

test.each([{}, { missesCalculatedEvents: true }, { hidesCalculatedCells: true }])(
  "whatever the user and we enter, the next read is what Excel holds (%o)",
  async (quirks) => {
    const addresses = fc.tuple(
      fc.constantFrom("A", "B", "C"),
      fc.constantFrom(..."ABCD"),
      fc.integer({ min: 1, max: 4 }),
    );
    const entries = fc.constantFrom(
      ...[0, 2, 3, "text", "", "=1/A!A1", "=A!A1+1", "=SUM(A!A1:B4)", "=COUNTA(B!A:B)", '=IF(A!A1>2,"","#N/A")'],
      ...["=SEQUENCE(MAX(1,N(A!A1)))", '=INDIRECT("A!B2")', "=Rate*2", "=B!B2"],
    );
    const steps = fc.record({
      at: addresses,
      entry: entries,
      isOurs: fc.boolean(),
      inserts: fc.nat(7),
      reads: fc.boolean(),
    });
    const property = fc.asyncProperty(fc.array(steps, { minLength: 6, maxLength: 12 }), async (drawn) => {
      const names = [{ name: "Rate", formula: "=A!$A$1" }];
      const given = snapshotOf({ A: { A1: 1 }, B: { B2: "=SEQUENCE(A!A1+1)" }, C: { A1: "=B!B4" } }, { names });
      const { workbook, excel } = await startExcel(given, quirks);
      await workbook.read();
      for (const { at, entry, isOurs, inserts, reads } of drawn) {
        const address = `${at[0]}!${at[1]}${at[2]}`;
        const insert = { kind: "insert_lines", sheet: at[0], axis: "rows", first: 0, last: 0 };
        if (inserts === 7) await (isOurs ? workbook.apply([insert]) : excel.edit(insert));
        else
          await (isOurs
            ? workbook.apply([setCells(address, [[entry === "" ? null : entry]])])
            : excel.type(address, entry));
        await excel.settled();
        if (reads) expect(stateOf(await workbook.read())).toEqual(stateOf(excel.snapshot));
      }
      expect(stateOf(await workbook.read())).toEqual(stateOf(excel.snapshot));
    });
    await fc.assert(property, { seed: seed(6), numRuns: 15, endOnFailure: true });
  },
);

test("after a write, only the results that depend on it are asked for", async () => {
  const column = (formula) => ({ A1: Array.from({ length: 500 }, () => [formula]) });
  const { workbook, excel } = await startExcel(
    snapshotOf({ S: { A1: [1, 1] }, Fed: column("=S!$A$1"), Apart: column("=S!$B$1") }),
  );
  await workbook.read();
  const bytesOf = async (work) => {
    excel.bytes = 0;
    await work();
    return excel.bytes;
  };
  const idle = await bytesOf(() => workbook.read());
  await workbook.apply([setCells("S!A1", [[2]])]);
  // Each result is `[2],`.
  expect((await bytesOf(() => workbook.read())) - idle).toBeLessThan(500 * 4 + 1000);
  expect(valueIn(await workbook.read(), "Fed!A500")).toBe(2);
});
