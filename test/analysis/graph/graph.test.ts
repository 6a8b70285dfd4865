import fc from "fast-check";
import { expect, test } from "vitest";
import { graphOf } from "../../../src/analysis/graph/graph.ts";
import { areaOf, areasOverlap, cornerOf, formatArea, formatCell } from "../../../src/formula/address.ts";
import { fromPattern } from "../../../src/formula/pattern.ts";
import { positionsIn } from "../../../src/formula/rect.ts";
import { apply } from "../../../src/workbook/apply.ts";
import { seed } from "../../support/seed.ts";
import { area, setCells, snapshotOf } from "../../support/workbooks.ts";

const at = (address) => cornerOf(area(address));
const precedents = (snapshot, address) =>
  graphOf(snapshot)
    .precedents(at(address))
    .map(({ area, via }) => formatArea(area) + (via ? ` ${via.kind} ${via.text}` : ""));
const dependents = (snapshot, address) => graphOf(snapshot).dependents(area(address)).map(formatArea);
const downstream = (snapshot, address) =>
  graphOf(snapshot)
    .downstream([area(address)])
    .map(formatArea);
const cycles = (snapshot) =>
  graphOf(snapshot)
    .cycles()
    .map((cells) => cells.map(formatCell).join(" "));

test("precedents stay whole and say how they are reached", () => {
  const snapshot = snapshotOf(
    {
      Jan: {},
      Feb: {},
      S: {
        A1: "=SUM(jan!A:A,Rate,Sales[Amount],Jan:Feb!B2,E1#)+LET(Rate,2,Rate)",
        E1: [[{ formula: "=SEQUENCE(2)", span: { rows: 2, columns: 1 } }], [{ value: 2, spilled: true }]],
      },
    },
    {
      names: [
        { name: "Rate", formula: "=Inner*2" },
        { name: "Inner", formula: "=Feb!$C$3" },
      ],
    },
  );
  snapshot.sheets[2].tables = [
    { name: "Sales", rect: area("S!G1:H5"), columns: ["Item", "Amount"], hasHeader: true, hasTotals: true },
  ];
  expect(precedents(snapshot, "S!A1")).toEqual([
    "Jan!A:A",
    "Feb!C3 name Rate",
    "S!H2:H4 table Sales[Amount]",
    "Jan!B2 3d Jan:Feb!B2",
    "Feb!B2 3d Jan:Feb!B2",
    "S!E1:E2 spill E1#",
  ]);
  expect(precedents(snapshot, "S!E2")).toEqual(["S!E1 spill E1#"]);
  expect(dependents(snapshot, "S!E2")).toEqual(["S!A1"]);
  expect(downstream(snapshot, "S!E1")).toEqual(["S!A1", "S!E2"]);
  expect(graphOf(snapshot).isReferenced(at("Jan!A999"))).toBe(true);
  expect(graphOf(snapshot).isReferenced(at("S!H5"))).toBe(false);
});

test("what cannot be followed is reported", () => {
  const snapshot = snapshotOf({ S: { A1: '=INDIRECT("B1")+OFFSET(B1,1,1)+[1]X!A1+Nope+Gone!A1+S!#REF!+T[x]' } });
  expect(
    graphOf(snapshot)
      .unresolved(at("S!A1"))
      .map(({ kind, text }) => `${kind} ${text}`),
  ).toEqual([
    "computed INDIRECT",
    "computed OFFSET",
    "external [1]X!A1",
    "missing-name Nope",
    "missing-sheet Gone!A1",
    "broken #REF!",
    "missing-table T[x]",
  ]);
});

test("an ordinary saved formula reads only the cell in line with it", () => {
  const ordinary = (formula) => ({ formula, mode: "intersect" });
  const snapshot = snapshotOf(
    { S: { B2: ordinary("=Opening*2+SUM(+D1:D3)"), A3: ordinary("=Above") } },
    {
      names: [
        { name: "Opening", formula: "=S!$A$1:$A$9" },
        { name: "Above", formula: "=S!B1048576" },
      ],
    },
  );
  expect(precedents(snapshot, "S!B2")).toEqual(["S!A2 name Opening", "S!D1:D3"]);
  expect(precedents(snapshot, "S!A3")).toEqual(["S!B2 name Above"]);
  expect(cycles(snapshot)).toEqual([]);
});

test("ranges that a formula makes for itself are covered", () => {
  const snapshot = snapshotOf({ S: { E1: "=SUM(A1:INDEX(C1:C9,2))", E2: '=SUMIF(A11:A19,"x",B11)' } });
  expect(dependents(snapshot, "S!B2")).toEqual(["S!E1"]);
  expect(dependents(snapshot, "S!B19")).toEqual(["S!E2"]);
});

test("a cycle is told from a shared precedent and from a reference to a position", () => {
  const snapshot = snapshotOf({
    S: {
      A1: ["=B1+C1", "=D1", "=D1", 1],
      A2: ["=T!A1", "=A2"],
      A3: "=SUM(A3:B3)",
      A4: "=ROW(A4)",
      F5: "=INDEX(F:F,1)",
    },
    T: { A1: "=S!B2" },
  });
  expect(cycles(snapshot).sort()).toEqual(["S!A2 S!B2 T!A1", "S!A3"]);
});

test("the next snapshot's graph follows its formulas, and shares the rest", () => {
  const first = snapshotOf({ S: { A1: [1, "=A1"] } });
  const [block] = graphOf(first).blocks();
  const second = apply(first, setCells("S!A1", [[2]]));
  expect(graphOf(second).blocks()[0]).toBe(block);
  expect(dependents(apply(second, setCells("S!B1", [[3, "=A1"]])), "S!A1")).toEqual(["S!C1"]);
  expect(dependents(first, "S!A1")).toEqual(["S!B1"]);
});

test("a long loop with running totals and a stray cell is walked without recursion", () => {
  const rows = Array.from({ length: 30_000 }, (_, row) => [`=A${row + 2}+1`, `=SUM($A$1:A${row + 1})`]);
  const snapshot = snapshotOf({ S: { A1: rows, A30001: "=B30000", XFD1048576: "=SUM(B:B)" } });
  expect(downstream(snapshot, "S!A30001")).toEqual(["S!A1:A30001", "S!B1:B30000", "S!XFD1048576"]);
  expect(
    graphOf(snapshot)
      .cycles()
      .map((cells) => cells.length),
  ).toEqual([30_002]);
});

test("dependents, downstream and cycles agree with following precedents cell by cell", () => {
  const patterns = [
    "=RC[-1]",
    "=R[1]C",
    "=SUM(R4C:R[-1]C)",
    "=R3C3",
    "=SUM(RC2:RC[1])",
    "=R2C2:R5C2*2",
    "=SUM(R[-1]C[-1]:RC[-1])",
  ];
  const index = fc.integer({ min: 1, max: 5 });
  const fill = fc.tuple(
    index,
    index,
    index,
    index,
    fc.constantFrom(...patterns),
    fc.constantFrom(undefined, "intersect"),
  );
  const grid = [...positionsIn(area("S!A1:G7"))].map((position) => ({ sheet: "S", ...position }));
  const cellsOf = (areas) =>
    areas.flatMap((each) => [...positionsIn(each)].map((cell) => formatCell({ sheet: "S", ...cell }))).sort();
  fc.assert(
    fc.property(fc.array(fill, { maxLength: 5 }), (fills) => {
      const entries = {};
      for (const [top, left, bottom, right, pattern, mode] of fills) {
        for (const cell of positionsIn({ top, left, bottom, right })) {
          entries[formatCell({ sheet: "S", ...cell }).slice(2)] = { formula: fromPattern(pattern, cell), mode };
        }
      }
      const graph = graphOf(snapshotOf({ S: entries }));
      const readers = new Map(
        grid.map((cell) => [
          cell,
          grid.filter((other) => graph.precedents(other).some((read) => areasOverlap(read.area, areaOf(cell)))),
        ]),
      );
      const looping = grid.filter((cell) => {
        const reached = new Set(readers.get(cell));
        for (const other of reached) for (const next of readers.get(other)) reached.add(next);
        expect(cellsOf(graph.dependents(areaOf(cell)))).toEqual(readers.get(cell).map(formatCell).sort());
        expect(cellsOf(graph.downstream([areaOf(cell)]))).toEqual([...reached].map(formatCell).sort());
        return reached.has(cell);
      });
      expect(graph.cycles().flat().map(formatCell).sort()).toEqual(looping.map(formatCell).sort());
    }),
    { seed: seed(1), numRuns: 60 },
  );
});
