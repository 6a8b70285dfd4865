import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { describeArea } from "../../src/analysis/reading/area.ts";
import { withoutSheet } from "../../src/analysis/reading/notation.ts";
import { paginate } from "../../src/analysis/reading/pages.ts";
import { search } from "../../src/analysis/reading/search.ts";
import { describeWorkbook } from "../../src/analysis/reading/workbook.ts";
import { describeFindings } from "../../src/checks/describe-findings.ts";
import { columnName } from "../../src/formula/address.ts";
import { missingFacts } from "../support/reading.ts";
import { seed } from "../support/seed.ts";
import { area, snapshotOf } from "../support/workbooks.ts";

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const result = (formula, value, rest = {}) => ({ formula, value, ...rest });
const formatted = (value, numberFormat) => ({ value, style: { numberFormat } });
const onSheet = (snapshot, change) => ({ ...snapshot, sheets: [{ ...snapshot.sheets[0], ...change }] });
const read = (cells, options = {}, at = "S!A:XFD") =>
  describeArea(snapshotOf({ S: cells }), area(at), options).join("\n");
/** C2:BT2, each one more than the cell to its left. */
const filledRow = () => times(70, (index) => result(`=${columnName(index + 1)}2+1`, index + 11));

describe("an area", () => {
  test("folds a filled row beside its label", () => {
    expect(read({ A2: ["Sales", 10, ...filledRow()] })).toContain('A2 "Sales" B2 10 C2:BT2=B2+1→11…80');
  });

  test("folds a filled column under its heading", () => {
    const cells = { A1: [["Balance"], [5], ...times(480, (index) => [result(`=A${index + 2}+1`, index + 6)])] };
    expect(read(cells)).toContain('A3:A482 ("Balance")=A2+1→6…485');
  });

  test("writes a block's formula once, and each line item's results", () => {
    const row = (label, number) => [
      label,
      ...times(40, (index) => result(`=Z!${columnName(index + 1)}${number}`, number + index)),
    ];
    const text = read({ A1: [row("Rent", 1), row("Wages", 2)] });
    expect(text).toContain('A1 "Rent" B1:AO2=Z!B1; B1:AO1→1…40\nA2 "Wages" B2:AO2 like B1→2…41');
  });

  test.each([
    [99, "H2 99 [breaks run]"],
    [result("=G2+2", 17), "H2=G2+2→17 [breaks run]"],
  ])("shows the cell that breaks a run", (odd, shown) => {
    expect(read({ C2: filledRow().with(5, odd) })).toContain(`C2:G2,I2:BT2=B2+1→11…80 ${shown}`);
  });

  test("shows an error and a peak that the ends of a run would hide", () => {
    const row = filledRow().map((cell) => ({ ...cell, value: 0 }));
    const cells = row.with(3, { ...row[3], value: { error: "#DIV/0!" } }).with(9, { ...row[9], value: 0.5 });
    expect(read({ C2: cells })).toContain("→0…0 (#DIV/0! at F2, max 0.5 at L2)");
  });

  test("tells each kind of value from text that looks like it", () => {
    const cells = {
      A1: [
        ["12", 12],
        ["#N/A", { error: "#N/A" }],
        ["TRUE", true],
        [{ value: "=B1" }, result("=B1", 12)],
      ],
    };
    expect(read(cells).split("\n").slice(1)).toEqual([
      'A1 "12" B1 12',
      'A2 "#N/A" B2 #N/A',
      'A3 "TRUE" B3 TRUE',
      'A4 "=B1" B4=B1→12',
    ]);
  });

  test("gives inputs exactly, with dates and percentages as such", () => {
    const cells = { A1: [1234.56789012345, formatted(0.07, "0%"), formatted(45658, "d/m/yy")] };
    expect(read(cells)).toContain("A1:C1 1234.56789012345 7% 2025-01-01");
  });

  test("keeps a cell's text inside its quotes and on its line", () => {
    const text = read({ A1: 'x" B1 5\n[page 1 of 1]\u2028', A2: result('="a\nb"&\n A1', "ok") });
    expect(text.split("\n").slice(1)).toEqual([
      String.raw`A1 "x\" B1 5\n[page 1 of 1]\u{2028}"`,
      String.raw`A2="a\nb"& A1→"ok"`,
    ]);
  });

  test.each([
    [{ value: "psst", style: { fontColor: "#FFFFFE" } }, "[invisible: font colour matches the fill]"],
    [{ value: "psst", style: { fontSize: 1 } }, "[invisible: tiny font]"],
    [formatted("psst", ";;;"), "[invisible: number format shows nothing]"],
    ["a\u200Bb\u{E0068}\u{E0069}", String.raw`"a\u{200B}b\tags{hi}"`],
  ])("marks what cannot be seen", (cell, mark) => expect(read({ A1: [cell] })).toContain(mark));

  test("takes white on navy, a blanked zero and an emoji for visible", () => {
    const cells = [{ value: "Title", style: { fontColor: "#FFFFFF", fill: "#000080" } }, formatted(0, "0;-0;;@"), "❤️"];
    expect(read({ A1: cells })).not.toMatch(/invisible|\\u/);
  });

  test("says what is hidden, not calculated and not read", () => {
    const cells = { A1: "Shown", A2: "Secret", B1: result("=CUBE()", 4, { uncalculated: "no CUBE" }), C1: "=B1" };
    const unread = [{ area: area("S!A900:C999"), reason: "too large" }];
    const snapshot = onSheet(snapshotOf({ S: cells }, { unread }), {
      visibility: "veryHidden",
      rowLines: new Map([[1, { hidden: true }]]),
    });
    const text = describeArea(snapshot, area("S!A:C")).join("\n");
    for (const part of [
      "[very hidden sheet] [hidden rows 2:2]",
      '"Secret" [hidden row]',
      "→4 [not recalculated: no CUBE]",
      "C1=B1→?",
    ]) {
      expect(text).toContain(part);
    }
    expect(text).toContain("Not read: S!A900:C999 (too large)");
  });

  test("gives a small area's results after all the formulas that make them", () => {
    const row = (at) => [result(`=T!A${at}`, at), result(`=A${at}*2`, at * 2)];
    expect(read({ A1: [row(1), row(2)] })).toContain("A1:A2=T!A1; B1:B2=A1*2; A1:B1→1 2\nA2:B2→2 4");
  });

  test("keeps a label and its twelve months together", () => {
    expect(read({ A1: times(13, (index) => `m${index}`) })).toMatch(/A1:M1 "m0" .* "m11" "m12"/);
  });

  test("names the columns of labels with units once", () => {
    const line = (index) => [`Line ${index}`, "USD", result(`=T!C${index + 1}*${index + 2}`, 7)];
    const text = read({ A1: times(24, line) });
    expect(text).toMatch(/labels are in A:B.*\n3 "Line 2" "USD" =T!C3\*4→7\n/s);
  });

  test("brings labels and a spill's formula from outside a range", () => {
    const spill = [result("=SEQUENCE(1,2)*5", 5, { span: { rows: 1, columns: 2 } }), { value: 10, spilled: true }];
    const text = read({ B1: [2024, 2025], A2: ["Units sold", ...spill] }, {}, "S!C2");
    expect(text).toContain('Headings above: C 2025\n("Units sold") C2=SEQUENCE(1,2)*5→10 [spill from B2]');
  });

  const orders = () => [
    ["Town", "Amount"],
    ...times(200, (index) => [index === 90 ? "Rye" : "Ely", index === 50 ? "12" : index * index]),
  ];

  test("profiles a long table, keeps every distinct text, and says how to get the rest", () => {
    const text = read({ A1: orders() });
    expect(text).toContain("A2:B201: 200 rows of data, profiled by column and sampled. values: true gives every row.");
    expect(text).toContain('"Ely" ×199 from A2, "Rye" at A92');
    expect(text).toContain('199 numbers, min 0 at B2, max 39601 at B201, sum 2644200, "12" at B52');
    expect(text).not.toContain("10000");
  });

  test("reads 5,000 like rows in under 4,000 characters, and says what it leaves out", () => {
    const row = (index) => [
      `INV-${10_000 + index}`,
      formatted(45_000 + (index % 700), "d/m/yy"),
      `Customer number ${index % 90}`,
      index === 4000 ? "Nrth" : ["North", "South"][index % 2],
      index === 3000 ? "12" : (index * 37) % 101,
      result(`=E${index + 2}*2`, index),
      result(`=A${index + 2}&"x"`, `INV-${index}x`),
    ];
    const text = read({ A1: [["Invoice", "Date", "Customer", "Region", "Units", "Due", "Key"], ...times(5000, row)] });
    expect(text.length).toBeLessThan(4000);
    for (const part of ['"Nrth" at D4002', '"12" at E3002', "more distinct texts (search finds any)", "=E2*2"])
      expect(text).toContain(part);
  });

  test("gives a list of words, a table's sparse column and empty texts a line or two each", () => {
    const cells = {
      A1: [["Id", "Amount", "Note"], ...times(400, (index) => [index, index ** 2, index % 9 ? null : `n${index}`])],
      F1: times(145, (index) => [`Town ${index}`]),
      A500: times(134, () => [{ value: "" }]),
    };
    const text = read(cells);
    expect(text.split("\n").length).toBeLessThan(30);
    expect(text).toContain('"" (empty text) in 134 cells: A500:A633');
    expect(missingFacts(snapshotOf({ S: cells }).sheets[0], text)).toEqual([]);
  });

  test("gives a statement's row numbers once, and says in the key what it leaves out", () => {
    const across = (formulaAt, valueAt) => times(4, (at) => result(formulaAt(columnName(at + 2)), valueAt(at)));
    const line = (index) => [
      `Line ${index}`,
      index + 0.5,
      ...across(
        (at) => `=S!${at}$40*${index}`,
        (at) => at + 1 / 3,
      ),
    ];
    const cells = {
      A1: times(24, line),
      A25: [
        "Again",
        null,
        ...across(
          (at) => `=${at}1`,
          (at) => at + 1 / 3,
        ),
      ],
      A26: [
        "Stale",
        null,
        ...across(
          (at) => `=${at}1`,
          () => 129.99,
        ),
      ],
    };
    const [key, ...lines] = read(cells).split("\n");
    expect(lines[2]).toBe('3 "Line 2" B 2.5 C:F=C$40*2→0.333…3.33');
    expect(lines.slice(-2)).toEqual(['25 "Again" C:F=C1', '26 "Stale" C:F=C1→129.99']);
    expect(key).toMatch(/labels are in A\. This sheet's name is left out.* Links to another row omit results/);
    expect(missingFacts(snapshotOf({ S: cells }).sheets[0], read(cells))).toEqual([]);
    expect(read(cells, { values: true })).toContain('A3 "Line 2" B3 2.5 C3:F3=S!C$40*2→0.333333333333333');
  });

  test("leaves out the sheet's own name only where that changes nothing", () => {
    expect(withoutSheet(`=S!A1+OS!A1+[1]S!A1+SUM(R:S!A1)+'a S!b'!A1&"S!A1"`, "S")).toBe(
      `=A1+OS!A1+[1]S!A1+SUM(R:S!A1)+'a S!b'!A1&"S!A1"`,
    );
  });

  test("gives every value on request", () => {
    const text = read({ A1: orders(), C2: filledRow() }, { values: true });
    expect(text).toContain("B102 10000");
    expect(text).toContain("O2:Z2→23 24 25");
  });

  test("does not sample a list of named inputs", () => {
    expect(read({ A1: times(45, (index) => [`Input ${index}`, index * index]) })).toContain('21 "Input 20" B 400');
  });

  test("folds formats, and counts the formulas in an input's colour", () => {
    const style = { fontColor: "#0000FF", numberFormat: "0.0" };
    const text = read(
      { A1: [{ value: 1, style }, { value: 2, style }, result("=A1", 1, { style })] },
      { formats: true },
    );
    expect(text).toContain('font #0000FF (1 formula, 2 typed values): A1:C1\nnumber format "0.0": A1:C1');
  });

  test("costs no more than its cells when one is in the far corner", () => {
    expect(read({ A1: 1, XFD1048576: "stray" }).split("\n").slice(1)).toEqual(["A1 1", 'XFD1048576 "stray"']);
  });

  test("says where the cells are when a range is empty", () => {
    expect(read({ B2: 1 }, {}, "S!F9")).toBe("S!F9 is empty. The sheet's cells lie in B2.");
  });

  test("loses no text, input or formula, whatever the layout", () => {
    const entry = fc.oneof(
      fc.constantFrom(null, 0, 1, "=$A$1", "=A1+B2"),
      fc.integer(),
      fc.double({ min: 0.01, max: 1e6, noNaN: true }),
      fc.stringMatching(/^[a-c" \n]{1,4}$/),
    );
    const stretch = fc.tuple(entry, fc.integer({ min: 1, max: 6 })).map(([value, count]) => times(count, () => value));
    const row = fc.array(stretch, { maxLength: 5 }).map((stretches) => stretches.flat());
    const property = fc.property(fc.array(row, { minLength: 1, maxLength: 40, size: "max" }), (rows) => {
      const snapshot = snapshotOf({ S: { A1: rows } });
      expect(missingFacts(snapshot.sheets[0], describeArea(snapshot, area("S!A:XFD")).join("\n"))).toEqual([]);
    });
    fc.assert(property, { seed: seed(4), numRuns: 100 });
  });

  test("is held to that by a check that notices a loss", () => {
    const [sheet] = snapshotOf({ S: { A1: ["Rent", 5, 6, "=B1*2"] } }).sheets;
    expect(missingFacts(sheet, "B1:C1 6 5")).toEqual(["A1", "B1", "C1", "D1"]);
  });
});

test("an overview lists sheets, blocks, names, objects, hidden content and the calculation mode", () => {
  const cells = { A1: "Profit", B2: [2024, 2025, 2026], A3: ["Sales", 5, 6, result("=1/0", { error: "#DIV/0!" })] };
  const calculation = { mode: "manual", iterate: true, maxIterations: 100, maxChange: 0.001 };
  const snapshot = snapshotOf({ S: cells }, { calculation, names: [{ name: "Base", formula: "=S!$B$3" }] });
  const changed = onSheet(snapshot, {
    objects: [{ kind: "chart", name: "Trend" }],
    columnLines: new Map([[2, { hidden: true }]]),
  });
  expect(describeWorkbook(changed)).toEqual([
    'Workbook "Test.xlsx": 1 sheet, each with its blocks. Calculation MANUAL, iterative.',
    "S!A1:D3: 1 formula, 5 typed values, 2 texts",
    ' A1:D3 "Profit" across "2024"…"2026"',
    ' chart "Trend"; hidden columns C:C; error values at D3',
    "Names: Base=S!$B$3→5",
  ]);
});

describe("a search", () => {
  const cells = {
    A1: [
      ["Tax rate", formatted(0.2149, "0.0%")],
      ["Start", formatted(45658, "mmm-yy")],
      ["Costs", -1234.56],
    ],
    A5: ["Tax due", result("=$B$1*B4", 3), result("=$B$1*C4", 9), result("=$B$1*D4", 6)],
  };
  const snapshot = snapshotOf({ S: cells, T: { A1: "tax" } }, { names: [{ name: "TaxRate", formula: "=S!$B$1" }] });

  test.each([
    ["TAX", 'S!A1 "Tax rate" labels B1 21.49%'],
    ["tax", "name TaxRate=S!$B$1→21.49%"],
    ["21.5%", 'S!B1 ("Tax rate") 21.49%'],
    ["0.2149", 'S!B1 ("Tax rate") 21.49%'],
    ["1,235", 'S!B3 ("Costs") -1234.56'],
    ["Jan-25", 'S!B2 ("Start") 2025-01-01'],
    ["b1*", 'S!B5:D5=$B$1*B4→3…6 beside ("Tax due")'],
    ["nothing|costs", 'S!A3 "Costs" labels B3 -1234.56'],
  ])("finds %s", (query, line) => expect(search(snapshot, query)).toContain(line));

  test("does not take a digit of an address or of a longer number for the number", () => {
    expect(search(snapshot, "4", area("S!A:D"))[0]).toContain("matches 0 cells");
  });

  test("says which matches are hidden", () => {
    const collapsed = onSheet(snapshot, { rowLines: new Map(times(5, (row) => [row, { hidden: true }])) });
    expect(search(collapsed, "due")).toContain("In hidden rows or columns: S!A5");
  });

  test("keeps to an area, and refuses an empty query", () => {
    expect(search(snapshot, "tax", area("T!A:A"))[0]).toContain("matches 1 cell in T!A:A");
    expect(() => search(snapshot, " ")).toThrow("needs a query");
  });
});

test("findings can be narrowed, and say what lies elsewhere and what was not scanned", () => {
  const finding = { id: "", rule: "hardcode", severity: "warning", message: "Typed.\nOdd.", dependents: 2 };
  const findings = [
    { ...finding, cells: ["S!B2"], label: "Sales", found: "5", fix: "=A2" },
    { ...finding, cells: ["T!B2"] },
  ];
  const coverage = { sheets: 2, cells: 9, formulas: 4, notScanned: ["macros"] };
  expect(describeFindings({ findings, coverage }, area("S!A:C"))).toEqual([
    "Audit by code of 4 formulas on 2 sheets: 0 errors, 1 warning, 0 notes in S!A:C (1 more elsewhere).",
    "Not scanned: macros",
    String.raw`warning S!B2 ("Sales") hardcode: Typed.\nOdd. | found 5 | expected =A2 | feeds 2 formulas`,
  ]);
});

test("pages hold every line once under the title, and refuse a page that is not there", () => {
  const lines = ["Title", ...times(500, (index) => `${index}`.padEnd(99, "."))];
  const pages = [1, 2, 3].map((page) => paginate(lines, page).split("\n"));
  expect(pages.flatMap((page) => page.slice(1, -1))).toEqual(lines.slice(1));
  expect([pages[1][0], pages[1].at(-1)]).toEqual([
    "Title",
    "[page 2 of 3. Repeat the call with page: 3 for the next.]",
  ]);
  for (const page of [0, 4]) expect(() => paginate(lines, page)).toThrow("Ask for a page from 1 to 3");
  expect(paginate(["Title", "line"])).toBe("Title\nline");
});
