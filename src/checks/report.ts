import { sumBy } from "es-toolkit";
import { labelOf } from "../analysis/structure/labels.ts";
import { cellsOf, rowsOf, type Scan } from "../analysis/structure/scan.ts";
import { type Area, cornerOf, formatArea } from "../formula/address.ts";
import { rectOf, sizeOf } from "../formula/rect.ts";
import { displayText } from "../workbook/display.ts";
import { type Content, contentOf, type Edit } from "../workbook/edit.ts";
import type { Finding } from "./finding.ts";
import { idsOf } from "./finding-id.ts";
import type { RuleFault } from "./ledger.ts";
import type { Fix } from "./rule.ts";

/** A larger run is too long for a card that lists every cell. */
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

/** In the order of the faults. Their fixes are still to be proved. */
export function toFindings(scan: Scan, faults: readonly RuleFault[]): Omit<Finding, "dependents">[] {
  const ids = idsOf(scan, faults);
  return faults.map(({ rule, severity, areas, message, fix }, index) => {
    const first = areas[0] && cornerOf(areas[0]);
    const label = first && labelOf(scan.snapshot, first);
    const cell = first && scan.cell(first);
    const expected = first && fix?.(first);
    const edits = fix && sumBy(areas, sizeOf) <= MOST_EDITED ? editsFor(scan, areas, fix) : [];
    return {
      id: ids[index] ?? "",
      rule: rule.name,
      severity,
      cells: areas.map(formatArea),
      ...(label && { label }),
      message,
      ...(cell && { found: contentText(contentOf(cell)) }),
      ...(expected && { fix: contentText(expected) }),
      ...(edits.length > 0 && { edits }),
    };
  });
}
