import { sumBy } from "es-toolkit";
import { rowLabelCell } from "../analysis/structure/labels.ts";
import type { Scan } from "../analysis/structure/scan.ts";
import { groupBy } from "../base/lists.ts";
import { type CellAddress, cornerOf, formatCell } from "../formula/address.ts";
import { sizeOf, WHOLE_SHEET } from "../formula/rect.ts";
import { dismissedFindings } from "../workbook/parts/stored-list.ts";
import type { RuleFault } from "./ledger.ts";
import type { RuleName } from "./rules.ts";

/** Which of these finds a typed result depends on the formulas around it, and so changes as those are fixed. */
const TYPED_RESULT: readonly RuleName[] = ["typed-number", "pasted-total", "pasted-value"];

function hash(text: string): string {
  let state = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) state = Math.imul(state ^ text.charCodeAt(index), 0x01000193);
  return (state >>> 0).toString(36);
}

/** By what the cells are called and hold, not where they are, so that it survives a row inserted above. */
function identityOf(scan: Scan, { areas, message }: RuleFault): string {
  const first = areas[0] && cornerOf(areas[0]);
  if (!first) return message;
  const content = scan.formula(first)?.parts.map((part) => {
    if (part.kind === "literal") return part.value;
    return part.kind === "call" ? part.name : part.kind;
  });
  const name =
    [scan.rowLabel(first), scan.columnLabel(first)].filter(Boolean).join(", ") || formatCell({ ...first, sheet: "_" });
  return JSON.stringify([scan.sheet(first.sheet)?.id, name, sumBy(areas, sizeOf), content ?? scan.cell(first)?.value]);
}

/** Tells a cell from its namesakes by the sheet alone, so that fixing one twin does not renumber the other. */
function placeFinder(scan: Scan): (cell: CellAddress) => string {
  const columns = new Map<string, Map<unknown, { row: number }[]>>();
  return (cell) => {
    const sheet = scan.sheet(cell.sheet);
    const [leftmost = cell.column] = sheet?.rows.get(cell.row)?.keys() ?? [];
    const column = (sheet && rowLabelCell(sheet, cell.row, cell.column)?.column) ?? leftmost;
    const head = scan.cell({ ...cell, column });
    const across = scan.columnLabel(cell) === "" ? cell.column - column : 0;
    // A row that starts with a figure has no name that would outlast a change of inputs.
    if (column >= cell.column || (typeof head?.value !== "string" && scan.rowLabel(cell) === "")) return `${cell.row}`;
    const key = `${column} ${cell.sheet}`;
    const area = { ...WHOLE_SHEET, sheet: cell.sheet, left: column, right: column };
    const rows = columns.get(key) ?? groupBy([...scan.cellsIn(area)], (placed): unknown => placed.cell.value);
    columns.set(key, rows);
    return `${rows.get(head?.value)?.findIndex(({ row }) => row === cell.row)}.${across}`;
  };
}

/** Gives the faults their ids, in order. One that was dismissed keeps the id that it was dismissed under. */
export function idsOf(scan: Scan, faults: readonly RuleFault[]): string[] {
  const dismissed = new Set(dismissedFindings.read(scan.snapshot));
  const placeOf = placeFinder(scan);
  const uses = new Map<string, number>();
  const numbered = (id: string) => {
    const count = (uses.get(id) ?? 0) + 1;
    uses.set(id, count);
    return count > 1 ? `${id}:${count}` : id;
  };
  return faults.map((fault) => {
    const { rule, areas } = fault;
    const identity = fault.id ?? hash(identityOf(scan, fault));
    // Workbooks hold dismissals of this form too, with twins numbered in the order found.
    const unplaced = numbered(`${rule.name}:${identity}`);
    if (fault.id !== undefined || !areas[0]) return unplaced;
    const place = `:${identity}@${placeOf(cornerOf(areas[0]))}`;
    const id = numbered(rule.name + place);
    const kin = TYPED_RESULT.includes(rule.name) ? TYPED_RESULT.filter((name) => name !== rule.name) : [];
    const stored = [id, unplaced, ...kin.map((name) => name + place)].find((each) => dismissed.delete(each));
    return stored ?? id;
  });
}
