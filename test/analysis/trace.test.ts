import fc from "fast-check";
import { expect, test } from "vitest";
import { graphOf } from "../../src/analysis/graph/graph.ts";
import { describeTrace } from "../../src/analysis/trace/describe.ts";
import { trace } from "../../src/analysis/trace/trace.ts";
import { columnName, formatPosition } from "../../src/formula/address.ts";
import { positionsIn } from "../../src/formula/rect.ts";
import { seed } from "../support/seed.ts";
import { area, snapshotOf } from "../support/workbooks.ts";

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const lines = (snapshot, at, direction = "precedents", depth = undefined) =>
  describeTrace(trace(snapshot, area(at), direction, depth)).slice(1);

const model = snapshotOf(
  {
    In: {
      A1: [
        ["Price", 4],
        ["Volume", 5],
      ],
    },
    Out: {
      A1: [
        ["Sales", { formula: "=Price*In!B2", value: 20 }],
        ["Profit", { formula: "=B1-C9", value: 20 }],
      ],
    },
  },
  { names: [{ name: "Price", formula: "=In!$B$1" }] },
);

test("follows precedents across sheets and through names, with labels and values", () => {
  expect(lines(model, "Out!B2")).toEqual([
    '0. Out!B2 ("Profit")=B1-C9→20',
    ' 1. Out!B1 ("Sales")=Price*In!B2→20',
    '  2. In!B1 ("Price") 4 [via Price]',
    '  2. In!B2 ("Volume") 5',
    " 1. Out!C9 blank",
  ]);
});

test("says where a depth ended it, and only there", () => {
  expect(lines(model, "In!B1", "dependents", 1)).toEqual([
    "Stopped at depth 1, with more beyond 1 line. Leave depth out to see all.",
    '0. In!B1 ("Price") 4',
    ' 1. Out!B1 ("Sales")=Price*In!B2→20 [via Price] [goes deeper]',
  ]);
  expect(lines(model, "In!B1", "dependents", 2).join()).not.toMatch(/Stopped|deeper/);
});

test("tells a shared precedent from a cycle", () => {
  const diamond = lines(snapshotOf({ S: { A1: "=B3+C5", B3: "=D9*2", C5: "=D9*3", D9: "=1" } }), "S!A1").join("\n");
  expect(diamond).toContain("S!C5=D9*3→? [shared, shown elsewhere: D9]");
  expect(diamond).not.toMatch(/circular|cycle/i);
  const loop = lines(snapshotOf({ S: { A1: "=B3+C5", B3: "=C5*2", C5: "=B3*3" } }), "S!A1");
  expect(loop).toContain("Circular reference (a cycle): S!B3,C5");
  expect(loop).toContain(" 1. S!C5=B3*3→? [CIRCULAR with: B3]");
});

test("folds a 480-month schedule, whose roll-forward is no cycle", () => {
  const rows = times(480, (index) => [
    index === 0 ? 1000 : `=C${index}`,
    `=A${index + 1}*$F$1`,
    `=A${index + 1}+B${index + 1}`,
  ]);
  const text = lines(snapshotOf({ S: { A1: rows, F1: 0.01 } }), "S!C480");
  expect(text).toHaveLength(6);
  expect(text.join("\n")).toContain("[with 478 more cells of this formula: A2:A479");
  expect(text.join("\n")).not.toMatch(/circular/i);
});

test("goes 6,000 levels deep through formulas that all differ, as data that can be copied", () => {
  const chain = snapshotOf({ S: { A1: [[1], ...times(6000, (index) => [`=A${index + 1}+${index}`])] } });
  expect(structuredClone(trace(chain, area("S!A6001"), "precedents")).nodes.at(-1).level).toBe(6000);
});

test("goes through whole columns, 3D references and spills", () => {
  const spill = [[{ formula: "=SEQUENCE(2)", value: 1, span: { rows: 2, columns: 1 } }], [{ value: 2, spilled: true }]];
  const snapshot = snapshotOf({
    Jan: { A1: 7 },
    Feb: { A1: 8 },
    S: { A1: "=SUM(Jan:Feb!A1,C:C)+E2", G1: "=SUM(E1#)", C900: 9, E1: spill },
  });
  expect(lines(snapshot, "S!A1").slice(1)).toEqual([
    " 1. Jan!A1 7 [via Jan:Feb!A1]",
    " 1. Feb!A1 8 [via Jan:Feb!A1]",
    " 1. S!C900 9",
    " 1. S!E1:E2=SEQUENCE(2)→1 2 [spill] [here E2→2]",
  ]);
  expect(lines(snapshot, "S!G1").at(-1)).toBe(" 1. S!E1:E2=SEQUENCE(2)→1 2 [spill] [via E1#]");
  expect(lines(snapshot, "S!E1", "dependents").join("\n")).toMatch(/1\. S!A1.*\n 1\. S!G1/);
});

test("reports what it cannot resolve, in both directions", () => {
  const snapshot = snapshotOf({ S: { A1: '=INDIRECT("C"&1)+OFFSET(B1,1,1)+[1]Rates!A1', C1: 5 } });
  expect(lines(snapshot, "S!A1")[0].match(/unresolved \S+/g)).toEqual([
    "unresolved INDIRECT:",
    "unresolved OFFSET:",
    "unresolved [1]Rates!A1:",
  ]);
  expect(lines(snapshot, "S!C1", "dependents").join("\n")).toContain("may read it too: S!A1");
});

test("shows each dependent exactly once, in any web of fills", () => {
  const step = fc.integer({ min: -1, max: 1 });
  const cell = fc.option(fc.tuple(step, step), { nil: undefined });
  const property = fc.property(
    fc.array(fc.array(cell, { maxLength: 6, minLength: 6 }), { maxLength: 6, minLength: 6 }),
    (grid) => {
      const formula = (offset, row, column) =>
        offset ? `=${columnName(column + 1 + offset[0])}${row + 2 + offset[1]}+${columnName(column)}${row + 2}` : 1;
      const snapshot = snapshotOf({
        S: { B2: grid.map((cells, row) => cells.map((offset, column) => formula(offset, row, column))) },
      });
      const cellsOf = (areas) => areas.flatMap((one) => [...positionsIn(one)].map(formatPosition)).sort();
      const { nodes } = trace(snapshot, area("S!A4"), "dependents");
      const shown = nodes.slice(1).flatMap(({ areas, folded }) => [...areas, ...(folded?.areas ?? [])]);
      expect(cellsOf(shown)).toEqual(cellsOf(graphOf(snapshot).downstream([area("S!A4")])));
    },
  );
  fc.assert(property, { seed: seed(4), numRuns: 200 });
});
