import { z } from "zod";
import { someOf } from "../../base/wording.ts";
import { type Area, formatArea, quoteSheet } from "../../formula/address.ts";
import { covers, WHOLE_SHEET } from "../../formula/rect.ts";
import { anchoredArea, findAnchor } from "../../workbook/parts/anchors.ts";
import { anchoredList, anchorSchema } from "../../workbook/parts/stored-list.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import { oneLine } from "../reading/notation.ts";

const record = z.object({
  anchor: anchorSchema,
  /** It also keeps what the cells calculate to. */
  holdsValues: z.boolean(),
  /** Where it was when it was made, to name it by if its cells are lost. */
  label: z.string(),
});

export const savedLocks = anchoredList("locks", record, ({ anchor }) => [anchor]);

export type Lock = z.infer<typeof record> & {
  /** Absent once the user has deleted its cells, or if it is damaged. */
  readonly area?: Area;
  /** Nothing says any longer where its cells are, so any change might touch them. */
  readonly isDamaged?: true;
};

export type PlacedLock = Lock & { readonly area: Area };

export const UNREADABLE: Lock = { anchor: "", holdsValues: false, label: "unknown cells", isDamaged: true };

/** Unlike the other stored lists, one that cannot be read is not taken for an empty one. */
export function locksOf(snapshot: Snapshot): Lock[] {
  const text = snapshot.parts[savedLocks.name];
  const records = text === undefined ? [] : savedLocks.parse(text);
  if (!records) return [UNREADABLE];
  return records.map((lock) => {
    if (!findAnchor(snapshot, lock.anchor)) return { ...lock, isDamaged: true };
    const area = anchoredArea(snapshot, lock.anchor);
    return area ? { ...lock, area } : lock;
  });
}

export const placedLocks = (snapshot: Snapshot): PlacedLock[] =>
  locksOf(snapshot).filter((lock): lock is PlacedLock => lock.area !== undefined);

export const isSameLock = (a: Lock, b: Lock): boolean => a.anchor === b.anchor && a.holdsValues === b.holdsValues;

export const isWholeSheet = (area: Area): boolean => covers(area, WHOLE_SHEET);

/** As `--lock` takes it. */
export const addressOf = (area: Area): string => (isWholeSheet(area) ? quoteSheet(area.sheet) : formatArea(area));

export function describeLock({ area, label, holdsValues, isDamaged }: Lock): string {
  const place = area ? `${isWholeSheet(area) ? "the sheet " : ""}${addressOf(area)}` : label;
  const state = isDamaged ? " (damaged, so it stops every change)" : area ? "" : " (its cells were deleted)";
  return `${place}${holdsValues ? " with its values" : ""}${state}`;
}

const MOST_LISTED = 30;

/** For a model. Empty if nothing is locked. */
export function lockLines(snapshot: Snapshot): string[] {
  const locks = locksOf(snapshot).filter(({ area, isDamaged }) => area ?? isDamaged);
  if (locks.length === 0) return [];
  const values = locks.some(({ holdsValues }) => holdsValues)
    ? " So is any change elsewhere that would move the values of a lock that holds them."
    : "";
  const listed = someOf(locks.map(describeLock), MOST_LISTED, "; ");
  return [oneLine(`Locked by the user, who alone can lift a lock: ${listed}. A change to these is refused.${values}`)];
}
