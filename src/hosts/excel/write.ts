import { formatArea, quoteSheet } from "../../formula/address.ts";
import { LAST_ROW } from "../../formula/rect.ts";
import type { Edit, SetCalculation, SetColumnWidth } from "../../workbook/edit.ts";
import { WorkbookError } from "../../workbook/errors.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import type { AddSheet, RemoveSheet } from "../../workbook/structure-edits.ts";
import { forEach } from "./batches.ts";
import { type Link, noResult } from "./link.ts";
import { writeParts } from "./parts.ts";
import { rangeOf } from "./ranges.ts";
import { CALCULATION_MODES } from "./vocabulary.ts";
import { writeCells } from "./write-cells.ts";
import { writeFormats } from "./write-formats.ts";

function setColumnWidth(context: Excel.RequestContext, { sheet, left, right, width }: SetColumnWidth): void {
  context.trace(`set the width of ${formatArea({ sheet, left, right, top: 0, bottom: LAST_ROW })}`);
  const { format } = rangeOf(context, { sheet, left, right, top: 0, bottom: 0 });
  if (width === null) format.useStandardWidth = true;
  else format.columnWidth = width;
}

function setCalculation(context: Excel.RequestContext, { change }: SetCalculation): void {
  const { application } = context.workbook;
  context.trace("change the calculation settings");
  if (change.mode !== undefined) application.calculationMode = CALCULATION_MODES[change.mode];
  if (change.iterate !== undefined) application.iterativeCalculation.enabled = change.iterate;
  if (change.maxIterations !== undefined) application.iterativeCalculation.maxIteration = change.maxIterations;
  if (change.maxChange !== undefined) application.iterativeCalculation.maxChange = change.maxChange;
}

/** Edits that need nothing read first. */
function queueDirect(context: Excel.RequestContext, edit: SetColumnWidth | AddSheet | RemoveSheet | SetCalculation) {
  switch (edit.kind) {
    case "set_column_width":
      setColumnWidth(context, edit);
      break;
    case "add_sheet":
      context.trace(`add the sheet ${quoteSheet(edit.sheet)}`);
      context.workbook.worksheets.add(edit.sheet);
      break;
    case "remove_sheet":
      context.trace(`remove the sheet ${quoteSheet(edit.sheet)}`);
      context.workbook.worksheets.getItem(edit.sheet).delete();
      break;
    case "set_calculation":
      setCalculation(context, edit);
      break;
    default:
      edit satisfies never;
  }
  return noResult;
}

const WRITABLE: readonly Edit["kind"][] = [
  "set_cells",
  "format",
  "set_part",
  "set_column_width",
  "add_sheet",
  "remove_sheet",
  "set_calculation",
];

const cannotDo = ({ kind }: Edit) => `Crossfoot cannot ${kind.replaceAll("_", " ")} in Excel. Do that step by hand.`;

export function refusalOf(edits: readonly Edit[]): string | undefined {
  const refused = edits.find(({ kind }) => !WRITABLE.includes(kind));
  return refused && cannotDo(refused);
}

function leading<Kind extends Edit["kind"]>(edits: readonly Edit[], kind: Kind): Extract<Edit, { kind: Kind }>[] {
  const end = edits.findIndex((edit) => edit.kind !== kind);
  return edits
    .slice(0, end < 0 ? undefined : end)
    .filter((edit): edit is Extract<Edit, { kind: Kind }> => edit.kind === kind);
}

function writeRun(
  link: Link,
  first: Edit,
  rest: readonly Edit[],
  usual: Snapshot["defaultFont"],
  signal?: AbortSignal,
) {
  switch (first.kind) {
    case "set_cells":
      return writeCells(link, leading(rest, first.kind), signal);
    case "format":
      return writeFormats(link, leading(rest, first.kind), usual, signal);
    case "set_part":
      return writeParts(link, leading(rest, first.kind), signal);
    case "set_column_width":
    case "add_sheet":
    case "remove_sheet":
    case "set_calculation":
      return forEach(link, leading(rest, first.kind), { queue: queueDirect, signal });
    default:
      throw new WorkbookError(cannotDo(first));
  }
}

/**
 * Consecutive edits of one kind share their round trips. `signal` is heeded only until something has been written,
 * since stopping later would leave a part that could not be put back until the user leaves the cell anyway.
 */
export async function writeEdits(
  link: Link,
  edits: readonly Edit[],
  usual: Snapshot["defaultFont"],
  signal?: AbortSignal,
): Promise<void> {
  for (const [index, edit] of edits.entries()) {
    if (edit.kind === edits[index - 1]?.kind) continue;
    await writeRun(link, edit, edits.slice(index), usual, index === 0 ? signal : undefined);
  }
}
