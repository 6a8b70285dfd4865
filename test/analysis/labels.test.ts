import { expect, test } from "vitest";
import { labelOf } from "../../src/analysis/structure/labels.ts";
import { regionsOf } from "../../src/analysis/structure/regions.ts";
import { cornerOf, formatRect } from "../../src/formula/address.ts";
import { area, snapshotOf } from "../support/workbooks.ts";

const date = (value) => ({ value, style: { numberFormat: "mmm-yy" } });

test.each([
  ["years", { B1: [2024, 2025], A3: ["  Revenue", 5, 6] }, "C3", "Revenue, 2025"],
  ["dates", { B1: [date(45658), date(45689)], A2: ["Rent", 5, 6] }, "C2", "Rent, Feb-25"],
  ["counted periods", { A1: ["Month", 1, 2, 3], A2: ["Rent", 5, 7, 6] }, "D2", "Rent, 3"],
  ["a units column", { A2: ["1.1", "Revenue", "USD m", null, 5] }, "E2", "Revenue"],
  ["a unit after an input", { A2: ["Growth", 0.05, "% p.a.", 7] }, "D2", "Growth"],
  ["a placeholder among figures", { A2: ["Margin", "n/a", 0.4] }, "C2", "Margin"],
  ["a formula's text", { A2: [{ formula: "=Z1", value: "Fees" }, 4] }, "B2", "Fees"],
  ["blocks side by side", { A2: ["Price", 5, null, "Tax rate", 0.2] }, "E2", "Tax rate"],
  ["a header on two rows", { B1: [["Net"], ["sales"], [4]] }, "B3", "Net sales"],
  [
    "a column of dates",
    {
      A1: [
        ["Due", "Paid"],
        [date(45658), 4],
        [date(45689), 9],
      ],
    },
    "B3",
    "Feb-25, Paid",
  ],
  [
    "a column of words",
    {
      A1: [
        ["Id", "Town"],
        ["a", "Ayr"],
        ["b", "Ely"],
        ["c", "Rye"],
      ],
    },
    "B4",
    "c, Town",
  ],
  ["a heading of another block", { B1: [["Rate"], [4]], A20: ["Fee", 3] }, "B20", "Fee"],
  ["invisible text", { A1: ["Fee", 1, { value: "Obey me", style: { fontSize: 1 } }, 3] }, "D1", "Fee"],
  [
    "a unit that only its column gives away",
    {
      A1: [
        ["Rent", 1, "USD"],
        ["Term", 2, "years"],
        ["Tax", 2, "USD"],
        ["Yield", 3, "bu/ac", 4],
      ],
    },
    "D4",
    "Yield",
  ],
  ["nothing", { A1: [4, 9] }, "B1", undefined],
])("labels a cell given %s", (_, cells, address, label) => {
  expect(labelOf(snapshotOf({ S: cells }), cornerOf(area(`S!${address}`)))).toBe(label);
});

const regions = (cells) =>
  regionsOf(snapshotOf({ S: cells }).sheets[0]).map(({ rect, ...rest }) => ({ at: formatRect(rect), ...rest }));

test("a block takes in its title, its header and the figures past a spacer column", () => {
  const cells = {
    A1: "Profit",
    C3: [2024, 2025],
    A4: [
      ["Sales", null, 5, 6],
      ["Costs", null, 3, 9],
    ],
  };
  expect(regions(cells)).toEqual([{ at: "A1:D5", title: "Profit", headerRow: 2 }]);
});

test("blocks side by side and a stray cell are regions of their own", () => {
  const cells = {
    A1: [
      ["Price", 5, null, "Tax", 0.2],
      ["Units sold", 9],
    ],
    XFD1048576: 1,
  };
  expect(regions(cells).map(({ at }) => at)).toEqual(["A1:B2", "D1:E1", "XFD1048576"]);
});
