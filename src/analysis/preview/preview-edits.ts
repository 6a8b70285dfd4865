import { groupBy } from "../../base/lists.ts";
import { counted } from "../../base/wording.ts";
import { type Area, formatArea, quoteSheet } from "../../formula/address.ts";
import { enclose } from "../../formula/rect.ts";
import { type Edit, targetOf } from "../../workbook/edit.ts";
import { movesCells } from "../../workbook/moves.ts";
import { withReferences } from "../../workbook/parts/anchors.ts";
import { isSourcePart } from "../../workbook/parts/names.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import type { Transaction } from "../../workbook/transaction.ts";
import { revealCharacters } from "../invisible.ts";
import { savedCases } from "../saved/cases.ts";
import { savedSensitivities } from "../saved/sensitivities.ts";
import { actionsOf } from "./actions.ts";
import { cellRows } from "./cell-rows.ts";
import { lossesOf } from "./consequences.ts";
import type { Preview, PreviewAction } from "./preview.ts";

const MOST_ACTIONS = 200;

/** Lines with the same words become one, since a sort or a filter can make thousands. */
function fewOf(actions: readonly PreviewAction[]): readonly PreviewAction[] {
  if (actions.length <= MOST_ACTIONS) return actions;
  return [...groupBy(actions, ({ text }) => text).values()].map(([first, ...others]) =>
    others.length === 0
      ? first
      : { ...first, text: `${first.text}, here and in ${counted(others.length, "more place")}` },
  );
}

function placeOf(edits: readonly Edit[]): string {
  const areas = edits.flatMap((edit) => targetOf(edit) ?? []);
  const sheets = [...new Set(areas.map(({ sheet }) => sheet))];
  const whole = areas.reduce<Area | undefined>((all, area) => ({ ...area, ...enclose(all ?? area, area) }), undefined);
  return whole && sheets.length === 1 ? formatArea(whole) : sheets.map(quoteSheet).join(", ");
}

function titleOf(edits: readonly Edit[], { rows, cellsNotShown, actions, documents }: Omit<Preview, "title">): string {
  const ofKind = (kind: Edit["kind"]) => edits.filter((edit) => edit.kind === kind);
  const cells = rows.reduce((sum, row) => sum + row.count, cellsNotShown);
  const [move, ...otherMoves] = actionsOf(edits.filter(movesCells));
  if (move) return `${move.text}${otherMoves.length + cells > 0 ? ", and more" : ""}`;
  if (cells === 1) return `Write ${rows[0]?.cells}`;
  if (cells > 1) return `Write ${cells.toLocaleString("en-US")} cells in ${placeOf(ofKind("set_cells"))}`;
  if (ofKind("format").length > 0) return `Format ${placeOf(ofKind("format"))}`;
  const [action] = actions;
  if (action) return [action.text, action.cells].filter(Boolean).join(" in ");
  if (ofKind("set_part").length > 0 && documents.length === 0) return "Record where numbers came from";
  return documents[0] ? `Update the workbook's ${documents[0].title}` : "No change";
}

export function previewEdits(transaction: Transaction): Preview {
  const { before, edits, after, aligned } = transaction;
  // A table's record says nothing that its cells on the same card do not.
  const isShown = (name: string) => !isSourcePart(name) && ![savedCases.name, savedSensitivities.name].includes(name);
  const names = new Set(edits.flatMap((edit) => (edit.kind === "set_part" && isShown(edit.name) ? edit.name : [])));
  const text = (snapshot: Snapshot, name: string) =>
    withReferences(snapshot, snapshot.parts[name] ?? "")
      .split("\n")
      .map(revealCharacters)
      .join("\n");
  const body = {
    ...cellRows(aligned, after, edits),
    actions: [...lossesOf(transaction), ...fewOf(actionsOf(edits))],
    documents: [...names].map((name) => ({ title: name, before: text(before, name), after: text(after, name) })),
  };
  return { title: titleOf(edits, body), ...body };
}
