import { describeArea } from "../../analysis/reading/area.ts";
import { groupBy } from "../../base/lists.ts";
import { enclose, type Rect } from "../../formula/rect.ts";
import { usedRect } from "../../workbook/cells.ts";
import type { Edit } from "../../workbook/edit.ts";
import { findSheet, type Snapshot } from "../../workbook/snapshot.ts";

const MOST_CHARACTERS = 8_000;

const restoresContent = (edit: Edit): boolean =>
  edit.kind === "set_cells" &&
  edit.cells.some((row) => row.some((content) => content && ("formula" in content || content.value !== null)));

/** The rows that the work overwrote or deleted, as they were. A Reviewer cannot read those from the workbook. */
export function describeReplaced(before: Snapshot | undefined, inverse: readonly Edit[]): string[] {
  const areas = inverse.flatMap((edit) => (edit.kind === "set_cells" && restoresContent(edit) ? edit.area : []));
  if (areas.length === 0) return [];
  if (!before) return ["The work overwrote or deleted cells, and what they held is not available."];
  const lines = [...groupBy(areas, ({ sheet }) => sheet)].flatMap(([name, own]) => {
    const sheet = findSheet(before, name);
    const used = sheet && usedRect(sheet);
    const { top, bottom } = own.reduce<Rect>(enclose, own[0]);
    return used ? describeArea(before, { ...used, sheet: name, top, bottom }) : [];
  });
  let characters = 0;
  const shown = lines.filter((line) => {
    characters += line.length;
    return characters <= MOST_CHARACTERS;
  });
  const cut = shown.length < lines.length ? [`(${lines.length - shown.length} more lines are left out.)`] : [];
  return lines.length > 0
    ? [
        [
          "The rows that were changed, as they were before the work and at their addresses then:",
          ...shown,
          ...cut,
        ].join("\n"),
      ]
    : [];
}
