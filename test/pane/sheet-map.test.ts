import { expect, test } from "vitest";
import { axesOf, barsOf } from "../../src/pane/map/sheet-map.ts";
import { snapshotOf } from "../support/workbooks.ts";

const sheetOf = (entries) => snapshotOf({ Sheet: entries }).sheets[0];
const barsIn = (sheet) => barsOf(sheet, axesOf(sheet)).map(({ shade, length }) => `${shade} ${length}`);

test("a filled formula is one bar, and whatever breaks it stands apart", () => {
  const sheet = sheetOf({ A1: ["Sales", 10, "=B1*2", "=C1*2", 99, "=E1*2", "=F1*3", "=G1*2"] });
  expect(barsIn(sheet)).toEqual([
    "text 1",
    "input 1",
    "formula 2",
    "input 1",
    "formula 1",
    "secondFormula 1",
    "formula 1",
  ]);
});

test("a formula that breaks a filled column takes another shade", () => {
  const sheet = sheetOf({ B1: [["=A1*2"], ["=A2*3"], ["=A3*2"]] });
  expect(barsIn(sheet)).toEqual(["formula 1", "secondFormula 1", "formula 1"]);
});

test("a stray cell in the far corner adds one gap and one line", () => {
  expect(axesOf(sheetOf({ A1: 1, XFD1048576: 2 }))).toEqual({
    rows: [0, 1_048_574, 1_048_575],
    columns: [0, 16_382, 16_383],
  });
});
