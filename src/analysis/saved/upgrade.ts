import { z } from "zod";
import { areaOf, type CellAddress, cornerOf, formatArea, formatCell, parseArea } from "../../formula/address.ts";
import { applyAll } from "../../workbook/apply.ts";
import { cellsIn, valueAt } from "../../workbook/cells.ts";
import type { Edit } from "../../workbook/edit.ts";
import { ANCHOR_PREFIX, setAnchor } from "../../workbook/parts/anchors.ts";
import { storedList } from "../../workbook/parts/stored-list.ts";
import { findSheet, type Snapshot } from "../../workbook/snapshot.ts";
import { landmarksOf } from "../structure/labels.ts";
import { isRange, mapTokens, savedAssertions } from "./assertions.ts";
import { savedPins } from "./pins.ts";
import { savedSensitivities } from "./sensitivities.ts";

// Version 1 of these lists held addresses, with the labels that their cells had.

const labelled = z.object({ cell: z.string(), row: z.string().optional(), column: z.string().optional() });
type Labelled = z.infer<typeof labelled>;

const assertions = storedList(
  savedAssertions.name,
  1,
  z.object({ name: z.string(), formula: z.string(), landmarks: z.array(labelled).default([]) }),
);
const pins = storedList(savedPins.name, 1, z.string());
const sensitivities = storedList(
  savedSensitivities.name,
  1,
  z.object({ range: z.string(), caption: z.string(), output: labelled, down: labelled, across: labelled.optional() }),
);

/** Excel does not move an address that is only text. Under other labels it may be another cell, so it is not trusted. */
function isInPlace(snapshot: Snapshot, saved: Labelled): boolean {
  const area = parseArea(saved.cell);
  const sheet = area && findSheet(snapshot, area.sheet);
  if (!area || !sheet) return false;
  const [row, column] = landmarksOf(sheet, area.top, area.left);
  return (saved.row ?? row) === row && (saved.column ?? column) === column;
}

/** A table is where its caption is, which is our own text. */
function tableRange(snapshot: Snapshot, range: string, caption: string): string {
  const saved = parseArea(range);
  if (!saved || valueAt(snapshot, cornerOf(saved)) === caption) return range;
  const [found, other] = snapshot.sheets.flatMap((sheet): CellAddress[] =>
    [...cellsIn(sheet)].flatMap(({ row, column, cell }) =>
      cell.value === caption ? { sheet: sheet.name, row, column } : [],
    ),
  );
  if (!found || other) return range;
  const [bottom, right] = [found.row + saved.bottom - saved.top, found.column + saved.right - saved.left];
  return formatArea({ ...areaOf(found), bottom, right });
}

/**
 * The edits that store a version 1 list as version 2, or none if it is something else. Anchors are named by their
 * place in the list, so that the workbook and its journal, which has no `snapshot` to ask, come to the same ones.
 */
export function upgradeList(name: string, text: string | null, snapshot?: Snapshot): Edit[] {
  const anchors: Edit[] = [];
  let count = 0;
  const anchor = (reference: string, marks: readonly Labelled[] = []): string => {
    const id = `${ANCHOR_PREFIX}${name.split(" ", 1).join()}_${++count}`;
    const area = parseArea(reference);
    const ends = area ? [cornerOf(area), { ...area, row: area.bottom, column: area.right }].map(formatCell) : [];
    const own = marks.filter(({ cell }) => ends.includes(cell));
    const hasSheet = (workbook: Snapshot) => area?.sheet.split(":").every((sheet) => findSheet(workbook, sheet));
    const isFound = snapshot ? hasSheet(snapshot) && own.every((mark) => isInPlace(snapshot, mark)) : area;
    if (isFound) anchors.push(setAnchor(id, reference));
    return id;
  };
  const cell = (mark: Labelled) => anchor(mark.cell, [mark]);
  const upgrades: Readonly<Record<string, () => Edit | undefined>> = {
    [assertions.name]() {
      const items = assertions.parse(text)?.map(({ name, formula, landmarks }) => ({
        name,
        formula: mapTokens(formula, (token) => isRange(token) && anchor(token.value, landmarks)),
      }));
      return items && savedAssertions.edit(items);
    },
    [pins.name]() {
      const items = pins.parse(text)?.map((address) => ({ anchor: anchor(address) }));
      return items && savedPins.edit(items);
    },
    [sensitivities.name]() {
      const items = sensitivities.parse(text)?.map(({ range, caption, output, down, across }) => ({
        range: anchor(snapshot ? tableRange(snapshot, range, caption) : range),
        caption,
        output: cell(output),
        down: cell(down),
        across: across && cell(across),
      }));
      return items && savedSensitivities.edit(items);
    },
  };
  const list = Object.hasOwn(upgrades, name) ? upgrades[name]?.() : undefined;
  // The list comes last, so that a write that fails halfway is simply made again.
  return list ? [...anchors, list] : [];
}

export const upgradeEdits = (stored: Snapshot): Edit[] =>
  Object.entries(stored.parts).flatMap(([name, text]) => upgradeList(name, text, stored));

const views = new WeakMap<Snapshot, Snapshot>();

/** The workbook with its lists in today's format. Hosts give this to readers, and store it with their first write. */
export function upgraded(stored: Snapshot): Snapshot {
  const view = views.get(stored) ?? applyAll(stored, upgradeEdits(stored));
  views.set(stored, view);
  return view;
}
