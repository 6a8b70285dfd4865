import { expect, test } from "vitest";
import { footTable } from "../../src/analysis/structure/footing.ts";
import { usedRect } from "../../src/workbook/cells.ts";
import { snapshotOf } from "../support/workbooks.ts";

/** Each total as `label: items' rows, signed: each column's gap`. */
function footed(rows) {
  const [sheet] = snapshotOf({ Page: { A1: rows } }).sheets;
  return footTable(sheet, usedRect(sheet)).map(({ label, items, columns }) => {
    const gaps = columns.map(({ foots, stated, sum }) => (foots ? "foots" : stated - sum));
    return `${label}: ${items.map(({ row, sign }) => sign * (row + 1)).join(" ")}: ${gaps.join(" ")}`;
  });
}

const assets = (cash) => [
  ["", 2024, 2023],
  ["Cash", cash, 3053],
  ["Receivables", 5020, 4911],
  ["Total current assets", 7873, 7964],
  ["Plant", 24873, 24914],
  ["Less depreciation", -16135, -16048],
  ["Plant, net", 8738, 8866],
  ["Goodwill", 10051, 10513],
  ["Total assets", 26662, 27343],
];

test("a subtotal stands in for its items, whether or not it is called one", () => {
  expect(footed(assets(2853))).toEqual([
    "Total current assets: 2 3: foots foots",
    "Plant, net: 5 6: foots foots",
    "Total assets: 4 7 8: foots foots",
  ]);
});

test("a transposed digit puts out its own total, and no other", () => {
  expect(footed(assets(2835))).toEqual([
    "Total current assets: 2 3: 18 foots",
    "Plant, net: 5 6: foots foots",
    "Total assets: 4 7 8: foots foots",
  ]);
});

test("costs that are printed without a sign are subtracted, in any language", () => {
  const rows = [
    ["Umsatz", 9120, 8345],
    ["Herstellkosten", 5011, 4520],
    ["Rohertrag", 4109, 3825],
  ];
  expect(footed(rows)).toEqual(["Rohertrag: 1 -2: foots foots"]);
});

test("the last item of a balance sheet is not taken for the assets less the rest", () => {
  const rows = [
    ...assets(2853),
    ["Payables", 3073, 2690],
    ["Debt", 6340, 6653],
    ["Equity", 17249, 18000],
    ["Total liabilities and equity", 26662 + 4e-12, 27343],
  ];
  expect(footed(rows).slice(3)).toEqual(["Total liabilities and equity: 10 11 12: foots foots"]);
});

test("rounding is allowed for, and no more", () => {
  const rows = (total) => [
    ["North", 120.4],
    ["South", 310.2],
    ["West", 95.7],
    ["Total", total],
  ];
  expect(footed(rows(526.4))).toEqual(["Total: 1 2 3: foots"]);
  expect(footed(rows(527.3))).toEqual(["Total: 1 2 3: 1"]);
});

test("a total that fits nothing is told, and small numbers that add up by chance are not", () => {
  const rows = [
    ["Shops", 2],
    ["Depots", 3],
    ["Offices", 5],
    ["Total staff", 4810],
  ];
  expect(footed(rows)).toEqual(["Total staff: : "]);
});

test("a price in a total's row is not added up", () => {
  const rows = [
    ["Bolts", 1200, 2.5],
    ["Nuts", 3400, 1.25],
    ["Total", 4600, 1.58],
  ];
  expect(footed(rows)).toEqual(["Total: 1 2: foots"]);
});
