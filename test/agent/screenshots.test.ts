import { expect, test } from "vitest";
import { takeScreenshots } from "../../src/agent/verification/screenshots.ts";
import { sectionsOf } from "../../src/agent/verification/sections.ts";
import { displayedText } from "../../src/analysis/displayed-text.ts";
import { columnName, formatArea } from "../../src/formula/address.ts";
import { contains, heightOf } from "../../src/formula/rect.ts";
import { frameOf } from "../../src/render/frame.ts";
import { area, snapshotOf } from "../support/workbooks.ts";

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** What is asked of the host for a write to one range. */
async function shots(now, range, before = now) {
  const change = { written: [area(range)], formatted: [], structural: [], inverse: [] };
  const workbook = { screenshot: async (area, _, titles) => ({ area, titles }) };
  const run = { workbook, work: { before }, signal: new AbortController().signal };
  return takeScreenshots(run, now, sectionsOf(now, change), change);
}

const table = (odd = {}) =>
  snapshotOf({
    S: {
      A1: [
        ["Id", "Town", "Units", "Due"],
        ...times(4981, (at) => [`n${at}`, "Ely", at, odd[at + 2] ?? { formula: `=C${at + 2}*2`, value: at * 2 }]),
      ],
    },
  });

test("a long table of like rows is shown by its top and its end, and nothing is called unchecked", async () => {
  const { pictures, notChecked } = await shots(table(), "S!D2:D4982");
  expect(pictures.map(({ area }) => area)).toMatchObject([
    { top: 0, left: 0 },
    { bottom: 4981, left: 0 },
  ]);
  expect(heightOf(pictures[1].area)).toBeGreaterThan(10);
  expect(pictures[1].titles).toEqual({ rows: [0], columns: [] });
  expect(notChecked).toEqual([]);
});

test.each([
  ["a typed number", 7],
  ["an error", { formula: "=C2500*2", value: { error: "#N/A" } }],
  ["another format", { formula: "=C2500*2", value: 1, style: { bold: true } }],
])("a row with %s is shown as well", async (_, cell) => {
  const { pictures } = await shots(table({ 2500: cell }), "S!D2:D4982");
  expect(pictures).toHaveLength(3);
  expect(contains(pictures[1].area, 2499, 3)).toBe(true);
});

const model = (last) =>
  snapshotOf({
    S: {
      B1: times(80, (at) => 2000 + at),
      A2: ["Sales", ...times(79, () => 5), last],
      A3: ["Tax", ...times(80, (at) => ({ formula: `=${columnName(at + 1)}2/5`, value: 1 }))],
    },
    Value: {
      A40: ["Enterprise value", { formula: "=S!CC2*10", value: last * 10 }],
      A90: ["NPV", { formula: "=S!B2", value: 5 }],
    },
  });

test("a far column is shown with its labels, and with the key output that it moved", async () => {
  const now = model(9);
  const { pictures } = await shots(now, "S!CC2:CC3", model(5));
  expect(pictures.map(({ area }) => formatArea(area))).toEqual(["S!BX1:CC3", "Value!A40:B44"]);
  const [{ area: shown, titles }] = pictures;
  expect(frameOf(now, shown, titles).columns.map(columnName).join()).toBe("A,BX,BY,BZ,CA,CB,CC");
  expect(displayedText(now, area("S!CC2"))).toContain('Headings above: CC 2079\n("Sales") CC2 "9"');
});
