import { sortBy } from "es-toolkit";
import { blocksOf } from "./blocks.ts";
import { columnsOf } from "./columns.ts";
import { emptyColumns, headingsOf } from "./headings.ts";
import { around, type Box } from "./page.ts";
import { paragraphsOf, wholeLine } from "./paragraphs.ts";
import { regionsOf } from "./regions.ts";
import { type Cells, rowsOf } from "./rows.ts";
import type { Word } from "./words.ts";

/** A table or a paragraph, in rows and columns. */
export interface Grid {
  readonly isTable: boolean;
  readonly headings?: Cells;
  readonly rows: readonly Cells[];
}

/** Words that run in one direction, with the page's lines and shapes, as grids in reading order. */
export function gridsOf(words: readonly Word[], shapes: readonly Box[]): Grid[] {
  return regionsOf(words).flatMap((region) =>
    blocksOf(region).flatMap((block): Grid[] => {
      if (block.kind === "text") {
        const paragraphs = paragraphsOf(block.lines.map(wholeLine), around(region).right);
        return paragraphs.map((lines) => ({ isTable: false, rows: [[lines]] }));
      }
      const { head, body } = block;
      const filled = columnsOf(body);
      const columns = sortBy([...filled, ...emptyColumns(head, filled)], ["left"]);
      const headings = head.length > 0 ? headingsOf(head, columns, shapes) : undefined;
      return [{ isTable: true, headings, rows: rowsOf(body, columns) }];
    }),
  );
}
