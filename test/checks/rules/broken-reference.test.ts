import { expect, test } from "vitest";
import { findingsIn } from "../../support/audits.ts";
import { calculated } from "../../support/calculated.ts";
import { filled } from "../../support/inherited-model.ts";

const found = (cells, rest = {}) => findingsIn(calculated({ S: cells }, rest));

const statement = {
  A1: [["Revenue", 912, 1037, 1151, 1240, 1302], ["Costs", 533, 608, 649, 701, 755], ["Surplus"]],
  ...filled("B3:F3", "=B1-B2"),
};

test("finds a deleted reference, and mends it from its neighbours", () => {
  expect(found({ ...statement, D3: "=D1-#REF!" })).toEqual(["error broken-reference S!D3 → =D1-D2"]);
});

test("finds a broken name where it is used, or else for the workbook", () => {
  const names = [{ name: "Rate", formula: "=#REF!" }];
  expect(found({ A1: "=Rate*2" }, { names })).toEqual(["error broken-reference S!A1"]);
  expect(findingsIn(calculated({ S: { A1: 2 } }, { names }), "broken-reference")).toEqual(["note broken-reference"]);
});

test("passes sound names, LET variables, and #REF! as text", () => {
  const names = [{ name: "Rate", formula: "=S!$A$1" }];
  expect(found({ A1: 3, A3: '=LET(twice,Rate*2,twice)&"#REF!"' }, { names })).toEqual([]);
});
