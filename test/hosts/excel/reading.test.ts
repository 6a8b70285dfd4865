import { describe, expect, test } from "vitest";
import { formatPosition } from "../../../src/formula/address.ts";
import { cellsIn } from "../../../src/workbook/cells.ts";
import { startExcel } from "../../simulated-excel/start.ts";
import { area, cellOf, setCells, snapshotOf, valueIn } from "../../support/workbooks.ts";
import { change, format, withFirstSheet } from "../state.ts";

const numbers = (rows, columns) =>
  Array.from({ length: rows }, (_, row) => Array.from({ length: columns }, (_, column) => row * columns + column));
const rect = (address) => {
  const { sheet: _, ...sides } = area(`S!${address}`);
  return sides;
};

async function tripsOf(excel, work) {
  excel.roundTrips = 0;
  await work();
  await excel.settled();
  return excel.roundTrips;
}

describe("round trips", () => {
  test.each([1, 12])("a workbook of %i sheets takes 3, and 1 once it is cached", async (count) => {
    const sheets = Array.from({ length: count }, (_, index) => [
      `S${index}x`,
      { A1: numbers(200, 20), V1: "=SEQUENCE(3)" },
    ]);
    const { workbook, excel } = await startExcel(snapshotOf(Object.fromEntries(sheets), { parts: { memory: "x" } }));
    expect(await tripsOf(excel, () => workbook.read())).toBe(3);
    expect(await tripsOf(excel, () => workbook.read())).toBe(1);
    expect(excel.calls).not.toContain("Formulas");
    expect(excel.calls).not.toContain("GetCellProperties");
  });

  test("a stray cell in the last corner costs one more, and no blanks are read on the way", async () => {
    const { workbook, excel } = await startExcel(snapshotOf({ S: { A1: numbers(9, 9), XFD1048576: "x" } }), {
      cellLimit: 81,
    });
    expect(await tripsOf(excel, () => workbook.read())).toBe(4);
    const snapshot = await workbook.read({ formats: [area("S!A:XFD")] });
    expect([...cellsIn(snapshot.sheets[0])]).toHaveLength(82);
    expect(snapshot.unread).toEqual([]);
  });

  test("a write of 2,000 cells takes 2", async () => {
    const { workbook, excel } = await startExcel(snapshotOf({ S: {} }));
    await workbook.read();
    expect(await tripsOf(excel, () => workbook.apply([setCells("S!A1", numbers(100, 20))]))).toBe(2);
    expect(valueIn(excel.snapshot, "S!T100")).toBe(1999);
  });
});

describe("limits", () => {
  test.each([{ payloadLimit: 20_000 }, { cellLimit: 7 }])(
    "reads and writes are retried smaller under %o",
    async (limit) => {
      const { workbook, excel } = await startExcel(snapshotOf({ S: { A1: numbers(60, 30) } }), limit);
      const { rows } = (await workbook.read()).sheets[0];
      expect([...rows].map(([row, cells]) => [row, [...cells]])).toEqual(
        [...excel.snapshot.sheets[0].rows].map(([row, cells]) => [row, [...cells]]),
      );
      const texts = numbers(10, 5).map((row) => row.map((number) => `${number}`.padEnd(900, "x")));
      await change(workbook, setCells("S!A1", texts));
      expect(valueIn(excel.snapshot, "S!E10")).toBe(texts[9][4]);
    },
  );

  test("a cell that cannot be passed at all is named", async () => {
    const { workbook } = await startExcel(snapshotOf({ S: { A1: [1, "x".repeat(30_000)] } }), { payloadLimit: 20_000 });
    await expect(workbook.read()).rejects.toThrow("S!B1 holds more than Excel passes at once");
  });

  test("what is beyond the limit on cells is listed, and is read when it is about to be written", async () => {
    // Every tenth row and column, so that there is little emptiness to leave out.
    const scattered = numbers(260, 100).flatMap((row, down) =>
      row.map((_, across) => ({ row: down * 10, column: across * 10 })),
    );
    const cells = Object.fromEntries(scattered.map((position) => [formatPosition(position), position.row]));
    const { workbook } = await startExcel(snapshotOf({ Data: cells, Model: { A1: 1 } }));
    const snapshot = await workbook.read();
    expect(valueIn(snapshot, "Model!A1")).toBe(1);
    expect(snapshot.unread[0].reason).toMatch(/at most 2,000,000 cells/);
    expect(valueIn(snapshot, "Data!A2591")).toBe(null);
    expect(valueIn(await workbook.read({ fresh: [area("Data!A2591")] }), "Data!A2591")).toBe(2590);
  });

  test("a read that fails at any batch spoils no later one", async () => {
    const { workbook, excel } = await startExcel(snapshotOf({ S: { A1: 0 }, T: { A1: "=S!A1" } }));
    for (let batch = 0; batch < 4; batch++) {
      await excel.type("S!A1", batch + 1);
      excel.failAt({ batch });
      await workbook.read({ formats: [area("S!A1")] }).catch(() => {});
      excel.stopFailing();
      expect(valueIn(await workbook.read(), "T!A1")).toBe(batch + 1);
    }
  });

  test("a read waits for a calculation, but not for one that is pending for ever", async () => {
    const { workbook, excel } = await startExcel(snapshotOf({ S: { A1: 1 } }), { calculationState: "Calculating" });
    const reading = workbook.read();
    await expect.poll(() => excel.roundTrips).toBeGreaterThan(2);
    await excel.type("S!A1", 2);
    excel.quirks.calculationState = "Pending";
    expect(valueIn(await reading, "S!A1")).toBe(2);
  });
});

describe("cells", () => {
  test("text is told from errors, formulas and blanks", async () => {
    const given = ["#N/A", { error: "#N/A" }, { value: "=A1" }, '=""', null, ""];
    const snapshot = await (await startExcel(snapshotOf({ S: { A1: given } }))).workbook.read();
    expect([..."ABCDEF"].map((column) => cellOf(snapshot, `S!${column}1`))).toEqual([
      { value: "#N/A" },
      { value: { error: "#N/A" } },
      { value: "=A1" },
      { value: "", formula: '=""' },
      undefined,
      { value: "" },
    ]);
  });

  test("the hidden names that Excel makes for itself are left out", async () => {
    const names = [{ name: "_xlfn.SINGLE", formula: "=#NAME?", hidden: true }];
    expect((await (await startExcel(snapshotOf({ S: {} }, { names }))).workbook.read()).names).toEqual([]);
  });

  test("a formula whose result is its own text is restored as a formula", async () => {
    const { workbook, excel } = await startExcel(snapshotOf({ S: { A1: ["=B1", { value: "=B1" }] } }));
    await change(workbook, ...(await change(workbook, setCells("S!A1", [[1, 2]]))));
    expect([cellOf(excel.snapshot, "S!A1").formula, cellOf(excel.snapshot, "S!B1")]).toEqual(["=B1", { value: "=B1" }]);
  });

  test.each([false, true])(
    "spills that touch are told apart (children show in formulas: %s)",
    async (spillsShowInFormulas) => {
      const given = snapshotOf({ S: { B1: "=SEQUENCE(2)", A3: "=SEQUENCE(2,2)", E1: ["=1", 5] } });
      const { workbook, excel } = await startExcel(given, { spillsShowInFormulas });
      expect((await workbook.read()).sheets[0].rows).toEqual(excel.snapshot.sheets[0].rows);
    },
  );

  test("empty text under a formula is not taken for its spill", async () => {
    const { workbook, excel } = await startExcel(snapshotOf({ S: { A1: [["=1"], [""]], C1: "=SEQUENCE(2)" } }));
    expect((await workbook.read()).sheets[0].rows).toEqual(excel.snapshot.sheets[0].rows);
  });

  test("a legacy array is told from a formula that is merely repeated", async () => {
    const array = { formula: "=D1:D2*2", mode: "array", span: { rows: 2, columns: 1 } };
    const { workbook } = await startExcel(
      snapshotOf({
        S: {
          A1: [
            [array, "=$D$1", null, 1],
            [null, "=$D$1", null, 2],
          ],
        },
      }),
    );
    const snapshot = await workbook.read();
    expect([cellOf(snapshot, "S!A1"), cellOf(snapshot, "S!A2")]).toEqual([
      { ...array, value: 2 },
      { value: 4, spilled: true },
    ]);
    expect(cellOf(snapshot, "S!B2")).toEqual({ value: 1, formula: "=$D$1" });
  });
});

describe("formats", () => {
  test("merges are asked for only for a change, and are found from outside the area", async () => {
    const { workbook, excel } = await startExcel(
      withFirstSheet(snapshotOf({ S: { A1: "Title" } }), { merges: [rect("A1:D2")] }),
    );
    await workbook.read({ fresh: [area("S!A1:D2")] });
    expect(excel.calls).not.toContain("GetMergedAreasOrNullObject");
    expect((await workbook.read({ fresh: [], formats: [area("S!C2")] })).sheets[0].merges).toEqual([rect("A1:D2")]);
  });

  test("more than 512 merges are all found", async () => {
    const merges = Array.from({ length: 600 }, (_, row) => rect(`A${row + 1}:B${row + 1}`));
    const { workbook } = await startExcel(withFirstSheet(snapshotOf({ S: {} }), { merges }));
    expect((await workbook.read({ fresh: [], formats: [area("S!A1:B600")] })).sheets[0].merges).toEqual(merges);
  });

  test("whole columns end with the cells, and a sheet that is not there is passed over", async () => {
    const lines = { rowLines: new Map([[1, { hidden: true }]]), columnLines: new Map([[2, { size: 99 }]]) };
    const { workbook } = await startExcel(withFirstSheet(snapshotOf({ S: { B3: 1 } }), lines));
    const areas = [area("s!B:C"), area("Later!A1")];
    expect((await workbook.read({ fresh: areas, formats: areas })).sheets[0]).toMatchObject({
      ...lines,
      formatsRead: [rect("B1:C3")],
    });
  });

  test("formats outlast a change of values, but not one of formats", async () => {
    const { workbook, excel } = await startExcel(snapshotOf({ S: { A1: { value: 1, style: { bold: true } } } }));
    const before = await workbook.read({ formats: [area("S!A1:B2")] });
    expect(await workbook.read({ fresh: true, formats: [area("S!A1")] })).toBe(before);
    await excel.type("S!A1", "5%");
    expect(cellOf(await workbook.read(), "S!A1")).toEqual({ value: 0.05, style: { bold: true, numberFormat: "0%" } });
    await excel.edit(format("S!A1", { bold: null }));
    expect((await workbook.read()).sheets[0].formatsRead).toEqual([]);
  });

  test("without a pattern, white is taken for no fill", async () => {
    const { workbook } = await startExcel(snapshotOf({ S: { A1: [1, { value: 1, style: { fill: "#FF0000" } }] } }), {
      hidesFillPattern: true,
    });
    const snapshot = await workbook.read({ formats: [area("S!A1:B1")] });
    expect([cellOf(snapshot, "S!A1").style, cellOf(snapshot, "S!B1").style]).toEqual([undefined, { fill: "#FF0000" }]);
  });
});
