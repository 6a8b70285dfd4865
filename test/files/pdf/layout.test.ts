import { degrees } from "@cantoo/pdf-lib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { openPdf } from "../../../src/files/pdf/document.ts";
import { layOut } from "../../../src/files/pdf/layout.ts";
import { printedAt } from "../../../src/files/pdf/page.ts";
import { scaleIn } from "../../../src/files/pdf/scale.ts";
import { pdfOf, statement } from "../../support/pdf.ts";
import { seed } from "../../support/seed.ts";

const read = async (items, finish?) => (await openPdf(await pdfOf([items], finish), "a.pdf")).page(1);

/** Each row's values, with null for a gap. */
const rowsOf = ({ sheet }) =>
  [...sheet.rows.values()].map((cells) =>
    Array.from({ length: Math.max(...cells.keys()) + 1 }, (_, column) => cells.get(column)?.value ?? null),
  );
const grid = async (items, finish?) => rowsOf(await read(items, finish));
const right = (x, y, text, options = {}) => [x, y, text, { align: "right", ...options }];
const centred = (x, y, text) => [x, y, text, { align: "center" }];
const rule = (left, end, y) => (page) => page.drawLine({ start: { x: left, y: 792 - y }, end: { x: end, y: 792 - y } });

describe("figures", () => {
  test.each([
    [
      "signs",
      ["1,234", "(567)", "—", "-8.5", "nil", "(7.1)%", "12.5x", "$ (1,200)"],
      [1234, -567, 0, -8.5, 0, -0.071, 12.5, -1200],
    ],
    ["decimal commas", ["12.345,6", "–8.100,2", "1.234", "34,5 %", "45,10-"], [12345.6, -8100.2, 1234, 0.345, -45.1]],
    ["spaces and apostrophes", ["1 234 567", "(1 200)", "1'250.50"], [1234567, -1200, 1250.5]],
    ["points among whole numbers", ["1.234", "567", "12.001"], [1234, 567, 12001]],
    ["a dividend of three decimals", ["1,234", "567", "2,500", "1.125"], [1234, 567, 2500, 1.125]],
    ["debits", ["460.60 OD", "1.25 DR", "38.15 CR", "5.00"], [-460.6, -1.25, 38.15, 5]],
    ["a card's credits", ["20.00", "38.15 CR", "5.00"], [20, -38.15, 5]],
    ["Soll and Haben", ["1.200,00 S", "3.400,50 H"], [-1200, 3400.5]],
    ["ranges", ["10", "0.5 - 2", "26 -    30%", "0.11 – 0.17", "20"], [10, "0.5 - 2", "26 - 30%", "0.11 – 0.17", 20]],
    ["a minus that stands apart", ["45,10 -", "– 0,5"], [-45.1, -0.5]],
    ["what is no amount", ["10", "n/a", "007", "20"], [10, "n/a", "007", 20]],
  ])("%s", async (_, printed, values) => {
    const rows = await grid(statement(printed.map((text, index) => [`Line ${"ABCDEFGH"[index]}`, text])));
    expect(rows.map(([, value]) => value)).toEqual(values);
  });

  test("a dash close behind a figure is nil, and not its sign", async () => {
    const rows = [
      ["Sales", "1,234", "—"],
      ["Costs", "567", "—"],
    ];
    expect(await grid(statement(rows, { step: 16 }))).toEqual([
      ["Sales", 1234, 0],
      ["Costs", 567, 0],
    ]);
  });

  test("a guess at the decimal mark is stated", async () => {
    const { notes } = await read(
      statement([
        ["Plant", "1.234"],
        ["Stock", "567"],
      ]),
    );
    expect(notes.join()).toContain("It is read as 1234.");
  });

  test("currency signs, closing brackets and footnote marks are apart from their figures", async () => {
    const page = await read([
      ...[[50, 80, "Debt"], [300, 80, "$"], right(380, 80, "14,622"), [384, 80, "$"], right(460, 80, "13,949")],
      ...[[464, 80, "$"], right(540, 80, "673")],
      ...[[50, 95, "Cash"], [73.5, 91, "(1)", { size: 6 }], right(380, 95, "(3,270"), [384, 95, ")"]],
      ...[right(460, 95, "415"), [460.3, 91, "2", { size: 6 }], right(540, 95, "9")],
    ]);
    expect(rowsOf(page)).toEqual([
      ["Debt", 14622, 13949, 673],
      ["Cash", -3270, 415, 9],
    ]);
    expect([printedAt(page, 1, 0).marks, printedAt(page, 1, 2).marks]).toEqual([["(1)"], ["2"]]);
    expect(printedAt(page, 1, 2).box).toMatchObject({ right: expect.closeTo(460, 0), bottom: expect.closeTo(97, 0) });
  });

  test("references to notes are text, and counts that look like years are numbers", async () => {
    const rows = [
      ["", "Note", "2024", "2023", "2022"],
      ["Sales", "5.1", "10", "9", "8"],
      ["Units", "", "2001", "1950", "2010"],
      ["Costs", "6", "4", "3", "2"],
    ];
    expect((await grid(statement(rows, { first: 280 }))).slice(1)).toEqual([
      ["Sales", "5.1", 10, 9, 8],
      ["Units", null, 2001, 1950, 2010],
      ["Costs", "6", 4, 3, 2],
    ]);
  });
});

describe("rows and headings", () => {
  test("a wrapped label is joined, and a section's name is not", async () => {
    const rows = [
      ["", "2024", "2023"],
      ["Current assets"],
      ["Cash", "5", "6"],
      ["Effect of exchange rates on"],
      ["Cash Equivalents", "7", "8"],
      ["Proceeds from sales,", "1", "2"],
      ["net of costs"],
    ];
    expect((await grid(statement(rows))).map(([label]) => label)).toEqual([
      null,
      "Current assets",
      "Cash",
      "Effect of exchange rates on Cash Equivalents",
      "Proceeds from sales, net of costs",
    ]);
  });

  test.each([
    ["ruled", [rule(255, 380, 69), rule(415, 540, 69)]],
    ["bare", []],
  ])("%s periods stand over their columns", async (_, rules) => {
    const body = statement(
      [
        ["(In millions)", "2024", "2023", "2024", "2023"],
        ["Sales", "10", "9", "40", "38"],
        ["Costs", "4", "3", "16", "15"],
      ],
      { first: 300 },
    );
    const page = await read([centred(325, 66, "Three months"), centred(485, 66, "Twelve months"), ...rules, ...body]);
    expect(rowsOf(page)[0]).toEqual([
      "(In millions)",
      "Three months 2024",
      "Three months 2023",
      "Twelve months 2024",
      "Twelve months 2023",
    ]);
    expect(page.tables).toMatchObject([{ headerRows: 1, scale: { factor: 1e6, text: "(In millions)" } }]);
  });

  test("a heading that wraps keeps to its own column", async () => {
    const headings = ["Film", "Packaging", "Total"];
    const body = statement(
      [
        ["", ...headings, ...headings],
        ["Sales", "1", "2", "3", "4", "5", "9"],
      ],
      { first: 200, step: 70 },
    );
    const [row] = await grid([right(270, 69, "Rigid"), right(480, 69, "Rigid"), ...body]);
    expect(row.slice(1, 4)).toEqual(["Film", "Rigid Packaging", "Total"]);
  });

  test("the second part of a statement keeps the scale, and another table does not take it", async () => {
    const part = (top, ...headings) => statement([headings, ["Cash", "5", "6"], ["Stock", "7", "8"]], { top });
    const { tables } = await read([
      [50, 60, "(in thousands)"],
      ...part(80, "", "2024", "2023"),
      ...part(200, "", "2024", "2023"),
      ...part(320, "", "Owned", "Leased"),
    ]);
    expect(tables.map(({ scale }) => scale?.factor)).toEqual([1e3, 1e3, undefined]);
  });

  test.each([
    ["(In millions, except shares in thousands)", 1e6],
    ["£'000", 1e3],
    ["in Mio. €", 1e6],
    ["The table that follows sets out the results of each of our segments, in thousands of dollars:", 1e3],
    ["Our stores serve millions of customers in each of the regions that are shown below", undefined],
    ["Refer to the section on segments later in MD&A for a discussion of the change in sales.", undefined],
    ["Total (b)", undefined],
    ["401(k) plan", undefined],
  ])("the scale of %s", (text, factor) => expect(scaleIn(text)?.factor).toBe(factor));
});

describe("other documents", () => {
  const headings = [
    [50, 80, "Date"],
    [120, 80, "Details"],
    right(380, 80, "Paid out"),
    right(460, 80, "Paid in"),
    right(540, 80, "Balance"),
  ];
  const payment = (y, date, paid, balance) => [[50, y, date], right(380, y, paid), right(540, y, balance)];

  test.each([
    ["top", 100, 145],
    ["bottom", 124, 157],
  ])("a bank statement with an empty column, and details aligned at the %s", async (_, first, second) => {
    const details = [
      [100, "Card payment"],
      [112, "TESCO STORES"],
      [124, "884213"],
      [145, "Direct debit"],
      [157, "BRITISH GAS"],
    ].map(([y, text]) => [120, y, text]);
    expect(
      await grid([
        ...headings,
        ...details,
        ...payment(first, "02 Mar", "45.10", "1,159.40"),
        ...payment(second, "05 Mar", "120.00", "1,039.40"),
      ]),
    ).toEqual([
      ["Date", "Details", "Paid out", "Paid in", "Balance"],
      ["02 Mar", "Card payment TESCO STORES 884213", 45.1, null, 1159.4],
      ["05 Mar", "Direct debit BRITISH GAS", 120, null, 1039.4],
    ]);
  });

  test("a term sheet is one table of terms", async () => {
    const terms = [
      ["Borrower", "Acme Holdings Limited"],
      ["Amount", "$250,000,000"],
      ["Margin", "3.25% a year, stepping down to"],
      ["", "2.75% below 3.0x"],
      ["Fee", "1.50%"],
      ["Maturity", "31 March 2031"],
      ["Minimum", "EUR 5,000,000"],
    ];
    const page = await read(
      terms.flatMap(([term, text], index) => [
        [50, 80 + 14 * index, term],
        [200, 80 + 14 * index, text],
      ]),
    );
    expect(page.tables).toHaveLength(1);
    expect(rowsOf(page).map(([, value]) => value)).toEqual([
      "Acme Holdings Limited",
      250e6,
      "3.25% a year, stepping down to 2.75% below 3.0x",
      0.015,
      "31 March 2031",
      5e6,
    ]);
  });

  test("a column of text is read apart from the table beside it", async () => {
    const lines = [
      "The group went on investing in its network and",
      "revenue rose in all of the regions in which it",
      "trades while costs were held at the level of",
      "the year before in each of the four quarters.",
    ];
    const table = statement(
      [
        ["£m", "2024"],
        ["Revenue", "1,204"],
        ["Costs", "(900)"],
        ["Profit", "304"],
      ],
      { top: 70, left: 330, first: 540 },
    );
    expect(await grid([...lines.map((line, index) => [50, 80 + 12 * index, line]), ...table])).toEqual([
      [lines.join(" ")],
      ["£m", "2024"],
      ["Revenue", 1204],
      ["Costs", -900],
      ["Profit", 304],
    ]);
  });

  test.each([0, 90, 180, 270])(
    "a page that is turned by %i degrees reads the same, with boxes as it is drawn",
    async (angle) => {
      const page = await read(
        statement([
          ["Sales", "10", "9"],
          ["Costs", "(4)", "3"],
        ]),
        (pdf) => pdf.getPage(0).setRotation(degrees(angle)),
      );
      expect(rowsOf(page)).toEqual([
        ["Sales", 10, 9],
        ["Costs", -4, 3],
      ]);
      const [x, y] = { 0: [375, 77], 90: [792 - 77, 375], 180: [612 - 375, 792 - 77], 270: [77, 612 - 375] }[angle];
      const { left, top, right, bottom } = printedAt(page, 0, 1).box;
      expect([left < x && x < right, top < y && y < bottom]).toEqual([true, true]);
    },
  );
});

test("however words are strewn, none is lost", () => {
  const texts = fc.constantFrom(
    "Total",
    "net of",
    "Paid in",
    "2024",
    "1,234",
    "(56)",
    "7.5%",
    "884213",
    "$",
    "—",
    "a b c d e f",
  );
  const strewn = fc.uniqueArray(fc.tuple(fc.nat(6), fc.nat(14), texts), {
    selector: ([x, y]) => `${x} ${y}`,
    maxLength: 70,
    size: "max",
  });
  fc.assert(
    fc.property(strewn, (items) => {
      const glyphs = items.flatMap(([x, y, text]) =>
        [...text].map((letter, at) => ({
          text: letter,
          matrix: [10, 0, 0, -10, 80 * x + 5 * at, 20 + 12 * y],
          width: 0.5,
          font: "f",
        })),
      );
      const { printed } = layOut(
        { number: 1, width: 612, height: 792 },
        { glyphs, invisible: [], hidden: [], shapes: [], pictures: [], isDamaged: false },
      );
      const kept = [...printed.values()].flatMap((row) =>
        [...row.values()].flatMap(({ words }) => words.map(({ text }) => text)),
      );
      expect(new Set(kept)).toEqual(new Set(items.flatMap(([, , text]) => text.split(" "))));
      expect(kept.length).toBeGreaterThanOrEqual(items.length);
    }),
    { seed: seed(19), numRuns: 300 },
  );
});
