import { describe, expect, test } from "vitest";
import { CONTRACT } from "../../src/hosts/excel/diagnostics/contract.ts";
import { OBJECT_CONTRACT } from "../../src/hosts/excel/diagnostics/object-contract.ts";
import { Scratch } from "../../src/hosts/excel/diagnostics/scratch.ts";
import { WorkbookError } from "../../src/workbook/errors.ts";
import { Transaction } from "../../src/workbook/transaction.ts";
import { area, cellOf, setCells, snapshotOf, valueIn } from "../support/workbooks.ts";
import { HOSTS } from "./hosts.ts";
import { change, eventsOf, format, readState, withFirstSheet } from "./state.ts";

const model = () =>
  snapshotOf({
    Inputs: { A1: ["Price", { value: 4, style: { numberFormat: "0.00" } }], A2: ["Units", 10] },
    "Bob's sums": { A1: "=Inputs!B1*Inputs!B2", A2: "Total" },
    Notes: { A1: "Nothing depends on this" },
  });

describe.each(Object.entries(HOSTS))("the %s host", (_, open) => {
  test.each(Object.entries({ ...CONTRACT, ...OBJECT_CONTRACT }))("%s", async (_name, check) => {
    await expect(check(new Scratch(await open(model()), "Notes"))).resolves.toBeUndefined();
  });

  test("reads values, formulas and number formats", async () => {
    const snapshot = await (await open(model())).read();
    expect(snapshot.sheets.map(({ name }) => name)).toEqual(["Inputs", "Bob's sums", "Notes"]);
    expect(cellOf(snapshot, "Inputs!B1")).toEqual({ value: 4, style: { numberFormat: "0.00" } });
    expect(cellOf(snapshot, "'Bob''s sums'!A1")).toEqual({ value: 40, formula: "=Inputs!B1*Inputs!B2" });
  });

  test("reads all that is not a cell", async () => {
    const { sheet: _sheet, ...rect } = area("S!A1:B2");
    const settings = {
      visibility: "veryHidden",
      protected: true,
      gridlines: false,
      frozen: { rows: 1, columns: 0 },
      tables: [{ name: "Sales", rect, columns: ["Month", "Amount"], hasHeader: true, hasTotals: false }],
      objects: [
        { kind: "chart", name: "Trend" },
        { kind: "pivot", name: "ByMonth", rect },
      ],
    };
    const book = {
      names: [
        { name: "Rate", formula: "=0.05" },
        { name: "Own", formula: "=S!$A$1", sheet: "S", hidden: true },
      ],
      calculation: { mode: "manual", iterate: true, maxIterations: 50, maxChange: 0.01 },
      date1904: true,
      defaultFont: { name: "Arial", size: 10 },
      parts: { memory: "<Costs> & \r\n taxes" },
    };
    // Until the first change, Excel's date system is known only from a date that it shows.
    const date = { value: 43_830, style: { numberFormat: "mmm-yy" } };
    const given = withFirstSheet(snapshotOf({ S: { A1: ["Month", "Amount"], A2: date }, T: {} }, book), settings);
    expect(await (await open(given)).read()).toMatchObject({ ...book, name: "Test.xlsx", sheets: [settings, {}] });
  });

  test("gives the same snapshot until something changes, and then shares what has not", async () => {
    const workbook = await open(model());
    const before = await workbook.read();
    expect(await workbook.read()).toBe(before);
    expect(await workbook.read({ fresh: true })).toBe(before);
    await workbook.apply([setCells("Inputs!B2", [[11]])]);
    const after = await workbook.read();
    expect(valueIn(after, "'Bob''s sums'!A1")).toBe(44);
    expect(after.sheets[2]).toBe(before.sheets[2]);
    expect(after.sheets[0].rows.get(0)).toBe(before.sheets[0].rows.get(0));
    expect(valueIn(before, "Inputs!B2")).toBe(10);
  });

  test("builds on a sheet added in the same batch, and undoes it all", async () => {
    const workbook = await open(model());
    const before = await readState(workbook);
    const undo = await change(
      workbook,
      { kind: "add_sheet", sheet: "Q1, 'plan'!x" },
      setCells("'Q1, ''plan''!x'!B2", [["=Inputs!B2+1"]]),
      format("'Q1, ''plan''!x'!B2", { bold: true }),
      { kind: "set_part", name: "memory", text: "Remember" },
    );
    const during = await readState(workbook);
    expect(during.sheets[3].cells).toMatchObject({ B2: { value: 11, style: { bold: true } } });
    expect(during.parts).toEqual({ memory: "Remember" });
    await change(workbook, ...undo);
    expect(await readState(workbook)).toEqual(before);
  });

  test("references follow a renamed sheet, and come back with a deleted one", async () => {
    const workbook = await open(model());
    const total = async () => cellOf(await workbook.read(), "'Bob''s sums'!A1");
    await change(workbook, { kind: "rename_sheet", sheet: "Inputs", name: "In puts" });
    const renamed = await readState(workbook);
    expect(await total()).toEqual({ value: 40, formula: "='In puts'!B1*'In puts'!B2" });
    const undo = await change(workbook, { kind: "remove_sheet", sheet: "In puts" });
    expect((await total()).value).toEqual({ error: "#REF!" });
    await change(workbook, ...undo);
    expect(await readState(workbook)).toEqual(renamed);
  });

  test("under manual calculation, dependents wait to be asked", async () => {
    const workbook = await open(model());
    await workbook.apply([{ kind: "set_calculation", change: { mode: "manual" } }, setCells("Inputs!B2", [[1]])]);
    expect(valueIn(await workbook.read(), "'Bob''s sums'!A1")).toBe(40);
    await workbook.calculate();
    expect(valueIn(await workbook.read(), "'Bob''s sums'!A1")).toBe(4);
  });

  test("refuses a locked cell of a protected sheet, and takes an unlocked one", async () => {
    const given = snapshotOf({ S: { A1: [1, { value: 2, style: { unlocked: true } }] } });
    const workbook = await open(withFirstSheet(given, { protected: true }));
    const refusal = await change(workbook, setCells("S!B1", [[5]]), setCells("S!A1", [[5]])).catch((error) => error);
    expect(refusal).toBeInstanceOf(WorkbookError);
    expect(refusal.message).toMatch(/protected/);
    expect(valueIn(await workbook.read(), "S!B1")).toBe(2);
    await change(workbook, setCells("S!B1", [[7]]));
    expect(valueIn(await workbook.read(), "S!B1")).toBe(7);
  });

  test("refuses a second sheet of the same name, and keeps the first", async () => {
    const workbook = await open(model());
    await expect(change(workbook, { kind: "add_sheet", sheet: "notes" })).rejects.toThrow(WorkbookError);
    expect(valueIn(await workbook.read(), "Notes!A1")).toBe("Nothing depends on this");
  });

  test("tells subscribers of its own changes, until they unsubscribe", async () => {
    const workbook = await open(model());
    const [events, unheard] = [eventsOf(workbook), []];
    workbook.subscribe((event) => unheard.push(event))();
    await change(workbook, setCells("Notes!A2", [[1]]), format("Notes!A2", { bold: true }));
    expect(events).toMatchObject([{ kind: "changed", by: "crossfoot" }]);
    expect(events[0].areas).toContainEqual(area("Notes!A2"));
    expect(unheard).toEqual([]);
  });

  test("can undo ordinary edits, and says so", async () => {
    const workbook = await open(model());
    const edits = [setCells("Inputs!A1", [[1, 2]]), format("Inputs!A1:B2", { fill: "#FF0000" })];
    expect(
      workbook.irreversible(new Transaction(await workbook.read({ formats: [area("Inputs!A1:B2")] }), edits)),
    ).toEqual([]);
  });
});
