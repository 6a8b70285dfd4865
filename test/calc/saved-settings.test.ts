import { describe, expect, test } from "vitest";
import { Calculator } from "../../src/calc/calculator.ts";
import { recalculate } from "../../src/calc/recalculate.ts";
import { readWorkbook } from "../../src/files/xlsx/read.ts";
import { links, MAIN, partsOf, read, zip } from "../files/xlsx/files.ts";
import { calculated } from "../support/calculated.ts";
import { area, cellOf, setCells, snapshotOf, valueIn } from "../support/workbooks.ts";

describe("precision as displayed", () => {
  const SETTING = { precisionAsDisplayed: true };
  const shown = (formula, numberFormat) => ({ formula, style: { numberFormat } });
  const thirds = () =>
    calculated(
      { S: { A1: [{ value: 1000, style: { numberFormat: "0" } }, shown("=A1/3", "#,##0"), "=B1*3"] } },
      SETTING,
    );

  test("is read from the file", async () => {
    expect((await read({ settings: '<calcPr fullPrecision="0"/>' })).precisionAsDisplayed).toBe(true);
    expect((await read({ settings: '<calcPr calcId="1"/>' })).precisionAsDisplayed).toBeUndefined();
  });

  test.each([
    ["=1.005", "0.00", 1.01],
    ["=2/3", "0.0%", 0.667],
    ["=1234567", '#,##0.0,"k;"', 1_234_600],
    ["=-2.55", "0.00_);[Red](0)", -3],
    ["=12345", "0.0E+00", 12_000],
    ["=1/3", "General", 1 / 3],
    ["=45000.75", "yyyy-mm-dd", 45_000.75],
  ])("keeps of %s in %s only %d", (formula, code, value) => {
    expect(cellOf(calculated({ S: { A1: shown(formula, code) } }, SETTING), "S!A1").value).toBe(value);
  });

  test("marks a format whose rounding is not known", () => {
    expect(cellOf(calculated({ S: { A1: shown("=0.3", "# ?/2") } }, SETTING), "S!A1").uncalculated).toContain(
      "rounded",
    );
  });

  test("holds for edits, typed numbers and new formats", () => {
    const calculator = new Calculator(thirds());
    expect(valueIn(calculator.snapshot, "S!C1")).toBe(999);
    const typed = calculator.apply([setCells("S!A1", [[100.4]])]);
    expect([valueIn(typed, "S!A1"), valueIn(typed, "S!C1")]).toEqual([100, 99]);
    const formatted = calculator.apply([{ kind: "format", area: area("S!B1"), change: { numberFormat: "0.0" } }]);
    expect(valueIn(formatted, "S!C1")).toBeCloseTo(99.9, 9);
  });
});

describe("links to other workbooks", () => {
  function linked(formulas, damage = "") {
    const stored = `<row r="1"><cell r="A1" t="str"><v>EUR</v></cell><cell r="B1"><v>40</v></cell></row>
      <row r="2"><cell r="A2" t="str"><v>GBP</v></cell><cell r="B2"><v>50</v></cell></row>`;
    const rows = formulas.map(([formula, value], row) => `<c r="B${row + 2}"><f>${formula}</f><v>${value}</v></c>`);
    const parts = partsOf({
      rows: `<row><c r="A1"><v>5</v></c></row>${rows.map((cell) => `<row>${cell}</row>`).join("")}`,
      settings: '<externalReferences><externalReference r:id="rId2"/></externalReferences>',
      files: {
        "xl/link.xml": `<externalLink xmlns="${MAIN}"><externalBook>
          <sheetNames><sheetName val="Unread"/><sheetName val="FX rates"/></sheetNames>
          <definedNames><definedName name="Pound" refersTo="='FX rates'!$B$2"/></definedNames>
          <sheetDataSet><sheetData sheetId="0" refreshError="1"/><sheetData sheetId="1">${stored}${damage}</sheetData></sheetDataSet>
        </externalBook></externalLink>`,
        "xl/_rels/workbook.xml.rels": links([
          ["worksheet", "worksheets/sheet1.xml"],
          ["externalLink", "link.xml"],
        ]),
      },
    });
    return readWorkbook(zip(parts), "Test.xlsx");
  }

  test("give the values that the file keeps", async () => {
    const saved = await linked([
      ["'[1]FX rates'!B1*$A$1", 200],
      ["'[1]FX rates'!B2*$A$1", 250],
      ["[1]!Pound*A1", 250],
      [`VLOOKUP("GBP",'[1]FX rates'!$A:$B,2,FALSE)*A1`, 250],
      ["SUM('[1]FX rates'!B1:B9)*A1", 450],
    ]);
    const after = new Calculator(saved).apply([setCells("Data!A1", [[6]])]);
    expect([2, 3, 4, 5, 6].map((row) => valueIn(after, `Data!B${row}`))).toEqual([240, 300, 300, 300, 540]);
  });

  test("that are damaged do not keep the workbook from opening", async () => {
    const saved = await linked([["'[1]FX rates'!B1*A1", 200]], '<row r="3"><cell r="A3" t="s"><v>9</v></cell></row>');
    expect(cellOf(recalculate(saved), "Data!B2")).toMatchObject({
      value: 200,
      uncalculated: "links to another workbook",
    });
  });

  test("never take a cell that the file does not keep for a blank", async () => {
    const calculator = new Calculator(await linked([["[1]Unread!A1*A1", 15]]));
    const after = calculator.apply([setCells("Data!A1", [[6, "=SUM('[1]FX rates'!B1:B3)", "='[1]FX rates'!B2"]])]);
    expect(cellOf(after, "Data!B2")).toMatchObject({ value: 15, uncalculated: "links to another workbook" });
    expect(cellOf(after, "Data!B1")).toMatchObject({ value: null, uncalculated: "links to another workbook" });
    expect(valueIn(after, "Data!C1")).toBe(50);
  });
});

describe("a workbook saved in another language", () => {
  const [JANUARY, APRIL, MAY] = [45_306, 45_397, 45_427];
  const savedAs = (code, ...rows) =>
    snapshotOf({
      S: { A1: rows.map(([number, value], row) => [number, { formula: `=TEXT(A${row + 1},"${code}")`, value }]) },
    });

  test("keeps its month names, and gets new ones in that language", () => {
    const saved = savedAs("mmmm", [JANUARY, "enero"]);
    expect(cellOf(recalculate(saved), "S!B1")).toEqual(cellOf(saved, "S!B1"));
    expect(valueIn(new Calculator(saved).apply([setCells("S!A1", [[MAY]])]), "S!B1")).toBe("mayo");
  });

  test("is not taken for English where one name happens to be", () => {
    const saved = savedAs("mmmm", [APRIL, "April"], [JANUARY + 60, "März"]);
    expect(valueIn(new Calculator(saved).apply([setCells("S!A1", [[MAY]])]), "S!B1")).toBe("Mai");
  });

  test.each([
    ["mmmm", JANUARY, "Kohitātea"],
    ["TT.MM.JJJJ", JANUARY, "15.01.2024"],
    ["#.##0,00", 1234.5, "1.234,50"],
  ])("keeps, marked, what %s gave under settings that cannot be followed", (code, number, value) => {
    const cell = cellOf(recalculate(savedAs(code, [number, value])), "S!B1");
    expect(cell).toMatchObject({ value, uncalculated: expect.any(String) });
  });

  test("is told from one that is only out of date", () => {
    expect(valueIn(recalculate(savedAs("d mmmm", [MAY, "3 January"])), "S!B1")).toBe("15 May");
    expect(valueIn(recalculate(savedAs("#,##0.0", [1234, "-5.0"])), "S!B1")).toBe("1,234.0");
  });
});

test("recalculating keeps Excel's last bits, and no more than those", () => {
  const sum = (value) => ({ formula: "=0.1+0.2", value });
  const result = recalculate(snapshotOf({ S: { A1: [sum(0.3), sum(0.3000000001)] } }));
  expect([valueIn(result, "S!A1"), valueIn(result, "S!B1")]).toEqual([0.3, 0.1 + 0.2]);
});
