import { sumBy } from "es-toolkit";
import { labelOf } from "../analysis/structure/labels.ts";
import { cellsOf, rowsOf, type Scan } from "../analysis/structure/scan.ts";
import { type Area, cornerOf, formatArea, formatCell } from "../formula/address.ts";
import { rectOf, sizeOf } from "../formula/rect.ts";
import { displayText } from "../workbook/display.ts";
import { type Content, contentOf, type Edit } from "../workbook/edit.ts";
import type { Finding } from "./finding.ts";
import type { RuleFault } from "./ledger.ts";
import type { Fix } from "./rule.ts";

/** A larger run is better fixed by filling its `fix` than through a card that lists every cell. */
const MOST_EDITED = 10_000;

/** Text is in quotes, to tell "7.2" from 7.2. */
export function contentText(content: Content): string {
  if ("formula" in content) return content.formula;
  return typeof content.value === "string" ? JSON.stringify(content.value) : displayText(content.value);
}

function editsFor(scan: Scan, areas: readonly Area[], fix: Fix): Edit[] {
  return areas.flatMap((block): Edit[] => {
    const area = { sheet: block.sheet, ...rectOf(block) };
    const cells = rowsOf(area).map((row) =>
      cellsOf([row]).map((cell) => {
        const content = fix(cell);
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
function identityOf(scan: Scan, { areas, message }: RuleFault, label: string | undefined, size: number): string {
  const first = areas[0] && cornerOf(areas[0]);
  if (!first) return message;
  const content = scan.formula(first)?.parts.map((part) => {
    if (part.kind === "literal") return part.value;
    return part.kind === "call" ? part.name : part.kind;
  });
  const name = label ?? formatCell({ ...first, sheet: "_" });
  return JSON.stringify([scan.sheet(first.sheet)?.id, name, size, content ?? scan.cell(first)?.value]);
}

/** In the order of the faults. Twins are numbered, so the order is part of their ids. */
export function toFindings(scan: Scan, faults: readonly RuleFault[]): Omit<Finding, "dependents">[] {
  const uses = new Map<string, number>();
  return faults.map((fault) => {
    const { rule, severity, areas, message, fix } = fault;
    const first = areas[0] && cornerOf(areas[0]);
    const size = sumBy(areas, sizeOf);
    const label = first && labelOf(scan.snapshot, first);
    const id = `${rule.name}:${fault.id ?? hash(identityOf(scan, fault, label, size))}`;
    const earlier = uses.get(id) ?? 0;
    uses.set(id, earlier + 1);
    const cell = first && scan.cell(first);
    const expected = first && fix?.(first);
    return {
      id: earlier > 0 ? `${id}:${earlier + 1}` : id,
      rule: rule.name,
      severity,
      cells: areas.map(formatArea),
      ...(label && { label }),
      message,
      ...(cell && { found: contentText(contentOf(cell)) }),
      ...(expected && { fix: contentText(expected) }),
      ...(fix && size <= MOST_EDITED && { edits: editsFor(scan, areas, fix) }),
    };
  });
}
