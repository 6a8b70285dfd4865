import { graphOf } from "../analysis/graph/graph.ts";
import type { Unresolved } from "../analysis/graph/links.ts";
import { groupBy } from "../base/lists.ts";
import { coalesceCells, formatArea, formatRect, quoteSheet } from "../formula/address.ts";
import { covers } from "../formula/rect.ts";
import { isFilled, usedRect } from "../workbook/cells.ts";
import type { Sheet, Snapshot } from "../workbook/snapshot.ts";
import type { Coverage } from "./finding.ts";
import type { Uncalculated } from "./recalculation.ts";
import { listed } from "./rule.ts";

const BLIND_SPOTS: readonly [Unresolved["kind"], string][] = [
  ["computed", "Where INDIRECT and OFFSET lead"],
  ["external", "The other workbooks that are linked"],
  ["unreadable", "Formulas that could not be read"],
];

function unreadFormats(sheet: Sheet): string[] {
  const [used, read] = [usedRect(sheet), sheet.formatsRead];
  if (!used || !read || read.some((rect) => covers(rect, used))) return [];
  return [quoteSheet(sheet.name) + (read.length > 0 ? ` outside ${listed(read.map(formatRect))}` : "")];
}

export function coverageOf(snapshot: Snapshot, uncompared: readonly Uncalculated[] = []): Coverage {
  let [cells, formulas] = [0, 0];
  const doubtful: Uncalculated[] = [];
  for (const { name: sheet, rows } of snapshot.sheets) {
    for (const [row, line] of rows) {
      for (const [column, cell] of line) {
        if (isFilled(cell)) cells++;
        if (cell.formula === undefined) continue;
        formulas++;
        const reason = cell.uncalculated ?? (cell.value === null ? "they have no result" : undefined);
        if (reason !== undefined) doubtful.push({ sheet, row, column, reason });
      }
    }
  }
  const blocks = graphOf(snapshot).blocks();
  const formats = snapshot.sheets.flatMap(unreadFormats);
  const objects = snapshot.sheets.flatMap((sheet) => sheet.objects).length;
  const notScanned = [
    ...snapshot.unread.map(({ area, reason }) => `${formatArea(area)}: ${reason}`),
    ...[...groupBy(doubtful, ({ reason }) => reason)].map(
      ([reason, group]) => `The values of ${listed(coalesceCells(group).map(formatArea))}: ${reason}`,
    ),
    ...[...groupBy(uncompared, ({ reason }) => reason)].map(
      ([reason, group]) =>
        `Whether the saved results of ${listed(coalesceCells(group).map(formatArea))} are current: ${reason}`,
    ),
    ...BLIND_SPOTS.flatMap(([kind, what]) => {
      const blind = blocks.filter(({ refers }) => refers.unresolved.some((each) => each.kind === kind));
      return blind.length > 0 ? [`${what}, in ${listed(blind.map(formatArea))}.`] : [];
    }),
    ...(formats.length > 0 ? [`Colours and hidden rows and columns were not read on ${listed(formats)}.`] : []),
    ...(objects > 0 ? [`Charts and pivot tables (${objects}).`] : []),
  ];
  return { sheets: snapshot.sheets.length, cells, formulas, notScanned };
}
