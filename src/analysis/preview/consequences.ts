import { counted, someOf } from "../../base/wording.ts";
import { type CellAddress, coalesceCells, formatArea } from "../../formula/address.ts";
import { BROKEN, breaks } from "../../formula/follow.ts";
import { cellsIn, findCell } from "../../workbook/cells.ts";
import { findName } from "../../workbook/edits/workbook.ts";
import { followCell } from "../../workbook/moves.ts";
import { modelNames } from "../../workbook/parts/anchors.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import type { Transaction } from "../../workbook/transaction.ts";
import { quote } from "../reading/notation.ts";
import { assertionsOf } from "../saved/assertions.ts";
import { describePin, pinsOf } from "../saved/pins.ts";
import { sensitivityTables } from "../saved/sensitivities.ts";
import type { PreviewAction } from "./preview.ts";

const MOST_PLACES = 8;

const lostItems = (snapshot: Snapshot): string[] => [
  ...assertionsOf(snapshot).flatMap(({ name, isLost }) => (isLost ? `The saved check ${quote(name)}` : [])),
  ...pinsOf(snapshot).flatMap((pin) => (pin.cell ? [] : describePin(pin))),
  ...sensitivityTables(snapshot).flatMap(({ record, source }) => (source ? [] : `The table ${quote(record.caption)}`)),
];

/** What deleting lines or sheets takes with it, and what it leaves pointing at nothing. */
export function lossesOf({ before, edits, after, moves }: Transaction): PreviewAction[] {
  if (!edits.some(({ kind }) => kind === "delete_lines" || kind === "remove_sheet")) return [];
  const broken: CellAddress[] = [];
  let [values, formulas] = [0, 0];
  for (const sheet of before.sheets) {
    for (const { row, column, cell } of cellsIn(sheet)) {
      const moved = followCell({ sheet: sheet.name, row, column }, moves);
      if (moved && cell.formula !== undefined && breaks(cell.formula, findCell(after, moved)?.formula))
        broken.push(moved);
      if (!moved && cell.formula !== undefined) formulas++;
      else if (!moved && cell.value !== null) values++;
    }
  }
  const names = modelNames(before.names).filter((name) => breaks(name.formula, findName(after, name)?.formula));
  const places = [...coalesceCells(broken).map(formatArea), ...names.map(({ name }) => `the name ${name}`)];
  const known = lostItems(before);
  return [
    ...lostItems(after).flatMap((item) => (known.includes(item) ? [] : { text: `${item} loses its cell` })),
    ...(values + formulas > 0
      ? [{ text: `This deletes ${counted(values, "value")} and ${counted(formulas, "formula")}` }]
      : []),
    ...(places.length > 0 ? [{ text: `References become ${BROKEN} in ${someOf(places, MOST_PLACES)}` }] : []),
  ];
}
