import { z } from "zod";
import { proposeTool } from "../agent/tool.ts";
import { quote } from "../analysis/reading/notation.ts";
import { groupBy } from "../base/lists.ts";
import { someOf } from "../base/wording.ts";
import { type Area, cornerOf, formatArea, formatCell } from "../formula/address.ts";
import { filler, fromPattern, toPattern } from "../formula/pattern.ts";
import { heightOf, sizeOf, widthOf } from "../formula/rect.ts";
import { type Content, type SetCells, setCellsOf, writtenCells } from "../workbook/edit.ts";
import { rowsAt } from "../workbook/edits/cells.ts";
import { requireWritableArea, requireWritableSize } from "../workbook/edits/limits.ts";
import { refuse } from "../workbook/errors.ts";
import { looksTyped } from "../workbook/looks-typed.ts";
import { resolveArea } from "../workbook/resolve.ts";
import { resolveSensitivity, sensitivityInput } from "./sensitivity.ts";
import { tieWrite } from "./ties/cited.ts";
import { withdraw } from "./ties/superseding.ts";
import { proposeCaseSelector } from "./what-if-tables/case-selector.ts";
import { proposeCaseSnapshot } from "./what-if-tables/case-snapshot.ts";
import { calculateCases, casesInput } from "./what-if-tables/cases.ts";
import { proposeSensitivity } from "./what-if-tables/sensitivity-table.ts";

const value = z.union([z.string(), z.number(), z.boolean(), z.null()]);
type Given = z.infer<typeof value>;

/** Models put it inside the table's own arguments as readily as beside them. */
const LIVE = { live: z.boolean().nullish() };

const REMEDIES = {
  "a number": "send a JSON number, such as 0.05 for 5%",
  "a date": "send a formula such as =DATE(2027,3,31), and give it a date format",
  "TRUE or FALSE": "send a JSON boolean",
  "an error": "send a formula such as =NA()",
  "a formula": "start it with =",
};

function contentFrom(given: Given): Content | null {
  if (given === null) return null;
  if (typeof given === "string" && given.startsWith("=")) return { formula: given };
  return { value: given === "" ? null : given };
}

function fromRows(range: Area, rows: readonly (readonly Given[])[]): SetCells {
  const width = rows.reduce((widest, row) => Math.max(widest, row.length), 0);
  if (width === 0) refuse("cells is empty. Give at least one row with a value in it.");
  const contents = rows.map((row) => row.map(contentFrom));
  const edit = rowsAt(range, contents);
  const { area } = edit;
  if (sizeOf(range) > 1 && (area.bottom !== range.bottom || area.right !== range.right))
    refuse(
      `${formatArea(range)} is ${heightOf(range)} by ${widthOf(range)} (rows by columns), but cells is ${rows.length} by ${width}, which would fill ${formatArea(area)}. Make them agree, or give just the top-left cell as the range.`,
    );
  return edit;
}

/** The rows, each with its last formula filled across the rest of the range. */
function filledRight(range: Area, rows: readonly (readonly Given[])[]): Given[][] {
  if (widthOf(range) === 1)
    refuse(`fill_right needs the whole range, as in B4:M20, and ${formatArea(range)} is one column.`);
  requireWritableSize(rows.length * widthOf(range), formatArea(range));
  return rows.map((given, down) => {
    const last = given.at(-1);
    const [row, column] = [range.top + down, range.left + given.length - 1];
    const pattern = typeof last === "string" && last.startsWith("=") ? toPattern(last, { row, column }) : undefined;
    const rest = Array.from({ length: Math.max(range.right - column, 0) }, (_, across) =>
      pattern === undefined ? null : fromPattern(pattern, { row, column: column + 1 + across }),
    );
    return [...given, ...rest];
  });
}

function fromFill(area: Area, fill: Given): SetCells {
  requireWritableArea(area, { isProposal: true });
  const first = contentFrom(fill);
  const formulaAt = first && "formula" in first && filler(toPattern(first.formula, cornerOf(area)), area);
  return setCellsOf(area, (row, column) => {
    const isFirst = row === area.top && column === area.left;
    return !formulaAt || isFirst ? first : { formula: formulaAt(row, column) };
  });
}

/** A unit, as in "$000" or a flag's "1/0", which nobody means as a zero or a date. */
const UNIT = /^\(?(\p{Sc},?000|1 ?\/ ?0|0 ?\/ ?1)\)?$/u;

function textNotes(edit: SetCells): string[] {
  const lookalikes = writtenCells(edit, (content) => "value" in content && typeof content.value === "string").flatMap(
    (cell) => {
      const text = "value" in cell.content && cell.content.value;
      const likeness = typeof text === "string" && !UNIT.test(text) && looksTyped(text);
      return likeness ? { likeness, place: `${formatCell(cell)} ${quote(text)}` } : [];
    },
  );
  return [...groupBy(lookalikes, ({ likeness }) => likeness)].map(([likeness, group]) => {
    const places = group.map(({ place }) => place);
    return `Stored as text, though it looks like ${likeness}: ${someOf(places, 4)}. For ${likeness}, ${REMEDIES[likeness]}.`;
  });
}

export const writeRange = proposeTool({
  name: "write_range",
  description:
    'Writes values and formulas, keeping formats. Give cells, fill, sensitivity or cases. A string that starts with = is a formula (English, A1 style). Any other string is stored as text, so send numbers as numbers and dates as =DATE(). null leaves a cell alone, and "" empties it. Write a whole block in one call, with labels, inputs and formulas mixed in its rows.',
  input: z.object({
    range: z.string().describe("As in Model!B4:F9. With cells, the top-left cell is enough"),
    cells: z
      .array(z.array(value))
      .optional()
      .describe(
        'Rows, as in [["Sales",100,"=B4*1.1"],[],["Tax","=B4*$B$1"]]. A short row leaves its other cells alone',
      ),
    fill: value
      .optional()
      .describe("The top-left cell's formula, filled over the range as Excel would, or one value for all"),
    fill_right: z
      .boolean()
      .optional()
      .describe("With cells: a row that ends in a formula has it filled to the range's last column"),
    sensitivity: sensitivityInput
      .extend(LIVE)
      .optional()
      .describe("Writes and formats a table of the output cell: a caption row, a heading row, a row per down value"),
    cases: casesInput.extend(LIVE).optional().describe("what_if's scenarios as a table, a named column each"),
    live: z
      .boolean()
      .optional()
      .describe(
        "Here or inside either. Not a snapshot but a data table on the inputs' sheet, or cases with a selector driving the inputs",
      ),
    source_page: z.coerce
      .string()
      .optional()
      .describe('The attachment\'s page or sheet that every typed number is from, as in "Page 7"'),
    source_file: z.string().optional(),
    source_scale: z.number().optional().describe("What you multiplied its figures by, as in 0.001"),
    source_flipped: z.string().optional().describe("Cells whose sign you reversed, as in B5:C7,B9"),
  }),
  label: ({ range }) => `Write ${range}`,
  async propose({ range, cells, fill, fill_right: fillsRight, sensitivity, cases, live, ...source }, context) {
    const before = await context.workbook.read({ signal: context.signal });
    const area = resolveArea(before, range);
    // Strict schemas make a model send null for what it leaves out.
    if ([cells, fill ?? undefined, sensitivity, cases].filter((given) => given !== undefined).length !== 1)
      refuse("Give exactly one of cells (rows of values), fill (the top-left cell's formula), sensitivity and cases.");
    if (fillsRight && !cells) refuse("fill_right goes with cells. Leave it out, or give cells.");
    const isLive = Boolean(live || (sensitivity ?? cases)?.live);
    if (sensitivity) return proposeSensitivity(area, resolveSensitivity(before, sensitivity), isLive, context);
    if (cases) {
      const proposeCases = isLive ? proposeCaseSelector : proposeCaseSnapshot;
      return proposeCases(before, area, await calculateCases(before, cases, context), context);
    }
    if (isLive) refuse("live goes with sensitivity or cases. Formulas are always live, so leave it out.");
    const edit = cells ? fromRows(area, fillsRight ? filledRight(area, cells) : cells) : fromFill(area, fill ?? null);
    const { source_page: page, source_file: file, source_scale: scale, source_flipped: flipped } = source;
    if (!page && !file && (flipped || (scale ?? 1) !== 1))
      refuse(
        "source_scale and source_flipped go with source_page or source_file. Give one of those, or leave them out.",
      );
    if (!page && !file) return { edits: [edit, ...withdraw(before, edit)], notes: textNotes(edit) };
    const { edits, notes = [], output } = await tieWrite(edit, { page, file, scale, flipped }, before, context);
    return { edits: [edit, ...edits], notes: [...textNotes(edit), ...notes], output };
  },
});
