import { strToU8 } from "fflate";
import { describe, expect, test } from "vitest";
import { reviewRecord } from "../../src/assistant/review-record.ts";
import { writeWorkbook } from "../../src/files/xlsx/write.ts";
import { displayText } from "../../src/workbook/display.ts";
import { filing, misprinted, spread } from "../support/filing.ts";
import { pdfOf } from "../support/pdf.ts";
import { call, calls, review, write } from "../support/script.ts";
import { harness } from "../support/test-harness.ts";
import { snapshotOf } from "../support/workbooks.ts";

const TIE_RULES = ["not-in-source", "misread-source", "broken-tie", "unfooted-import", "unsourced-number"];
const CLEARS_ALL = review([], { cleared: [1, 2, 3, 4, 5].map((point) => ({ point, reason: "It is fine." })) });
const cite = (range, cells, page = "Page 1", rest = {}) =>
  call("write_range", { range, cells, source_page: page, ...rest });
const bring = (range, to = "Model!A1", name = "report.pdf") => call("import_attachment", { name, range, to });

async function worked(made, { file = undefined, cells = {}, text = "Spread this.", ...speakers } = {}) {
  const app = await harness({ main: [calls(...made)], ...speakers }, { snapshot: snapshotOf({ Model: cells }) });
  app.chat.send({ text, attachments: [await app.assistant.attach(file ?? (await filing()))] });
  await app.chat.idle();
  const found = (severities = ["error", "warning"]) =>
    app
      .entries("round")
      .at(-1)
      .examination.findings.filter(({ rule, severity }) => TIE_RULES.includes(rule) && severities.includes(severity));
  return {
    ...app,
    found,
    faults: () => found().map(({ severity, rule, cells }) => `${severity} ${rule} ${cells}`),
    results: () => app.entries("call").map(({ outcome }) => outcome.text),
  };
}

describe("a planted slip", () => {
  test("a transposed digit is a fault that no model can clear", async () => {
    const app = await worked([spread({ B3: 29643 })], { reviewer: CLEARS_ALL });
    const told =
      '"Cost of sales, FY24" (Model!B3) is 29,643, which is not in page 1 of report.pdf. It has 29,634 for "Cost of sales" under "2024".';
    expect(app.entries("card")[0].notes).toContain(`NOT TIED: ${told}`);
    expect(app.verdict().kind).toBe("problems-remain");
    expect(app.verdict().problems).toMatchObject([{ cells: ["Model!B3"], issue: expect.stringContaining(told) }]);
  });

  test("it is verified once it is corrected, with or without the page", async () => {
    for (const fix of [cite("Model!B3", [[29634]]), write("Model!B3", [[29634]])]) {
      const app = await worked([spread({ B3: 29643 })], { fix: [calls(fix)] });
      expect([app.verdict().kind, ...app.faults()]).toEqual(["verified"]);
    }
  });

  test.each([
    ["with no source", write("Model!B3", [[29643]])],
    ["as a formula", cite("Model!B3", [["=29643"]])],
    ["as a sum", cite("Model!B3", [["=29634+9"]])],
    ["beside a reference", cite("Model!B3", [["=29643+0*B2"]])],
    ["with a scale that suits it", cite("Model!B3", [[29643]], "Page 1", { source_scale: 29643 / 29634 })],
  ])("it cannot be passed by writing it again %s", async (_, fix) => {
    const app = await worked([spread({ B3: 29643 })], { fix: [calls(fix)], reviewer: CLEARS_ALL });
    expect(app.verdict().kind).toBe("problems-remain");
    expect(app.faults()).toContain("error not-in-source Model!B3");
  });

  test("a figure of the wrong year is shown, with the right one", async () => {
    const app = await worked([spread({ B5: 8805 })]);
    expect(app.verdict().kind).toBe("needs-judgment");
    expect(app.verdict().judgments[0].issue).toBe(
      '"Selling and administrative expenses, FY24" (Model!B5) is 8,805, which may be of the wrong period: page 1 of report.pdf has 8,805 for "Selling and administrative expenses" under "2023". It has 9,347 under "2024".',
    );
  });

  test.each([
    ["headings the wrong way round", { B1: "FY23", C1: "FY24" }, "misread-source Model!B2"],
    ["the wrong year under a reworded label", { A5: "Overheads", B5: 8805 }, "misread-source Model!B5"],
    ["the wrong year under headings with no year", { B1: "Now", C1: "Before", B5: 8805 }, "misread-source Model!B5"],
    ["the wrong year in an addition", { B5: "=8805+412", B6: 0 }, "misread-source Model!B5"],
    ["the wrong line", { B6: 9347 }, "misread-source Model!B6"],
    [
      "two rows that have changed places under short labels",
      { A5: "Selling", B5: -268, C5: -731, A7: "Disposals", B7: 9347, C7: 8805 },
      "misread-source Model!B5",
    ],
    ["a lost bracket", { B7: 268 }, "misread-source Model!B7"],
    ["a zero for a figure", { B6: 0 }, "Model!B6"],
    ["a total that leaves out a line", { B8: "=B4-B5-B7" }, "broken-tie Model!B8"],
  ])("%s is shown", async (_, changes, fault) => {
    expect((await worked([spread(changes)])).faults().join("\n")).toContain(fault);
  });

  test("an amount that looks like a year is checked", async () => {
    const cells = [
      ["", "FY24"],
      ["Cash", 2013],
      ["Receivables", 6458],
    ];
    expect((await worked([cite("Model!A1", cells, "Page 2")])).faults()).toEqual(["error not-in-source Model!B2"]);
  });

  test("the wrong page is one fault", async () => {
    const app = await worked([spread({}, { source_page: 2 })]);
    expect(app.found(["error"]).map(({ cells }) => cells.length > 1)).toEqual([true]);
  });

  test("numbers that stand in the workbook already are checked when they are cited", async () => {
    const cells = { A1: spread({ B3: 29643 }).arguments.cells };
    expect((await worked([spread({ B3: 29643 })], { cells })).faults()).toContain("error not-in-source Model!B3");
  });
});

describe("a correct spread raises nothing", () => {
  const inMillions = { B2: 48.215, C2: 44.87, B3: 29.634, C3: 27.912, B5: 9.347, C5: 8.805, B6: 0.412 };
  const negative = { B3: -29634, C3: -27912, B5: -9347, C5: -8805, B6: -412, B7: 268, C7: 731 };
  const added = { B4: "=B2+B3", C4: "=C2+C3", B8: "=SUM(B4:B7)", C8: "=SUM(C4:C7)" };

  test.each([
    ["as printed", {}, {}],
    ["reworded", { A2: "Revenue", A3: "COGS", A5: "SG&A", A7: "Disposal gains", A8: "EBIT" }, {}],
    ["in millions", { ...inMillions, B7: -0.268, C7: -0.731 }, { source_scale: 0.001 }],
    ["with costs negative", { ...negative, ...added }, { source_flipped: "B3:C3, B5:C7" }],
    ["under years as numbers", { B1: 2024, C1: 2023 }, {}],
  ])("%s", async (_, changes, source) => {
    const app = await worked([spread(changes, source)]);
    expect([app.verdict().kind, ...app.faults()]).toEqual(["verified"]);
    expect(app.verdict().checked).toContain("14 numbers, against page 1 of report.pdf.");
  });

  test("with a label whose words are in another line's", async () => {
    const income = [
      ["", "2024", "2023"],
      ["Revenue", "9,583", "10,329"],
      ["Cost of sales", "7,363", "8,042"],
    ];
    const cells = [
      ["", "FY24", "FY23"],
      ["Sales", 9583, 10329],
      ["COGS", 7363, 8042],
    ];
    expect((await worked([cite("Model!A1", cells)], { file: await filing({ income }) })).faults()).toEqual([]);
  });

  test("with lines added together, turned on its side, or from a sentence", async () => {
    const app = await worked([
      cite(
        "Model!A1",
        [
          ["", 2023, 2024],
          ["Other", "=683+266", "=741+349"],
        ],
        "Page 2",
      ),
      cite(
        "Model!A5",
        [
          ["Year", "Cash", "Receivables"],
          ["FY23", 2764, 5937],
          ["FY24", 3120, 6458],
        ],
        "Page 2",
      ),
      cite(
        "Model!A10",
        [
          ["Term loan", 12_500_000],
          ["Interest", 0.0625],
        ],
        "Page 3",
      ),
    ]);
    expect(app.faults()).toEqual([]);
    expect(
      app
        .results()
        .join("\n")
        .match(/Tied to .*/g),
    ).toEqual([
      "Tied to page 2 of report.pdf: 2 numbers.",
      "Tied to page 2 of report.pdf: 4 numbers.",
      "Tied to page 3 of report.pdf: 2 numbers.",
    ]);
  });
});

describe("a quarter under its fiscal year's name", () => {
  const income = [
    ["(in thousands)", "July 29, 2023", "July 30, 2022"],
    ["Net sales", "9,583", "10,329"],
    ["Cost of sales", "7,363", "8,042"],
    ["Overheads", "1,879", "1,882"],
    ["Interest", "12", "7"],
    ["Dividends", "201", "201"],
  ];
  const quarters = async (headings, interest = 7) => {
    const rows = income
      .slice(1)
      .map(([label, ...figures]) => [label, ...figures.map((text) => +text.replace(",", ""))]);
    const cells = [["", ...headings], ...rows.with(3, ["Interest", 12, interest])];
    return worked([cite("Model!A1", cells)], { file: await filing({ income }) });
  };

  test("is only noted", async () => {
    const app = await quarters(["Q2 FY24", "Q2 FY23"]);
    expect(app.faults()).toEqual([]);
    expect(app.found(["note"])[0].message).toContain('"Q2 FY24" from "July 29, 2023"');
  });

  test("hides no figure of the wrong quarter, nor headings the wrong way round", async () => {
    expect((await quarters(["Q2 FY24", "Q2 FY23"], 12)).faults()).toEqual(["warning misread-source Model!C5"]);
    expect((await quarters(["Q2 FY22", "Q2 FY23"])).faults()).not.toEqual([]);
  });
});

describe("an import from a page", () => {
  test("keeps the figures, their look and their scale, and is footed", async () => {
    const app = await worked([bring("'Page 1'!A3:C11")]);
    const shown = async (address) => {
      const { value, style } = await app.cell(`Model!${address}`);
      return displayText(value, style?.numberFormat).trim();
    };
    expect(await Promise.all(["A1", "B1", "B2", "C6", "B7", "B9"].map(shown))).toEqual([
      "(in thousands, except per share amounts)",
      ...["2024", "48,215", "–", "(268)", "2.50"],
    ]);
    expect(app.entries("card")[0].preview.documents).toEqual([]);
    expect([app.verdict().kind, ...app.faults()]).toEqual(["verified"]);
    expect(app.verdict().checked).toEqual(
      expect.arrayContaining([
        "16 numbers, against page 1 of report.pdf.",
        "The footing of 2 totals imported from page 1 of report.pdf.",
      ]),
    );
    expect(app.heardBy("reviewer")).toContain('A4 "Net sales" | 48215 | 44870');
  });

  test("a reported figure is not taken for a pasted result", async () => {
    const income = [
      ["(in thousands)", "2024", "2023"],
      ["Net sales", "48,215", "44,870"],
      ["Cost of sales", "29,634", "27,912"],
      ["Net income", "18,581", "16,958"],
      ["Shares", "7,432", "7,036"],
      ["Earnings per share", "2.50", "2.41"],
    ];
    const assets = [
      ["(in thousands)", "2024", "2023"],
      ["Net income", "18,581", "16,958"],
      ["Depreciation", "1,488", "1,544"],
      ["Cash from operations", "20,069", "18,502"],
    ];
    const made = [
      ...[bring("Page 1"), write("Model!B4", [["=B2-B3", "=C2-C3"]])],
      ...[call("create_sheet", { name: "Cash" }), bring("Page 2", "Cash!A1"), write("Cash!B4", [["=B2+B3", "=C2+C3"]])],
    ];
    const app = await worked(made, { file: await filing({ income, assets }) });
    expect([...app.verdict().judgments, ...app.verdict().noted]).toEqual([]);
  });

  test("says so when the range leaves the scale out", async () => {
    const app = await worked([bring("'Page 2'!A3:C7")]);
    expect(app.results()[0]).toContain('stated in "(in thousands)". The range leaves those words out');
  });

  test("a total that the page gets wrong is shown", async () => {
    const app = await worked([bring("'Page 2'!A2:C7")], { file: await misprinted("6,458", "6,485") });
    expect(app.faults()).toEqual(["warning unfooted-import Model!B6"]);
    expect(app.found()[0].message).toContain("is 10,668 and rows 2 to 5 come to 10,695");
  });

  test("a formula over a total has to come to it, but for rounding", async () => {
    const totalled = async (last, file = undefined) =>
      worked([bring("'Page 2'!A2:C7"), write("Model!B6", [[`=SUM(B2:B${last})`, `=SUM(C2:C${last})`]])], { file });
    expect((await totalled(5)).found(["error", "warning", "note"])).toEqual([]);
    expect((await totalled(4)).faults()).toEqual(["warning broken-tie Model!B6", "warning broken-tie Model!C6"]);
    const rounded = await totalled(5, await misprinted("10,668", "10,669"));
    expect(rounded.faults()).toEqual([]);
    expect(rounded.found(["note"])[0].message).toContain("Rounding can explain the difference.");
  });
});

describe("what is not tied", () => {
  const typed = write("Model!A1", [
    ["Net sales", 48215],
    ["Growth", 0.04],
    ["Next year", "=B1*(1+B2)"],
  ]);

  test("a number with no source is shown, unless the user gave it", async () => {
    const app = await worked([typed], { text: "Grow last year's sales by 4%." });
    expect(app.verdict().kind).toBe("needs-judgment");
    expect(app.faults()).toEqual(["warning unsourced-number Model!B1"]);
  });

  test("a check's tolerance needs no source, and a covenant's limit does", async () => {
    const checks = [
      ["Tolerance", 0.05],
      ["Covenant", 35000],
      ["Profit check", '=IF(ABS(B2-B3-B4)<B11,"OK","ERROR")'],
      ["Covenant check", '=IF(B3<B12,"OK","Breach")'],
    ];
    const app = await worked([spread(), write("Model!A11", checks)]);
    expect(app.faults()).toEqual(["warning unsourced-number Model!B12"]);
    expect(app.verdict().noted.flatMap(({ cells }) => cells)).not.toContain("Model!B11");
  });

  test("from a table it is questioned if nothing was imported, and else noted", async () => {
    const file = { name: "sales.csv", bytes: strToU8("Line,Amount\nNet sales,48215\nCosts,29634") };
    expect((await worked([typed], { file })).faults()).toEqual(["warning unsourced-number Model!B1:B2"]);
    const app = await worked([bring(undefined, "Model!A6", file.name), typed], { file });
    expect([app.faults(), app.found(["note"]).map(({ cells }) => cells)]).toEqual([[], [["Model!B1:B2"]]]);
  });

  test("what is read from a scan is never shown as checked", async () => {
    const picture = async (page, document) => {
      const { readFile } = await import("node:fs/promises");
      page.drawImage(await document.embedPng(await readFile("public/icons/icon-16.png")), { width: 612, height: 792 });
    };
    const file = { name: "report.pdf", bytes: await pdfOf([[picture]]) };
    const app = await worked([spread()], { file, reviewer: CLEARS_ALL });
    expect(app.verdict().notChecked).toContain(
      "Not tied: 10 numbers read from page 1 of report.pdf, which is a picture.",
    );
    expect(app.verdict().checked.join()).not.toContain("report.pdf");
    expect((await worked([bring("Page 1")], { file })).results()[0]).toContain("Page 1 is a scan");
  });

  test("nor is a file that is no longer attached", async () => {
    const first = await worked([bring("'Page 2'!A2:C7")]);
    const totals = calls(write("Model!B6", [["=SUM(B2:B5)", "=SUM(C2:C5)"]]));
    const app = await harness({ main: [totals] }, { snapshot: await first.workbook.read() });
    // Another file of its name does not stand in for it.
    app.chat.send({ text: "Add it up.", attachments: [await app.assistant.attach(await misprinted("741", "742"))] });
    await app.chat.idle();
    expect(app.verdict().checked.join()).not.toContain("report.pdf");
    expect(app.verdict().notChecked.join()).toContain("report.pdf, against the file, which is not attached");
  });

  test.each([
    [{ source_page: "Page 9" }, "There is no page 9"],
    [{ source_file: "other.pdf" }, 'No table or PDF named "other.pdf"'],
    [{ source_flipped: "F9" }, "source_flipped names cells of this write"],
    [{ source_page: null, source_scale: 1000 }, "source_page"],
  ])("a citation of %j is refused", async (source, cause) => {
    const app = await worked([spread({}, source)]);
    expect(app.results()[0]).toContain(cause);
    expect(await app.value("Model!B2")).toBe(null);
  });
});

describe("a table", () => {
  const rows = [
    ["Region", "2024", "2023"],
    ["North", 5120, 4876],
    ["South", 3391, 3042],
  ];
  const source = snapshotOf({ Notes: { A1: "Draft" }, Sales: { A1: rows } });

  test.each([
    ["sales.csv", async () => strToU8(rows.join("\n")), { source_file: "sales.csv" }],
    ["sales.xlsx", () => writeWorkbook(undefined, source, source), { source_page: "Sales" }],
  ])("%s is tied out in the same way", async (name, bytes, citation) => {
    const cells = [
      ["", "FY24", "FY23"],
      ["North", 5210, 4876],
      ["South", 3042, 3042],
    ];
    const app = await worked([call("write_range", { range: "Model!A1", cells, ...citation })], {
      file: { name, bytes: await bytes() },
    });
    expect(app.faults()).toEqual(["error not-in-source Model!B2", "warning misread-source Model!B3"]);
  });
});

test("an imported table whose rows and columns have the same names raises nothing", async () => {
  const bytes = strToU8("From,Rome,New York\nRome,15,6891\nNew York,6902,12");
  expect(
    (await worked([bring(undefined, "Model!A1", "km.csv")], { file: { name: "km.csv", bytes } })).faults(),
  ).toEqual([]);
});

test("the Reviewer has what else the agent read, and a cited page once", async () => {
  const read = (input) => call("read_attachment", { name: "report.pdf", ...input });
  const app = await worked([read({ range: "Page 1" }), read({ query: "term loan" }), spread()]);
  expect(app.heardBy("reviewer")).toContain("bears interest at 6.25%");
  expect(app.heardBy("reviewer").match(/A11 "Earnings per share"/g)).toHaveLength(1);
});

test("an import's result does not give the formulas that a later call puts over it", async () => {
  const app = await worked([bring("'Page 2'!A2:C7"), write("Model!B6", [["=SUM(B2:B5)", "=SUM(C2:C5)"]])]);
  expect(app.results().map((text) => text.includes("B6:C6 "))).toEqual([false, true]);
});

test("the review record lists every tie, as text", async () => {
  const app = await worked([spread({ A2: "<b>Net sales</b>", B3: 29643 })]);
  const record = reviewRecord(app.chat.entries.get(), app.entries("summary")[0].id, "Test.xlsx", []);
  const rows = record
    .split("<h2>Tie-out</h2>")[1]
    .split("<h2>")[0]
    .match(/<tr><td>.*?<\/tr>/g);
  expect(rows).toHaveLength(14);
  expect(rows[0]).toMatch(/Model!B2.*Net sales.*48,215.*under .*2024.*Tied/);
  expect(rows[0]).not.toContain("<b>");
  expect(rows.find((row) => row.includes("Model!B3"))).toMatch(/29,643.*29,634.*Not in its source/);
});
