import { expect, test } from "vitest";
import { compare } from "../../src/compare/compare.ts";
import { differs } from "../../src/compare/comparison.ts";
import { deleteRows, forecast, insertRows, revised } from "../support/versions.ts";
import { area, setCells } from "../support/workbooks.ts";

const after = (...edits) => compare(forecast(), revised(forecast(), ...edits));

const RULE = { type: "decimal", operator: "greaterThan", formulas: ["=0"] };
const EDITS = {
  input: setCells("Inputs!B1", [[12]]),
  formula: setCells("Model!B4", [["=-Inputs!$B$6*2"]]),
  hardcode: setCells("Model!C3", [[-700]]),
  label: setCells("Model!A3", [["Parts"]]),
  format: { kind: "format", area: area("Model!B6:D6"), change: { bold: true } },
  name: { kind: "set_name", name: "Price", definition: { formula: "=Inputs!$B$1" } },
  validation: { kind: "set_validation", area: area("Inputs!B1:B2"), rule: RULE },
  hidden: { kind: "set_lines", sheet: "Model", axis: "rows", first: 3, last: 3, change: { hidden: true } },
};

test.each(Object.entries(EDITS))("one %s change is one entry, which can be reverted", (kind, edit) => {
  const old = forecast();
  const now = revised(old, edit, insertRows("Model", 2), insertRows("Inputs", 1));
  const { changes } = compare(old, now);
  expect(changes.map((change) => change.kind)).toEqual([kind]);
  expect(compare(old, revised(now, changes[0].revert)).changes).toEqual([]);
});

test("an entry has both addresses and both contents, and what recalculated is an effect", () => {
  const { changes, effects } = after(EDITS.input, insertRows("Inputs", 1, 2));
  expect(changes).toMatchObject([{ old: "Inputs!B1", new: "Inputs!B3", before: 10, after: 12, label: "Price" }]);
  expect(effects).toBe(12);
});

test("a filled change is one entry, and keeps each cell where they vary", () => {
  const filled = setCells("Model!B4", [["=-B2*0.1", "=-C2*0.1", "=-D2*0.1"]]);
  const { changes } = after(filled, setCells("Model!B3", [[-1, -2, -3]]));
  expect(changes).toMatchObject([
    { kind: "hardcode", new: "Model!B3:D3", each: [{ after: -1 }, { after: -2 }, { after: -3, new: "Model!D3" }] },
    { kind: "formula", new: "Model!B4:D4", before: "=-Inputs!$B$6", after: "=-B2*0.1" },
  ]);
});

test("a formula typed over with its own result is still typed over", () => {
  expect(after(setCells("Model!B2", [[1000]])).changes).toMatchObject([{ kind: "hardcode", after: 1000 }]);
});

test("a number that became text, a lost anchor and a cleared cell are changes", () => {
  const { changes } = after(
    setCells("Inputs!B2", [["100"]]),
    setCells("Model!B4", [["=-Inputs!B6"]]),
    setCells("Model!C4", [[null]]),
  );
  expect(changes.map(({ new: place, after }) => [place, after])).toEqual([
    ["Model!B4", "=-Inputs!B6"],
    ["Model!C4", null],
    ["Inputs!B2", "100"],
  ]);
});

test("another program's spelling of a formula is no change", () => {
  expect(
    differs(after(setCells("Model!B6", [["=sum( B2:B5 )"]]), setCells("Model!B2", [["='Inputs'!B1*Inputs!B2"]]))),
  ).toBe(false);
});

test("nor is its spelling of a number format", () => {
  const version = (numberFormat) => revised(forecast(), { ...EDITS.format, change: { numberFormat } });
  expect(differs(compare(version('"$"#,##0;(#,##0);"-"'), version("\\$#,##0;\\(#,##0\\);\\-")))).toBe(false);
  expect(differs(compare(version('0"%"'), version("0%")))).toBe(true);
});

test("text that steers a calculation is an input", () => {
  const old = revised(
    forecast(),
    setCells("Inputs!A7", [["Case", "Base"]]),
    setCells("Inputs!B1", [['=IF(B7="Base",10,8)']]),
  );
  expect(compare(old, revised(old, setCells("Inputs!B7", [["Low"]]))).changes).toMatchObject([{ kind: "input" }]);
});

test("rules and names that followed an insertion have not changed", () => {
  const rule = { type: "custom", formulas: ["=B1<Model!$B$2"] };
  const old = revised(forecast(), EDITS.name, { ...EDITS.validation, rule });
  expect(compare(old, revised(old, insertRows("Inputs", 2), insertRows("Model", 1))).changes).toEqual([]);
});

test("a hidden sheet and the calculation mode are changes", () => {
  const { changes } = after(
    { kind: "set_sheet", sheet: "Inputs", change: { visibility: "hidden" } },
    { kind: "set_calculation", change: { mode: "manual" } },
  );
  expect(changes.map(({ kind, after }) => `${kind} ${after}`)).toEqual(["hidden hidden", "setting manual"]);
});

test("a formula that read a deleted row cannot be reverted", () => {
  const { changes } = after(setCells("Model!B4", [[-90, -90, -90]]), deleteRows("Inputs", 6));
  expect(changes).toMatchObject([{ kind: "hardcode" }]);
  expect(changes[0].revert).toBeUndefined();
});

test("findings that come and go are told, and one that only moved is not", () => {
  const faulty = revised(forecast(), setCells("Model!C3", [["=-C2/0"]]));
  expect(compare(forecast(), faulty).findings).toMatchObject({
    added: expect.arrayContaining([expect.objectContaining({ cells: ["Model!C3"] })]),
    removed: [],
  });
  expect(compare(faulty, forecast()).findings.removed).toContainEqual(expect.objectContaining({ cells: ["Model!C3"] }));
  expect(compare(faulty, revised(faulty, insertRows("Model", 1))).findings).toEqual({ added: [], removed: [] });
});
