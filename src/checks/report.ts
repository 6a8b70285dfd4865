import { labelOf } from "../analysis/structure/labels.ts";
import type { Scan } from "../analysis/structure/scan.ts";
import { keyOf } from "../analysis/structure/sums.ts";
import { type Area, type CellAddress, coalesceCells, cornerOf, formatArea, formatCell } from "../formula/address.ts";
import { positionsIn, sizeOf } from "../formula/rect.ts";
import { displayText } from "../workbook/display.ts";
import { type Content, contentOf, type Edit } from "../workbook/edit.ts";
import type { Fault, Mend } from "./fault.ts";
import type { Finding } from "./finding.ts";

/** A larger run is better mended by filling its `fix` than through a card that lists every cell. */
const MOST_EDITED = 10_000;

export type Entry = { -readonly [Key in keyof Fault]: Fault[Key] } & { readonly rule: string };

export const cellsOf = (areas: readonly Area[]): CellAddress[] =>
  areas.flatMap((area) => Array.from(positionsIn(area), ({ row, column }) => ({ sheet: area.sheet, row, column })));

/** Collects faults so that each cell is reported once, by the first rule that explains it. */
export class Ledger {
  readonly entries: Entry[] = [];
  private readonly owners = new Map<string, Entry>();

  isReported = (cell: CellAddress): boolean => this.owners.has(keyOf(cell));

  add(rule: string, fault: Fault): void {
    if (fault.severity === "note" || fault.areas.length === 0) {
      this.entries.push({ ...fault, rule });
      return;
    }
    const cells = cellsOf(fault.areas);
    const causes = new Set(cells.flatMap((cell) => this.owners.get(keyOf(cell)) ?? []));
    for (const cause of causes) {
      // A suspicion is certain once it is seen to do damage.
      if (fault.severity !== "error" || cause.severity === "error") continue;
      cause.severity = "error";
      cause.message += ` ${fault.message}`;
    }
    const fresh = cells.filter((cell) => !this.isReported(cell));
    if (fresh.length === 0) return;
    const entry = { ...fault, rule, areas: causes.size > 0 ? coalesceCells(fresh) : fault.areas };
    this.entries.push(entry);
    for (const cell of fresh) this.owners.set(keyOf(cell), entry);
  }
}

/** Text is in quotes, to tell "7.2" from 7.2. */
function textOf(content: Content): string {
  if ("formula" in content) return content.formula;
  return typeof content.value === "string" ? JSON.stringify(content.value) : displayText(content.value);
}

function editsFor(scan: Scan, areas: readonly Area[], mend: Mend): Edit[] {
  return areas.flatMap(({ sheet, top, left, bottom, right }): Edit[] => {
    const area = { sheet, top, left, bottom, right };
    const cells = Array.from({ length: area.bottom - area.top + 1 }, (_, down) =>
      cellsOf([{ ...area, top: area.top + down, bottom: area.top + down }]).map((cell) => {
        const content = mend(cell);
        const { mode, span } = scan.cell(cell) ?? {};
        return content && "formula" in content && mode === "array" ? { ...content, mode, span } : (content ?? null);
      }),
    );
    return cells.flat().some(Boolean) ? [{ kind: "set_cells", area, cells }] : [];
  });
}

function hash(text: string): string {
  let state = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) state = Math.imul(state ^ text.charCodeAt(index), 0x01000193);
  return (state >>> 0).toString(36);
}

/** By what the cells are called and hold, not where they are, so that it survives a row inserted above. */
function identityOf(scan: Scan, { areas, message }: Entry, label: string | undefined, size: number): string {
  const first = areas[0] && cornerOf(areas[0]);
  if (!first) return message;
  const content = scan.formula(first)?.parts.map((part) => {
    if (part.kind === "literal") return part.value;
    return part.kind === "call" ? part.name : part.kind;
  });
  const name = label ?? formatCell({ ...first, sheet: "_" });
  return JSON.stringify([scan.sheet(first.sheet)?.id, name, size, content ?? scan.cell(first)?.value]);
}

export function toFindings(scan: Scan, entries: readonly Entry[]): Omit<Finding, "dependents">[] {
  const uses = new Map<string, number>();
  return entries.map((entry) => {
    const { rule, severity, areas, message, mend } = entry;
    const first = areas[0] && cornerOf(areas[0]);
    const size = areas.reduce((count, area) => count + sizeOf(area), 0);
    const label = first && labelOf(scan.snapshot, first);
    const id = `${rule}:${hash(identityOf(scan, entry, label, size))}`;
    const earlier = uses.get(id) ?? 0;
    uses.set(id, earlier + 1);
    const cell = first && scan.cell(first);
    const fix = first && mend?.(first);
    return {
      id: earlier > 0 ? `${id}:${earlier + 1}` : id,
      rule,
      severity,
      cells: areas.map(formatArea),
      ...(label && { label }),
      message,
      ...(cell && { found: textOf(contentOf(cell)) }),
      ...(fix && { fix: textOf(fix) }),
      ...(mend && size <= MOST_EDITED && { edits: editsFor(scan, areas, mend) }),
    };
  });
}
