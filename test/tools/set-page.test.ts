import { describe, expect, test } from "vitest";
import { recalculate } from "../../src/calc/recalculate.ts";
import { fileOf, SHEET, unzip } from "../files/xlsx/files.ts";
import { sessionOn } from "../files/xlsx/sessions.ts";
import { HOSTS } from "../hosts/hosts.ts";
import { readState } from "../hosts/state.ts";
import { harness } from "../support/test-harness.ts";
import { snapshotOf } from "../support/workbooks.ts";

const years = Array.from({ length: 14 }, (_, year) => 2027 + year);
const model = () =>
  recalculate(snapshotOf({ "My plan": { A1: ["Year", ...years], A2: ["Sales", ...years], A60: "End" }, Other: {} }));

const EVERYTHING = {
  sheet: "My plan",
  orientation: "landscape",
  paper: "a4",
  pages_wide: 1,
  print_area: "A1:O60",
  title_rows: "1:2",
  title_columns: "A",
  row_breaks: [30, 10],
  header: "R&D and P&L",
  footer_right: "Page &[Page] of &[pages]",
};

describe.each(Object.keys(HOSTS))("on the %s host", (host) => {
  async function opened() {
    const app = await harness({}, { workbook: await HOSTS[host](model()) });
    const run = async (name, input) => {
      const outcome = await app.tool(name, input);
      expect(outcome, outcome.text).toMatchObject({ status: "done", text: expect.not.stringMatching(/differ/) });
      return outcome.text;
    };
    const setup = async () => {
      const { sheets, names } = await app.workbook.read({ fresh: [], details: true });
      return {
        ...sheets[0].page,
        ...Object.fromEntries(names.map((one) => [`${one.sheet}!${one.name}`, one.formula])),
      };
    };
    return { ...app, run, setup };
  }

  test("every setting is made on one card, read, and undone", async () => {
    const app = await opened();
    const before = await readState(app.workbook);
    expect(await app.run("set_page", EVERYTHING)).toMatch(/about 3 pages at 96%, breaking before row 10, row 30/);
    expect(await app.setup()).toEqual({
      landscape: true,
      paper: 9,
      zoom: { wide: 1, tall: 0 },
      rowBreaks: [9, 29],
      centerHeader: "R&&D and P&&L",
      rightFooter: "Page &P of &N",
      "My plan!Print_Area": "='My plan'!$A$1:$O$60",
      "My plan!Print_Titles": "='My plan'!$A:$A,'My plan'!$1:$2",
    });
    expect(app.entries("card")).toHaveLength(1);
    const read = await app.run("inspect_workbook", { scope: "sheet", sheet: "My plan" });
    expect(read).toContain(
      'Page setup: landscape, A4, fit to 1 page wide, a new page at row 10, 30, header "R&D and P&L", right footer "Page &[Page] of &[Pages]", print area A1:O60, repeating A:A, 1:2',
    );
    await app.run("undo");
    expect(await readState(app.workbook)).toEqual(before);
    expect((await app.setup()).paper).toBe(host === "excel" ? 1 : undefined);
  });

  test("one setting leaves the others, and each can be cleared", async () => {
    const app = await opened();
    await app.run("set_page", EVERYTHING);
    const all = await app.setup();
    await app.run("set_page", { sheet: "'My plan'", pages_tall: 2, title_rows: "", header_left: "Draft" });
    const changed = { zoom: { wide: 1, tall: 2 }, leftHeader: "Draft", "My plan!Print_Titles": "='My plan'!$A:$A" };
    expect(await app.setup()).toEqual({ ...all, ...changed });
    const texts = ["print_area", "title_columns", "header", "header_left", "footer_right"].map((key) => [key, ""]);
    const cleared = { orientation: "portrait", pages_wide: 0, pages_tall: 0, row_breaks: [] };
    await app.run("set_page", { sheet: "My plan", ...cleared, ...Object.fromEntries(texts) });
    expect(await app.setup()).toEqual({ paper: 9 });
    await app.run("undo");
    await app.run("undo");
    expect(await app.setup()).toEqual(all);
  });

  test("breaks, the print area and titles follow rows and the sheet's name", async () => {
    const app = await opened();
    await app.run("set_page", { ...EVERYTHING, column_breaks: ["H"] });
    const all = await app.setup();
    await app.run("edit_structure", { action: "insert_rows", range: "'My plan'!1:2" });
    await app.run("edit_structure", { action: "rename_sheet", range: "My plan", name: "Plan" });
    expect(await app.setup()).toMatchObject({
      rowBreaks: [11, 31],
      columnBreaks: [7],
      "Plan!Print_Area": "=Plan!$A$3:$O$62",
      "Plan!Print_Titles": "=Plan!$A:$A,Plan!$3:$4",
    });
    await app.run("undo");
    await app.run("undo");
    expect(await app.setup()).toEqual(all);
  });

  test("set_name gives a Print_Area to the sheet that it lies on", async () => {
    const app = await opened();
    await app.run("set_name", { name: "print_area", refers_to: "'My plan'!A1:C9" });
    await app.run("set_name", { name: "Print_Area", refers_to: "Other!A1:B2" });
    expect(await app.setup()).toMatchObject({
      "My plan!Print_Area": "='My plan'!$A$1:$C$9",
      "Other!Print_Area": "=Other!$A$1:$B$2",
    });
  });
});

test.each([
  [{}, /at least one setting/],
  [{ sheet: "Plan", scale: 80 }, /no sheet named "Plan". The sheets are/],
  [{ paper: "A11" }, /not a paper size. Give one of Letter, .*A4/],
  [{ scale: 0.8 }, /from 10 to 400, as a percentage/],
  [{ scale: 80, pages_wide: 1 }, /either scale, or/],
  [{ pages_wide: -1 }, /pages_wide cannot be -1. Give a whole number/],
  [{ print_area: "A1:" }, /not a range. Give one address/],
  [{ print_area: "A1:H" }, /not a range. Give one address/],
  [{ print_area: "Other!A1:B2" }, /belongs to one sheet, and lies on it/],
  [{ title_rows: "A1:C2" }, /whole rows of 'My plan', as in 1:3/],
  [{ title_columns: "1:2" }, /whole columns of 'My plan', as in A:B/],
  [{ row_breaks: [1] }, /list only later ones/],
  [{ row_breaks: [2_000_000] }, /row_breaks cannot be "2000000"/],
  [{ column_breaks: ["7"] }, /whole columns of 'My plan', as in B\./],
  [{ footer: "&".repeat(130) }, /footer .* Shorten it by 7 characters/],
])("%j is refused with the remedy, before any card", async (input, remedy) => {
  const app = await harness({}, { snapshot: model() });
  const outcome = await app.tool("set_page", { sheet: "My plan", ...input });
  expect(outcome).toMatchObject({ status: "failed", text: expect.stringMatching(remedy) });
  expect(app.entries("card")).toEqual([]);
});

test("a screenshot marks the pages of a sheet that has been set up", async () => {
  const app = await harness({}, { snapshot: model() });
  const shot = () => app.workbook.screenshot({ sheet: "My plan", top: 0, left: 0, bottom: 3, right: 5 });
  const plain = await shot();
  await app.tool("set_page", { sheet: "My plan", column_breaks: ["D"] });
  const marked = await shot();
  expect(marked.png).not.toBe(plain.png);
  expect(marked.omitted.join()).toMatch(/Blue dashes .* about 6 pages at 100%, breaking before column D, column M/);
});

test("in a file, all that was not asked for stays, and undo works after reopening", async () => {
  const MARGINS = '<pageMargins left="0.2" right="0.2" top="1" bottom="1" header="0.5" footer="0.5"/>';
  const setup = (rest) => `<pageSetup paperSize="70" scale="85" blackAndWhite="1" orientation=${rest}/>`;
  const headers = (centre) =>
    `<headerFooter differentFirst="1"><oddHeader>&amp;L&amp;"Arial,Bold"&amp;12A&amp;&amp;Co${centre}</oddHeader><firstFooter>Cover</firstFooter></headerFooter>`;
  const rows = '<row r="1"><c r="A1"><v>1</v></c></row>';
  const original = fileOf({ rows, after: MARGINS + setup('"portrait"') + headers("") });
  const first = await sessionOn(original);
  const [{ name: sheet }] = (await first.workbook.read()).sheets;
  await first.run("set_page", { sheet, orientation: "landscape", header: "<Q&A>" });
  const saved = await first.save();
  expect(saved.parts[SHEET]).toContain(MARGINS + setup('"landscape"') + headers("&amp;C&lt;Q&amp;&amp;A&gt;"));
  const second = await first.reopened();
  await second.run("undo");
  expect((await second.save()).parts[SHEET]).toContain(unzip(original)[SHEET]);
});

test("the breaks that it offers keep each block whole, unless one is longer than a page", async () => {
  const block = (title, length) => [[title], ...Array.from({ length }, (_, row) => [`Line ${row}`, row])];
  const snapshot = snapshotOf({
    S: { A1: block("One", 19), A22: block("Two", 19), A43: block("Three", 19), A64: block("List", 50) },
  });
  const app = await harness({}, { snapshot });
  const setUp = async (input) => (await app.tool("set_page", { sheet: "S", ...input })).text;
  expect(await setUp({ orientation: "landscape" })).toContain("These row_breaks keep each whole: [22, 43].");
  expect(await setUp({ row_breaks: [22, 43] })).not.toContain("row_breaks");
});

test("a chart that is added to a sheet with a print area is said not to print", async () => {
  const app = await harness({}, { snapshot: model() });
  await app.tool("set_page", { sheet: "My plan", print_area: "A1:H60" });
  const chart = async (at) => (await app.tool("set_chart", { name: "Trend", series: ["'My plan'!B2:O2"], at })).text;
  expect(await chart("K5")).toContain("outside the sheet's print area");
  expect(await chart("A40")).toContain("A page's edge runs through the chart");
  expect(await chart("A5")).not.toMatch(/outside|edge/);
});

test.each(Object.keys(HOSTS))("on the %s host, margins decide what fits, and are undone", async (host) => {
  const app = await harness({}, { workbook: await HOSTS[host](model()) });
  const setUp = async (input) => (await app.tool("set_page", { sheet: "My plan", ...input })).text;
  expect(await setUp({ paper: "A4", margins: "narrow" })).toContain("before column K, row 49");
  expect(await setUp({ margins: "wide" })).toContain("before column I, row 47");
  await app.tool("undo");
  expect(await setUp({ footer: "Draft" })).toContain("before column K, row 49");
});

test("a long, narrow sheet in landscape is told that portrait takes fewer pages", async () => {
  const app = await harness({}, { snapshot: snapshotOf({ S: { A1: "Top", C40: "End" } }) });
  const setUp = async (orientation) => (await app.tool("set_page", { sheet: "S", orientation, pages_wide: 1 })).text;
  expect(await setUp("landscape")).toContain("In portrait it would take about 1 page at 100%.");
  expect(await setUp("portrait")).not.toContain("it would take");
});
