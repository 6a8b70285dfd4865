import { expect, test } from "vitest";
import { openFile } from "../../src/files/xlsx/read.ts";
import { cellOf } from "../support/workbooks.ts";

async function open(content, name = "Sales.csv", given = {}) {
  const { snapshot, notes, report } = await openFile(Buffer.from(content), name, given);
  const rows = [...snapshot.sheets[0].rows.values()].map((row) => [...row.values()].map(({ value }) => value));
  return { snapshot, notes, rows, report };
}

const TEXT = "Café,€\r\n1,2\r\n";
const [FEBRUARY_1, FEBRUARY_13, JANUARY_2] = [45323, 45335, 45293];

test.each([
  ["UTF-8 with a mark", `\ufeff${TEXT}`],
  ["UTF-8", TEXT],
  ["UTF-16 without a mark", Buffer.from(TEXT, "utf16le")],
  ["UTF-16", Buffer.from(`\ufeff${TEXT}`, "utf16le")],
  ["big-endian UTF-16", Buffer.from(`\ufeff${TEXT}`, "utf16le").swap16()],
  ["Windows-1252", Buffer.from(TEXT.replace("€", "\x80"), "latin1")],
  ["tabs", TEXT.replaceAll(",", "\t")],
  ["a space after each comma", 'Café, "€"\n1, 2'],
  ["a space after each comma but before quotation marks", 'Café,"€"\n1, 2'],
  ["a line of spaces, and one of separators", "Café,€\n  \n,\n1,2"],
  ["a declared separator", `sep=~\n${TEXT.replaceAll(",", "~")}`],
  ["old Mac line ends", TEXT.replaceAll("\n", "")],
])("%s", async (_kind, content) => {
  expect((await open(content)).rows).toEqual([
    ["Café", "€"],
    [1, 2],
  ]);
});

test.each(["José", "Größe", "L’Oréal", "£5 note", "Þór", "Città", "Cádiz", "Area m²"])(
  "%s is the only word that is not ASCII",
  async (word) => {
    const text = `Item,Amount\n${word},2\n`;
    for (const bytes of [Buffer.from(text), Buffer.from(text.replace("’", "\x92"), "latin1")])
      expect((await open(bytes)).rows[1]).toEqual([word, 2]);
  },
);

test.each(["utf8", "latin1"])("the only accent of a long %s file is in its last row", async (encoding) => {
  const text = `Item,Amount\n${`${"Office rent ".repeat(50)},1\n`.repeat(1000)}Müller,2\n`;
  expect((await open(Buffer.from(text, encoding))).rows.at(-1)).toEqual(["Müller", 2]);
});

test.each([
  ["windows-1252", "4f72742c53756d6d650a4bf66c6e2c31", ["Ort", "Summe", "Köln", 1]],
  ["shift_jis", "89c896da2c8be08a7a0a94848fe38d822c31", ["科目", "金額", "売上高", 1]],
  ["windows-1251", "c3eef0eee43bd1f3ecece00acceef1eae2e03b31", ["Город", "Сумма", "Москва", 1]],
  ["windows-1254", "4b616c656d3b54757461720a536174fdfe6c61723b31", ["Kalem", "Tutar", "Satışlar", 1]],
])("%s is recognised, and named as a guess", async (encoding, hex, fields) => {
  const { rows, report, notes } = await open(Buffer.from(hex, "hex"));
  expect([report.encoding, rows.flat()]).toEqual([encoding, fields]);
  expect(notes).toEqual([expect.stringContaining(`${encoding} is a guess`)]);
});

test("a given encoding and separator overrule the guesses, and an unknown encoding is refused", async () => {
  const bytes = Buffer.from("\xa3\xf3d\x9f:a,b\n1:c,d", "latin1");
  expect((await open(bytes, "a.csv", { encoding: "windows-1250", separator: ":" })).rows).toEqual([
    ["Łódź", "a,b"],
    [1, "c,d"],
  ]);
  await expect(open(bytes, "a.csv", { encoding: "polish" })).rejects.toThrow('a.csv: "polish" is not an encoding');
});

test("semicolons and decimal commas under title rows, which keep their place", async () => {
  const { snapshot, rows, notes } = await open(
    "Umsatz, netto\n\nOrt;Betrag;Tag\nKöln;1.234,50;01.02.2024\nBonn;1.234;13.02.2024",
  );
  expect(rows.slice(2)).toEqual([
    ["Köln", 1234.5, FEBRUARY_1],
    ["Bonn", 1234, FEBRUARY_13],
  ]);
  expect(cellOf(snapshot, "Sales!A3").value).toBe("Ort");
  expect(notes).toEqual([]);
});

test.each([
  ["a title above two columns", "Costs\nItem;Sum\nRent;5", ["Rent", 5]],
  ["decimal commas and no header", "1;Rent;2,5\n3;Fee;4,5", [3, "Fee", 4.5]],
  ["facts above two columns", "Bank: A\nAccount: 1, main\n\nItem;Sum\nRent;5,5\nFee;6", ["Fee", 6]],
  ["a semicolon in every note", `Item,Note\n${"Rent,paid; late\n".repeat(30)}`, ["Rent", "paid; late"]],
  ["spaces after some separators", 'Item, Town, Sum\nRent,"Bath, UK", 5\nFee, Hull, 6', ["Fee", "Hull", 6]],
])("the separator is found with %s", async (_kind, content, last) => {
  expect((await open(content)).rows.at(-1)).toEqual(last);
});

test.each([
  ["Betrag\n1,5\n2,25\n", [2.25]],
  ["1,5;2,5\n3,5;4,5", [3.5, 4.5]],
  ["Umsatz, netto\nOrt;Betrag\nKöln;1,5\nBonn;2,5", ["Bonn", 2.5]],
])("commas that could be decimal marks are named, until the separator is set: %j", async (content, last) => {
  expect((await open(content)).notes[0]).toMatch(/in row \d is split at its commas, which could be decimal marks/);
  for (const set of [await open(content, "a.csv", { separator: ";" }), await open(`sep=;\n${content}`)])
    expect([set.rows.at(-1), set.notes]).toEqual([last, []]);
});

test.each(["Year,Sum\n2025,5\n2026,6", "Sales\n\nYear,Sum\n2025,5", "1,5,7\n2,6,8", "1,5\nRent,6", "Rent\nFee"])(
  "commas are in no doubt in %j",
  async (content) => {
    expect((await open(content)).notes.join()).not.toContain("decimal marks");
  },
);

test.each([
  ["\xa31200", "£"],
  ["1\xa0200 \x80", "€"],
])("the only signs of a Western file that are not ASCII are those of %j", async (amount, sign) => {
  const { snapshot } = await open(Buffer.from(`Item,Amount\n${`Rent,${amount}\n`.repeat(30)}`, "latin1"));
  expect(cellOf(snapshot, "Sales!B2")).toEqual({ value: 1200, style: { numberFormat: expect.stringContaining(sign) } });
});

test.each([
  ["1,234.50", 1234.5],
  ["($1,200)", -1200],
  ["12.3%", 0.123],
  ["1 234,5 €", 1234.5],
  ["45-", -45],
  ["１．５", 1.5],
  ["1.5E-3", 0.0015],
  ["TRUE", true],
  ["2024-02-01T12:00:00", FEBRUARY_1 + 0.5],
  ["Feb 1, 2024", FEBRUARY_1],
  ["1-Feb-24", FEBRUARY_1],
  ["6:00 PM", 0.75],
  ...[
    "007",
    "+4915112345678",
    "4111111111111111",
    "12E5",
    "1.2.3",
    "2024-02-30",
    "1-2",
    "MARCH1",
    "#N/A",
    "a\nb",
    "-",
  ].map((text) => [text, text]),
])("%j is %j", async (field, value) => {
  expect((await open(`a,b\n"${field}",x`)).rows[1][0]).toBe(value);
});

test("a column with leading zeros is text all the way down", async () => {
  expect((await open("zip,n\n01234,1\n90210,2")).rows.slice(1)).toEqual([
    ["01234", 1],
    ["90210", 2],
  ]);
});

test("one date that shows its order settles its column", async () => {
  const { rows } = await open("a,b\n01/02/2024,01/02/2024\n13/02/2024,02/13/2024");
  expect(rows.slice(1)).toEqual([
    [FEBRUARY_1, JANUARY_2],
    [FEBRUARY_13, FEBRUARY_13],
  ]);
});

test("what is ambiguous or looks like a formula stays text, with a note", async () => {
  const { snapshot, notes } = await open("a;b;c\n01/02/2024;1.234;=1+1\n03/04/2024;5;x");
  expect(["A2", "B2", "C2"].map((cell) => cellOf(snapshot, `Sales!${cell}`))).toEqual([
    { value: "01/02/2024" },
    { value: "1.234" },
    { value: "=1+1" },
  ]);
  expect(notes).toEqual([
    expect.stringMatching(/^Column A "a" .*"01\/02\/2024" in row 2 could have the day first or the month first/),
    expect.stringMatching(/"1.234" in row 2 could have a decimal point or a decimal comma/),
    expect.stringMatching(/"=1\+1" in row 2 as text: it starts with =/),
  ]);
});

test("the sheet has a name that Excel allows", async () => {
  const { snapshot } = await open("a", "exports/[2024] sales by region and by product line.tsv");
  expect(snapshot.sheets[0].name).toBe("_2024_ sales by region and by p");
});

test.each([
  ['a,b\n1,"open\n2,3', /quotation mark in row 2/],
  [" \n", /holds no text/],
  ["ab\0\0c", /not a text file/],
  [`${",".repeat(16_384)}x`, /16,384 columns/],
  [`a,${"x".repeat(32_768)}`, /B1 has more than the 32,767/],
])("refusal %#", async (content, message) => {
  await expect(open(content)).rejects.toThrow(message);
});
