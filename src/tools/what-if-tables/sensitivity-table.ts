import { chunk } from "es-toolkit";
import type { Proposal, ToolContext } from "../../agent/tool.ts";
import { oneLine } from "../../analysis/reading/notation.ts";
import { SNAPSHOT } from "../../analysis/saved/captions.ts";
import { savedSensitivities, sensitivityTables } from "../../analysis/saved/sensitivities.ts";
import { shownIn } from "../../analysis/structure/key-outputs.ts";
import { type Area, areaOf, areasOverlap, formatArea, formatCell, quoteSheet } from "../../formula/address.ts";
import { usedRect } from "../../workbook/cells.ts";
import type { Edit } from "../../workbook/edit.ts";
import { refuse } from "../../workbook/errors.ts";
import { requireSheet } from "../../workbook/resolve.ts";
import { closeValue, isError, type Snapshot, type Value } from "../../workbook/snapshot.ts";
import { casesOf, type Sensitivity } from "../sensitivity.ts";
import { captionText, stillIs, watchingCaption } from "./caption.ts";
import {
  asDataTable,
  BLANK,
  dataTableNotes,
  type Entry,
  figureLike,
  known,
  labelFor,
  linkTo,
  NO_DATA_TABLES,
  passesThroughLoop,
  readsApartFrom,
  tableArea,
  tableEdits,
  tryCases,
  typedResult,
} from "./layout.ts";

const OVER_A_LOOP =
  "Its output passes through a circular reference. LibreOffice cannot calculate such a table, and Excel may stop short of the answer. A snapshot is safer.";

function requireInputsOn(snapshot: Snapshot, sheet: string, { down, across }: Sensitivity): void {
  const home = down.cell.sheet;
  if (across && across.cell.sheet !== home)
    refuse(
      `Excel needs both inputs of a data table on one sheet, and they are ${formatCell(down.cell)} and ${formatCell(across.cell)}. Move one with edit_cells, or leave live out for a snapshot.`,
    );
  if (home === sheet) return;
  const free = { sheet: home, row: (usedRect(requireSheet(snapshot, home))?.bottom ?? 0) + 2, column: 0 };
  refuse(
    `Excel needs a data table on the same sheet as its inputs, ${quoteSheet(home)}. Put it there, as at ${formatCell(free)}, and link to it if it should show elsewhere. Or leave live out for a snapshot.`,
  );
}

function recordOf(snapshot: Snapshot, area: Area, caption: string, { output, down, across }: Sensitivity): Edit[] {
  const others = sensitivityTables(snapshot).filter((table) => !areasOverlap(table.area, area));
  return savedSensitivities.write(snapshot, (anchor) => [
    ...others.map(({ record }) => record),
    {
      range: anchor(formatArea(area)),
      caption,
      output: anchor(formatCell(output)),
      down: anchor(formatCell(down.cell)),
      across: across && anchor(formatCell(across.cell)),
    },
  ]);
}

function describeRows(snapshot: Snapshot, rows: readonly Entry[][], { output, down, across }: Sensitivity): string {
  const sourceOf = (row: number, column: number) =>
    column === 0 ? (row === 0 ? output : down.cell) : row === 0 && across ? across.cell : output;
  const text = ({ value }: Entry, row: number, column: number) => shownIn(snapshot, sourceOf(row, column), value);
  return rows
    .map((entries, row) => oneLine(entries.map((entry, column) => text(entry, row, column)).join(" | ")))
    .join("\n");
}

/** A data table takes its output from the corner, or with one input from above the results. */
function headingsOf(snapshot: Snapshot, { output, down, across }: Sensitivity, link: Entry | undefined): Entry[] {
  if (across)
    return [link ?? BLANK, ...across.values.map((value) => figureLike(snapshot, across.cell, value, { bold: true }))];
  const heading = (value: Value): Entry => ({ value, style: { bold: true } });
  return link ? [heading("Base case"), link] : [down.cell, output].map((cell) => heading(labelFor(snapshot, cell)));
}

/** A caption, a row of headings, and a row for each value down: a data table, or typed results that say they are. */
export async function proposeSensitivity(
  range: Area,
  sensitivity: Sensitivity,
  wantsLive: boolean,
  context: ToolContext,
): Promise<Proposal> {
  const snapshot = await context.workbook.read({ signal: context.signal });
  const { output, down, across } = sensitivity;
  const isLive = wantsLive && context.workbook.host !== "excel";
  if (isLive) requireInputsOn(snapshot, range.sheet, sensitivity);
  const width = across?.values.length ?? 1;
  const area = tableArea(range, down.values.length + 2, width + 1);
  const varied = (across ? [down, across] : [down]).map(({ cell }) => areaOf(cell));
  const reads = readsApartFrom(snapshot, area, varied, [output]);
  const { present, trials } = await tryCases(context, { cases: casesOf(sensitivity), outputs: [output] });
  const [now, results] = [known(present[0], output), trials.map(({ outputs }) => known(outputs[0], output))];

  const [outputName, downName] = [output, down.cell].map((cell) => labelFor(snapshot, cell));
  const axes = across ? `${downName} (down) and ${labelFor(snapshot, across.cell)} (across)` : downName;
  const caption = captionText(`${isLive ? "Live data table: " : SNAPSHOT}${outputName} by ${axes}`);
  const agreements = [stillIs(snapshot, { ...output, value: now })];
  const watching = isLive ? undefined : watchingCaption(snapshot, caption, { reads, varied, agreements });
  const figures = chunk(
    results.map((value) => figureLike(snapshot, output, isLive ? value : typedResult(value))),
    width,
  );
  const body = isLive ? asDataTable(figures, { row: across?.cell, column: down.cell }) : figures;
  const rows = [
    headingsOf(snapshot, sensitivity, isLive ? linkTo(snapshot, output, now) : undefined),
    ...body.map((row, index) => [figureLike(snapshot, down.cell, down.values[index] ?? null, { bold: true }), ...row]),
  ];
  const isFlat = results.length > 1 && results.every((value) => closeValue(value, results[0] ?? null));
  const kind = isLive
    ? [
        `${formatArea(area)} is a live data table, which Excel recalculates with the model.`,
        ...dataTableNotes(snapshot),
      ]
    : [
        `${wantsLive ? `${NO_DATA_TABLES}, so ` : ""}${formatArea(area)} is a snapshot: its results are typed, and its caption warns once it is out of date.`,
      ];
  const errors = isLive ? "An error" : '"n/a"';
  return {
    edits: [
      ...(await tableEdits(context, area, [
        [{ value: caption, content: watching?.content, style: { italic: true } }],
        ...rows,
      ])),
      ...recordOf(snapshot, area, caption, sensitivity),
    ],
    notes: [
      ...kind,
      ...(watching?.notes ?? []),
      ...(isLive && passesThroughLoop(snapshot, reads) ? [OVER_A_LOOP] : []),
      ...(isFlat ? [`Every result is the same: ${formatCell(output)} does not respond to these values.`] : []),
      ...(results.some(isError) ? [`${errors} stands where ${formatCell(output)} would be an error.`] : []),
    ],
    output: describeRows(snapshot, rows, sensitivity),
  };
}
