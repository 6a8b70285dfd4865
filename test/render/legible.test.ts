import fc from "fast-check";
import { expect, test } from "vitest";
import { formatPosition, formatRect } from "../../src/formula/address.ts";
import { contains, heightOf, widthOf } from "../../src/formula/rect.ts";
import { legibleArea, legibleTiles } from "../../src/render/legible.ts";
import { seed } from "../support/seed.ts";
import { area, snapshotOf } from "../support/workbooks.ts";

const shown = (cells, address) => formatRect(legibleArea(snapshotOf({ S: cells }), area(`S!${address}`)));

test("an area that fits is kept, blanks and all", () => {
  expect(shown({ B2: 1 }, "A1:H30")).toBe("A1:H30");
});

test("whole columns end with their last filled row", () => {
  expect(
    shown(
      {
        B2: [
          [1, 2],
          [3, 4],
        ],
        F40: 9,
      },
      "A:C",
    ),
  ).toBe("A1:C3");
});

test("a label's overflow stays in the picture", () => {
  expect(shown({ A1: "A title that needs three columns" }, "A:XFD")).toBe("A1:D1");
});

test("an empty sheet gives its corner", () => {
  expect(shown({}, "A:XFD")).toBe("A1:W60");
});

test("a stray far cell gets a tile of its own, and nothing between does", () => {
  const snapshot = snapshotOf({ S: { A1: [1, 2], XFD1048576: 3 } });
  expect(legibleTiles(snapshot, area("S!A:XFD")).map(formatRect)).toEqual(["A1:B1", "XFD1048576"]);
});

test("hidden rows take no room", () => {
  const snapshot = snapshotOf({ S: { A1: 1, A150: 2 } });
  const rowLines = new Map(Array.from({ length: 140 }, (_, row) => [row + 2, { hidden: true }]));
  const folded = { ...snapshot, sheets: [{ ...snapshot.sheets[0], rowLines }] };
  expect(legibleTiles(folded, area("S!A:A")).map(formatRect)).toEqual(["A1:A150"]);
});

test("every filled cell is in exactly one tile, and no tile is too large", () => {
  const positions = fc.array(fc.record({ row: fc.nat(300), column: fc.nat(90) }), { minLength: 1, maxLength: 60 });
  fc.assert(
    fc.property(positions, (cells) => {
      const snapshot = snapshotOf({ S: Object.fromEntries(cells.map((cell) => [formatPosition(cell), 1])) });
      const tiles = legibleTiles(snapshot, area("S!A:XFD"));
      for (const { row, column } of cells) expect(tiles.filter((tile) => contains(tile, row, column))).toHaveLength(1);
      expect(tiles.filter((tile) => heightOf(tile) > 60 || widthOf(tile) > 23)).toEqual([]);
    }),
    { seed: seed(1), numRuns: 50 },
  );
});
