import { maxBy } from "es-toolkit";
import type { Proposal, ToolContext } from "../../agent/tool.ts";
import { graphOf } from "../../analysis/graph/graph.ts";
import { quote } from "../../analysis/reading/notation.ts";
import { SNAPSHOT } from "../../analysis/saved/captions.ts";
import { caseTables } from "../../analysis/saved/cases.ts";
import { someOf } from "../../base/wording.ts";
import {
  type Area,
  areaOf,
  areasOverlap,
  type CellAddress,
  columnName,
  cornerOf,
  formatArea,
  formatCell,
  formatPosition,
  formatRect,
  quoteSheet,
} from "../../formula/address.ts";
import { applyAll } from "../../workbook/apply.ts";
import { findCell } from "../../workbook/cells.ts";
import { type Edit, setCellsOf } from "../../workbook/edit.ts";
import { refuse } from "../../workbook/errors.ts";
import { isError, type Snapshot, sameValue, type Value } from "../../workbook/snapshot.ts";
import { cellsOf } from "../scenarios.ts";
import { toleranceFor, watchingCaption } from "./caption.ts";
import { type Case, type Cases, describeCases, heading, inputLabel, recordCases } from "./cases.ts";
import {
  asDataTable,
  BLANK,
  dataTableNotes,
  type Entry,
  figureLike,
  labelFor,
  linkTo,
  NO_DATA_TABLES,
  passesThroughLoop,
  readsApartFrom,
  replacedBy,
  tableArea,
  tableEdits,
  typedResult,
} from "./layout.ts";

const INPUT_COLOR = "#0000FF";
/** The caption, the selector and the cases' names come first. */
const FIRST_INPUT = 3;
/** The names again, and the numbers that a data table needs directly over its results. */
const OUTPUT_HEADINGS = 2;

const fixed = ({ row, column }: CellAddress) => `$${columnName(column)}$${row + 1}`;

/** One value must stand for each input, in every case and as the model is now. */
function inputValue(area: Area, value: Value | undefined): Value {
  if (value === undefined)
    refuse(
      `The cells of ${formatArea(area)} differ, and a selector gives a range one value. List them singly as inputs.`,
    );
  if (value === null || isError(value))
    refuse(
      `${formatArea(area)} is empty or an error, now or in a case, and a selector cannot pass that on. Give it a value, such as 0.`,
    );
  return value;
}

/** An input may be a formula only as a link to the table that is being made again, and no such link may be left behind. */
function requireTypedInputs(snapshot: Snapshot, range: Area, inputs: readonly Area[]): void {
  const replaced = replacedBy(snapshot, range);
  const old = caseTables(snapshot).find(
    ({ area, drivers }) => drivers && replaced && areasOverlap(area, replaced),
  )?.area;
  const column = old && { ...old, top: old.top + FIRST_INPUT, left: old.left + 1, right: old.left + 1 };
  const links = column
    ? cellsOf(graphOf(snapshot).dependents(column)).filter((cell) => !areasOverlap(old, areaOf(cell)))
    : [];
  const [linked, wanted] = [new Set(links.map(formatCell)), new Set(cellsOf(inputs).map(formatCell))];
  const formula = cellsOf(inputs).find((cell) => {
    const { formula, spilled } = findCell(snapshot, cell) ?? {};
    return (formula !== undefined || spilled) && !linked.has(formatCell(cell));
  });
  if (formula)
    refuse(
      `${formatCell(formula)} is a formula, which the selector would replace. Give the typed inputs behind it, or leave live out for a snapshot.`,
    );
  const left = [...linked].filter((cell) => !wanted.has(cell));
  if (left.length > 0)
    refuse(
      `The case in use in the table that is there feeds ${someOf(left)}. Keep those among the inputs, or give them their own values first.`,
    );
}

/** A link is no longer an input, and should not look like one. */
async function linkEdits(
  { workbook, signal }: ToolContext,
  inputs: readonly Area[],
  first: CellAddress,
): Promise<Edit[]> {
  const snapshot = await workbook.read({ formats: inputs, signal });
  return inputs.flatMap((area, index): Edit[] => {
    const sheet = area.sheet === first.sheet ? "" : `${quoteSheet(first.sheet)}!`;
    const write = setCellsOf(area, () => ({ formula: `=${sheet}${fixed({ ...first, row: first.row + index })}` }));
    const isMarked = findCell(snapshot, cornerOf(area))?.style?.fontColor === INPUT_COLOR;
    return isMarked ? [write, { kind: "format", area, change: { fontColor: null } }] : [write];
  });
}

/**
 * Cases behind a selector, which feeds the model's inputs. It starts on a case that moves nothing.
 *
 *     Case in use (1 to 2)   1
 *     Inputs                 In use: Base   Base   Downside
 *     Price                  =INDEX(…)      40     35
 *     Volume                 =INDEX(…)      900    =$C5
 *     Outputs                In use         =C3    =D3
 *     Case number                           1      2
 *     Profit                 =Model!B7      a data table over the selector
 */
export async function proposeCaseSelector(
  snapshot: Snapshot,
  range: Area,
  given: Cases,
  context: ToolContext,
): Promise<Proposal> {
  const { inputs, outputs, present } = given;
  requireTypedInputs(snapshot, range, inputs);
  const valuesOf = (one: Case) => inputs.map((input, index) => inputValue(input, one.inputs[index]));
  const now = valuesOf(present);
  const isPresent = (one: Case) => valuesOf(one).every((value, index) => sameValue(value, now[index] ?? null));
  const cases = given.cases.some(isPresent) ? given.cases : [present, ...given.cases];
  const chosen = cases.findIndex(isPresent);
  const area = tableArea(range, FIRST_INPUT + inputs.length + OUTPUT_HEADINGS + outputs.length, cases.length + 2);
  // The inputs are about to come from the table, so what they hold or read now does not count.
  const unlinked = applyAll(
    snapshot,
    inputs.map((input) => setCellsOf(input, () => ({ value: null }))),
  );
  const reads = readsApartFrom(unlinked, area, inputs, outputs);

  const at = (down: number, across: number) => ({
    sheet: area.sheet,
    row: area.top + down,
    column: area.left + across,
  });
  const [selector, firstOutput] = [at(1, 1), FIRST_INPUT + inputs.length + OUTPUT_HEADINGS];
  const choice = (down: number) =>
    `INDEX(${formatRect({ ...areaOf(at(down, 2)), right: area.right })},${fixed(selector)})`;
  const calculated = (entry: Entry, formula: string): Entry => ({ ...entry, content: { formula: `=${formula}` } });
  /** What a case leaves as it is follows the case that the model starts on. */
  const caseInputs = (input: Area, index: number) =>
    cases.map((one, across) => {
      const figure = (fontColor: string | null) =>
        figureLike(snapshot, cornerOf(input), one.inputs[index] ?? null, { fontColor });
      const isLink = across !== chosen && one.kept?.[index];
      return isLink
        ? calculated(figure(null), `$${formatPosition(at(FIRST_INPUT + index, chosen + 2))}`)
        : figure(INPUT_COLOR);
    });
  // The column must be wide enough for whichever is chosen.
  const longestName = maxBy(cases, ({ name }) => name.length)?.name;
  const obstacle =
    context.workbook.host === "excel"
      ? NO_DATA_TABLES
      : passesThroughLoop(unlinked, reads) && "A data table is not reliable over a circular reference";
  const isLive = !obstacle;
  const results = outputs.map((cell, index) =>
    cases.map(({ outputs: { [index]: value = null } }) =>
      figureLike(snapshot, cell, isLive ? value : typedResult(value)),
    ),
  );
  const agreement = (row: readonly Entry[], index: number) => {
    const [shown, saved] = [formatPosition(at(firstOutput + index, 1)), choice(firstOutput + index)];
    const largest = Math.max(...row.map(({ value }) => (typeof value === "number" ? Math.abs(value) : 0)));
    const tolerance = String(toleranceFor(snapshot, largest)).toUpperCase();
    return `IF(ISNUMBER(${shown}),ABS(${shown}-${saved})<${tolerance},IFERROR(${shown},"n/a")=${saved})`;
  };
  const caption = isLive
    ? "Live cases: the model follows the case in use"
    : `${SNAPSHOT}the outputs of each case. The case in use is live`;
  const own = cases.flatMap((one, across) =>
    valuesOf(one).map((value, down) => ({ ...at(FIRST_INPUT + down, across + 2), value })),
  );
  const watched = { reads, varied: [], own, agreements: results.map(agreement) };
  const watching = isLive ? undefined : watchingCaption(unlinked, caption, watched);
  const body = isLive ? asDataTable(results, { row: selector }) : results;
  const rows: Entry[][] = [
    [{ value: caption, content: watching?.content, style: { italic: true } }],
    [{ value: `Case in use (1 to ${cases.length})` }, { value: chosen + 1, style: { fontColor: INPUT_COLOR } }],
    [
      heading("Inputs", "left"),
      calculated(heading(`In use: ${longestName}`), `"In use: "&${choice(2)}`),
      ...cases.map(({ name }) => heading(name)),
    ],
    ...inputs.map((input, index) => [
      { value: inputLabel(snapshot, input) },
      calculated(figureLike(snapshot, cornerOf(input), now[index] ?? null), choice(FIRST_INPUT + index)),
      ...caseInputs(input, index),
    ]),
    [
      heading("Outputs", "left"),
      heading("In use"),
      ...cases.map(({ name }, index) => calculated(heading(name), formatPosition(at(2, index + 2)))),
    ],
    [
      { value: "Case number", style: { italic: true } },
      BLANK,
      ...cases.map((_, index): Entry => ({ value: index + 1, style: { italic: true } })),
    ],
    ...outputs.map((cell, index) => [
      { value: labelFor(snapshot, cell) },
      linkTo(snapshot, cell, present.outputs[index] ?? null),
      ...(body[index] ?? []),
    ]),
  ];
  const rule = { type: "list", formulas: [`="${cases.map((_, index) => index + 1).join(",")}"`] } as const;
  return {
    edits: [
      ...(await tableEdits(context, area, rows)),
      { kind: "set_validation", area: areaOf(selector), rule },
      ...(await linkEdits(context, inputs, at(FIRST_INPUT, 1))),
      ...recordCases(snapshot, area, caption, {
        ...area,
        top: selector.row,
        bottom: area.top + FIRST_INPUT + inputs.length - 1,
      }),
    ],
    notes: [
      `${formatCell(selector)} chooses the case by its number: ${cases.map(({ name }, index) => `${index + 1} for ${quote(name)}`).join(", ")}.`,
      `${someOf(inputs.map(formatArea))} will follow it. From now on change those in ${formatArea(area)}.`,
      ...(cases.some(({ kept }, index) => index !== chosen && kept?.includes(true))
        ? [`An input that a case leaves as it is links to case ${chosen + 1}.`]
        : []),
      ...(cases === given.cases
        ? []
        : ['No case has the inputs as they are now, so "Current" was added, and the model does not move.']),
      ...(isLive
        ? ["Each case's outputs are a live data table.", ...dataTableNotes(snapshot)]
        : [`${obstacle}, so each case's outputs are a snapshot, and the caption warns once they are out of date.`]),
      ...(watching?.notes ?? []),
    ],
    output: describeCases(snapshot, { ...given, cases }),
  };
}
