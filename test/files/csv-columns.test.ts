import { describe, expect, test } from "vitest";
import { openFile } from "../../src/files/xlsx/read.ts";
import { displayText } from "../../src/workbook/display.ts";

const serial = (date) => Date.parse(`${date}Z`) / 86_400_000 + 25_569;
const day = (date) => serial(`${date}T00:00`);

/** Reads the fields as the second column of a file. */
async function column(fields, { heading = "Field", as = undefined, separator = "," } = {}) {
  const text = [heading, ...fields].map((field) => `x${separator}"${field.replaceAll('"', '""')}"`).join("\n");
  const { snapshot, notes, report } = await openFile(Buffer.from(text), "a.csv", {
    columns: as && [{ column: "B", as }],
  });
  const cells = [...snapshot.sheets[0].rows.values()].slice(1).map((row) => row.get(1));
  return {
    values: cells.map(({ value }) => value),
    shown: cells.map(({ value, style }) => displayText(value, style?.numberFormat).trim()),
    reading: report.columns[1].reading,
    note: notes.join(" "),
  };
}

describe("amounts", () => {
  test("an accounting column has its signs, its zero and one format", async () => {
    expect(await column([" $7,500.00 ", " $(250.5)", "($3)", " $-   ", "-"])).toEqual({
      values: [7500, -250.5, -3, 0, 0],
      shown: ["$7,500.00", "($250.50)", "($3.00)", "$0.00", "$0.00"],
      reading: "amounts in $, as in 1,234.5",
      note: "",
    });
  });

  test.each([
    ["EUR 1,200.5", 1200.5],
    ["-18.500,75 TL", -18_500.75],
    ["%2,5", 0.025],
    ["-£4", -4],
    ["£-4", -4],
    ["(4,50 €)", -4.5],
    ["(4,50) €", -4.5],
    ["R$ 1.200,00", 1200],
    ["CHF 1’200.50", 1200.5],
    ["₹12,34,567", 1234567],
    ["1\u202f200,50 zł", 1200.5],
    ["\u200e−7", -7],
    ["(2.5%)", -0.025],
    ["2.5E3", 2500],
  ])("%j is %j", async (field, value) => {
    expect(await column([field])).toMatchObject({ values: [value], note: "" });
  });

  test.each(["-(5)", "(5", "5 kg", "45.10 CR", "1.2k", "-0:30", "9:00-11:00"])(
    "%j stays text, with a note",
    async (field) => {
      expect(await column([field])).toMatchObject({ values: [field], note: expect.stringContaining(field) });
    },
  );

  test("what is no number in a column of numbers is named", async () => {
    const { values, note } = await column(["1", "n/a", "2", "about 3", "4", "-"]);
    expect(values).toEqual([1, "n/a", 2, "about 3", 4, "-"]);
    expect(note).toContain('keeps "n/a" in row 3 and 1 other value as text');
  });

  test("each currency keeps its sign, and a mixture is named", async () => {
    expect(await column(["$5", "€6"])).toMatchObject({ shown: ["$5", "€6"], note: expect.stringContaining("mixes") });
  });

  test("a name that starts like a currency stays a name", async () => {
    expect((await column(["Pencil", "PEN 2", "Ruler"])).values[1]).toBe("PEN 2");
  });

  test("zeros at the end, and long whole numbers, show as written", async () => {
    expect((await column(["1.50", "2.25"])).shown).toEqual(["1.50", "2.25"]);
    expect((await column(["400638133393"])).shown).toEqual(["400638133393"]);
  });
});

describe("codes and versions", () => {
  test.each([
    [["01234", "90210"], "Field"],
    [["7", "007", "12"], "Field"],
    [["08", "5", "100"], "Store code"],
    [["4111111111111111", "12"], "Field"],
    [["1.1", "1.2", "1.10"], "Field"],
    [["2.9", "2.9.1", "3"], "Field"],
    [["3.4", "3.20"], "App version"],
    [["4000.10", "4100.00"], "GL account"],
    [["1-2-10", "3-4-11"], "Field"],
    [["10.11.12", "10.12.13"], "Field"],
    [["01.02.03", "01.14.40"], "Field"],
    [["2011-12", "2012-13"], "Field"],
    [["SET-12", "PRO-10"], "Field"],
    [["Mar-12", "Box-10"], "Field"],
  ])("%j under %s is text, with a note", async (fields, heading) => {
    expect(await column(fields, { heading })).toMatchObject({
      values: fields,
      reading: "text",
      note: expect.stringContaining("is left as text"),
    });
  });

  test("a quantity typed with a zero is a number, with a note", async () => {
    expect(await column(["3", "09", "250"])).toMatchObject({
      values: [3, 9, 250],
      note: expect.stringContaining('"09"'),
    });
  });

  test("what may be versions or prices shows as written, with a note", async () => {
    const fields = ["4.9", "4.10", "5.0"];
    expect(await column(fields)).toMatchObject({ shown: fields, note: expect.stringContaining("equals 4.1") });
  });

  test.each(["Cost to build", "Sales by zip", "Price per part"])("%s holds amounts", async (heading) => {
    expect((await column(["12.5", "3.25"], { heading })).values).toEqual([12.5, 3.25]);
  });

  test("a code wrapped for Excel is its text", async () => {
    expect(await column(['="007"'])).toMatchObject({ values: ["007"], note: "" });
  });

  test("a line above the headings says nothing about the column under it", async () => {
    const text = 'Account,00123\n\nItem,2024,2025\nRent,"1,200",5\nFee,7,6';
    const { rows } = (await openFile(Buffer.from(text), "a.csv")).snapshot.sheets[0];
    expect([0, 2, 4].map((row) => rows.get(row).get(1))).toEqual([
      { value: "00123" },
      { value: 2024 },
      { value: 7, style: { numberFormat: "#,##0" } },
    ]);
  });
});

describe("dates and times", () => {
  test.each([
    ...["5 Sept 2025", "Sep 5, 2025", "Sept. 5 2025", "05-Sep-25", "05SEP2025", "Friday, September 5th, 2025"],
    ...["5. September 2025", "5 sept. 2025", "5 de septiembre de 2025", "5 сентября 2025", "2025年9月5日"],
    ...["2025/9/5", "05.09.2025", "05.09.25", "5. 9. 2025"],
  ])("%s", async (field) => {
    expect(await column([field])).toMatchObject({ values: [day("2025-09-05")], note: "" });
  });

  test.each(["Mar-25", "Mar 2025", "2025-03", "03/2025", "März 2025", "Mar '25"])("%s is a month", async (field) => {
    expect(await column([field])).toMatchObject({
      values: [day("2025-03-01")],
      shown: ["Mar 2025"],
      reading: "months",
    });
  });

  test("a heading can show that short dates are dates", async () => {
    expect((await column(["1.2.25"], { heading: "Datum" })).values).toEqual([day("2025-02-01")]);
  });

  test("durations pass 24 hours, all in one format", async () => {
    const fields = ["41:15", "6:00"];
    expect(await column(fields)).toMatchObject({ values: [41.25 / 24, 0.25], shown: fields });
  });

  test("times in one zone are taken as written, and those in two stay text", async () => {
    expect(await column(["2025-03-01T06:00:00+01:00"])).toMatchObject({
      values: [serial("2025-03-01T06:00")],
      reading: "dates, in UTC+0100",
    });
    const fields = ["2025-03-01T06:00:00+01:00", "2025-04-01T06:00:00+02:00"];
    expect(await column(fields)).toMatchObject({ values: fields, note: expect.stringContaining("time zones") });
  });
});

describe("what the file cannot settle", () => {
  test("digits that could all be dates stay numbers, with a note", async () => {
    const note = expect.stringContaining("could be a date");
    expect(await column(["20250103", "20241231"])).toMatchObject({ values: [20_250_103, 20_241_231], note });
    expect((await column(["20250103", "20251399"])).note).toBe("");
  });

  test("times in one named zone are taken as written, and in two stay text", async () => {
    const [winter, summer] = ["Jan 2, 2025 3:04:05 AM PST", "Jul 2, 2025 3:04:05 AM PDT"];
    expect((await column([winter])).values[0]).toBeCloseTo(serial("2025-01-02T03:04:05"), 8);
    expect(await column([winter, summer])).toMatchObject({
      values: [winter, summer],
      note: expect.stringMatching(/zone/),
    });
    expect((await column(["9:00 out"])).values).toEqual(["9:00 out"]);
  });

  test.each([
    [["04/04/2025", "04/05/2025"], "could have the day first or the month first"],
    [["13/04/2025", "04/13/2025"], 'has the day first, but "04/13/2025" in row 3 has the month first'],
    [["7", "1.250"], "could have a decimal point or a decimal comma"],
    [["1.5", "2,5"], 'has a decimal point, but "2,5" in row 3 has a decimal comma'],
  ])("%j is text all the way down", async (fields, cause) => {
    expect(await column(fields, { separator: ";" })).toMatchObject({
      values: fields,
      note: expect.stringContaining(cause),
    });
  });

  test.each([
    ["day_first", "04/05/2025", day("2025-05-04")],
    ["month_first", "04/05/2025", day("2025-04-05")],
    ["month_first", "1-2-10", day("2010-01-02")],
    ["year_first", "25/04/05", day("2025-04-05")],
    ["year_first", "20250405", day("2025-04-05")],
    ["number", "1.250", 1.25],
    ["number", "007", 7],
    ["decimal_comma", "1.250", 1250],
    ["minutes_seconds", "36:00", 0.025],
    ["text", "12", "12"],
  ])("as %s, %s is %j", async (as, field, value) => {
    expect(await column([field], { as, separator: ";" })).toMatchObject({ values: [value], note: "" });
  });

  test("a field that does not fit the given reading is named", async () => {
    expect(await column(["04/05/2025", "04/13/2025"], { as: "day_first" })).toMatchObject({
      values: [day("2025-05-04"), "04/13/2025"],
      note: expect.stringContaining('"04/13/2025" in row 3'),
    });
  });

  test("a column is named by its heading too, and an unknown one is refused with its control characters shown", async () => {
    const open = (name) => openFile(Buffer.from("Qty\n5"), "a.csv", { columns: [{ column: name, as: "text" }] });
    expect((await open("qty")).report.columns[0].reading).toBe("text");
    const { message } = await open("\u001b[2J").catch((error) => error);
    expect(message).toMatch(/has no column .*Its columns are A "Qty"/);
    expect(message).not.toMatch(/\p{Cc}/u);
  });
});
