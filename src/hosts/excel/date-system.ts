import { uniqBy } from "es-toolkit";
import { rectAt } from "../../formula/rect.ts";
import { cachedByRows, type PlacedCell } from "../../workbook/cells.ts";
import { displayText } from "../../workbook/display.ts";
import type { Sheet } from "../../workbook/snapshot.ts";
import { unlessRefused } from "./failure.ts";
import type { Queue } from "./link.ts";
import type { Queries } from "./queries.ts";

const FIRST_OF_2000_IN_1904_SYSTEM = 35_064;
const MOST_SAMPLES = 4;

/** The property that names the date system is in preview only. Office.js counts this stand-in as a write. */
export const queueIsDate1904: Queue<boolean> = ({ workbook: { functions } }) => {
  const date = functions.date(2000, 1, 1).load("value");
  return () => date.value === FIRST_OF_2000_IN_1904_SYSTEM;
};

const datesOn = cachedByRows((rows) => {
  const dates: PlacedCell[] = [];
  for (const [row, cells] of rows) {
    for (const [column, cell] of cells) {
      const showsYear = typeof cell.value === "number" && cell.value >= 1 && cell.style?.numberFormat?.includes("yy");
      if (showsYear && dates.push({ row, column, cell }) === MOST_SAMPLES) return dates;
    }
  }
  return dates;
});

/** The region decides the order of day, month and year, and how many digits each has. */
const numbersIn = (text: string) =>
  String(
    text
      .match(/\d+/g)
      ?.map((digits) => Number(digits) % 100)
      .sort(),
  );

/** Tells the system from the year that a date shows, which leaves no trace. Undefined without such a date. */
export async function isDate1904ByLooks(questions: Queries, sheets: readonly Sheet[]): Promise<boolean | undefined> {
  const dates = sheets.flatMap((sheet) => datesOn(sheet).map((placed) => ({ id: sheet.id, ...placed })));
  const samples = uniqBy(dates, ({ cell }) => cell.style?.numberFormat).slice(0, MOST_SAMPLES);
  const verdicts = samples.map(async ({ id, cell, ...at }) => {
    const queue = (range: Excel.Range) => {
      range.load("text");
      return () => range.text[0]?.[0] ?? "";
    };
    const shown = numbersIn((await unlessRefused(questions.askRange(id, rectAt(at), queue))) ?? "");
    const fitting = [false, true].filter(
      (system) => numbersIn(displayText(cell.value, cell.style?.numberFormat, system)) === shown,
    );
    return fitting.length === 1 ? fitting : [];
  });
  return (await Promise.all(verdicts)).flat()[0];
}
