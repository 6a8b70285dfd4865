import { type Area, type CellAddress, formatArea, formatCell, quoteSheet } from "../../formula/address.ts";
import { enclose } from "../../formula/rect.ts";
import { applyAll } from "../../workbook/apply.ts";
import { type Edit, targetOf, writtenCells } from "../../workbook/edit.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import { revealCharacters } from "../invisible.ts";
import { actionsOf } from "./actions.ts";
import { cellRows } from "./cell-rows.ts";
import type { Preview } from "./preview.ts";

function placeOf(edits: readonly Edit[]): string {
  const areas = edits.flatMap((edit) => targetOf(edit) ?? []);
  const sheets = [...new Set(areas.map(({ sheet }) => sheet))];
  const whole = areas.reduce<Area | undefined>((all, area) => ({ ...area, ...enclose(all ?? area, area) }), undefined);
  return whole && sheets.length === 1 ? formatArea(whole) : sheets.map(quoteSheet).join(", ");
}

function titleOf(edits: readonly Edit[], { rows, cellsNotShown, actions, documents }: Omit<Preview, "title">): string {
  const ofKind = (kind: Edit["kind"]) => edits.filter((edit) => edit.kind === kind);
  const cells = rows.reduce((sum, row) => sum + row.count, cellsNotShown);
  if (cells === 1) return `Write ${rows[0]?.cells}`;
  if (cells > 1) return `Write ${cells.toLocaleString("en-US")} cells in ${placeOf(ofKind("set_cells"))}`;
  if (ofKind("format").length > 0) return `Format ${placeOf(ofKind("format"))}`;
  return actions[0]?.text ?? (documents[0] ? `Update the workbook's ${documents[0].title}` : "No change");
}

export function previewEdits(before: Snapshot, edits: readonly Edit[]): Preview {
  const after = applyAll(before, edits);
  const cells = new Map<string, CellAddress>();
  for (const edit of edits) {
    for (const cell of edit.kind === "set_cells" ? writtenCells(edit) : []) cells.set(formatCell(cell), cell);
  }
  const names = new Set(edits.flatMap((edit) => (edit.kind === "set_part" ? edit.name : [])));
  const text = ({ parts }: Snapshot, name: string) => (parts[name] ?? "").split("\n").map(revealCharacters).join("\n");
  const body = {
    ...cellRows(before, after, [...cells.values()]),
    actions: actionsOf(edits),
    documents: [...names].map((name) => ({ title: name, before: text(before, name), after: text(after, name) })),
  };
  return { title: titleOf(edits, body), ...body };
}
