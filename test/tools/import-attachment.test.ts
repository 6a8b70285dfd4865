import { strToU8 } from "fflate";
import { expect, test } from "vitest";
import { isTooWide } from "../../src/analysis/text-width.ts";
import { writeWorkbook } from "../../src/files/xlsx/write.ts";
import { referenceFinder } from "../../src/formula/prose-references.ts";
import { displayText } from "../../src/workbook/display.ts";
import { call, calls, textOf } from "../support/script.ts";
import { harness } from "../support/test-harness.ts";
import { snapshotOf } from "../support/workbooks.ts";

const csv = (text, dialect = undefined) => ({ name: "bank.csv", bytes: strToU8(text), dialect });
const xlsx = async (source) => ({ name: "bank.xlsx", bytes: await writeWorkbook(undefined, source, source) });
const formatted = (numberFormat, value = null) => ({ value, style: { numberFormat } });

async function imported(file, { cells = {}, ...input } = {}) {
  const main = [calls(call("import_attachment", { name: file.name, to: "Data!A1", ...input }))];
  const app = await harness({ main }, { snapshot: snapshotOf({ Data: cells }) });
  app.chat.send({ text: "Import this.", attachments: [await app.assistant.attach(file)] });
  await app.chat.idle();
  const snapshot = await app.workbook.read();
  const [sheet] = snapshot.sheets;
  const shown = [...sheet.rows.values()].map((row) =>
    [...row.values()].map(({ value, style }) => displayText(value, style?.numberFormat)),
  );
  const notes = app.entries("card")[0].notes.join("\n");
  return { snapshot, sheet, shown, notes, result: textOf(app.server.requests[1].messages.at(-1)) };
}

const MONTHS = "Month,Sales\n01/01/2026,4\n01/02/2026,5";

test("the card and the result give each column's reading, and link to no cell of the file", async () => {
  const { notes, result } = await imported(csv(MONTHS));
  for (const text of [notes, result]) {
    expect(text).toContain('A "Month": text · B "Sales": numbers');
    expect(text).toContain("could have the day first or the month first");
  }
  expect(notes).toContain("From bank.csv: rows 1 to 3, columns A to B.");
  expect(referenceFinder(["Data"])(notes).filter(({ address }) => address)).toEqual([]);
});

test("the user's reading holds, unless the call gives another", async () => {
  const file = () => csv(MONTHS, { columns: [{ column: "A", as: "day_first" }] });
  expect((await imported(file())).shown[2][0]).toBe("2026-02-01");
  const { shown, notes } = await imported(file(), { columns: [{ column: "Month", as: "month_first" }] });
  expect(shown[2][0]).toBe("2026-01-02");
  expect(notes).toContain('A "Month": dates, month first');
});

test("columns fit their longest value wherever it is, and not a title", async () => {
  const rows = `${"2026-01-31,1,$1\n".repeat(300)}2026-02-28,1,"$1,234,567,890"`;
  const { snapshot, sheet } = await imported(csv(`,A title that runs on over the next cells\nDay,n,Sum\n${rows}`));
  expect([isTooWide(snapshot, sheet, 2, 0), isTooWide(snapshot, sheet, 302, 2)]).toEqual([false, false]);
  expect([...sheet.columnLines.keys()]).toEqual([0, 2]);
});

test("the workbook's formats stay, unless they would show a value as something else", async () => {
  const A1 = ["#,##0", "d mmm yy", "d mmm yy", "0.00", "#,##0", '"$"0', "0%"].map((code) => formatted(code));
  const { shown, notes } = await imported(csv("2026-01-31,2026-01-31,5,$5,12%,€5,0.5"), { cells: { A1 } });
  expect(shown).toEqual([["2026-01-31", "31 Jan 26", "5", "5.00", "12%", "€5", "50%"]]);
  expect(notes).toContain("The number format of Data!A1, Data!C1, Data!E1, Data!F1 is replaced");
});

test("from a workbook that counts from 1904, dates move and durations do not", async () => {
  const source = snapshotOf({ S: { A1: [formatted("yyyy-mm-dd", 2), formatted("[h]:mm", 1.75)] } });
  expect((await imported(await xlsx({ ...source, date1904: true }))).shown).toEqual([["1904-01-03", "42:00"]]);
});

test("with no range, the first visible sheet that has cells is taken, and its hidden rows are named", async () => {
  const source = snapshotOf({ Lists: { A1: "old" }, Blank: {}, Sales: { A1: [["new"], [1]] } });
  const [lists, blank, sales] = source.sheets;
  const sheets = [{ ...lists, visibility: "hidden" }, blank, { ...sales, rowLines: new Map([[1, { hidden: true }]]) }];
  const { shown, notes } = await imported(await xlsx({ ...source, sheets }));
  expect(shown).toEqual([["new"], ["1"]]);
  expect(notes).toMatch(/the sheet "Sales" \(one of 3\).*\nIt includes 1 row that the file hides/);
});

test("numbers that a workbook stores as text are named, and converted when the column is given a reading", async () => {
  const file = await xlsx(snapshotOf({ S: { A1: [["Sum"], [{ value: "1.200,50" }], [7.5]] } }));
  const left = await imported(file);
  expect(left.shown[1]).toEqual(["1.200,50"]);
  expect(left.notes).toContain('Column A "Sum" has 1 number or date that the file stores as text');
  const { sheet } = await imported(file, { columns: [{ column: "Sum", as: "decimal_comma" }] });
  expect([1, 2].map((row) => sheet.rows.get(row).get(0).value)).toEqual([1200.5, 7.5]);
});
