import { type PlacedCell, withCells } from "../../workbook/cells.ts";
import { emptySheet } from "../../workbook/snapshot.ts";
import { linesOf } from "./lines.ts";
import { type PdfPage, pageName } from "./page.ts";
import { phrasesIn } from "./phrases.ts";
import type { Word } from "./words.ts";

export function layOut(frame: Pick<PdfPage, "number" | "width" | "height">, words: readonly Word[]): PdfPage {
  const rows = linesOf(words).map(phrasesIn);
  const cells = rows.flatMap((phrases, row) =>
    phrases.map(
      ({ text, figure }, column): PlacedCell => ({ row, column, cell: { value: figure?.readings[0]?.value ?? text } }),
    ),
  );
  const name = pageName(frame.number);
  return {
    ...frame,
    sheet: withCells(emptySheet(name, name), cells),
    printed: new Map(
      rows.map((phrases, row) => [
        row,
        new Map(phrases.map(({ text, core }, column) => [column, { text, box: core }])),
      ]),
    ),
    tables: [],
    isScan: words.length === 0,
    notes: [],
  };
}
