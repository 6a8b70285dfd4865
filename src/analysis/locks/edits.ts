import { differenceWith, uniqWith } from "es-toolkit";
import { formatArea } from "../../formula/address.ts";
import type { Edit } from "../../workbook/edit.ts";
import { refuse } from "../../workbook/errors.ts";
import { areaOrSheet } from "../../workbook/resolve.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import { addressOf, isSameLock, type Lock, locksOf, savedLocks, UNREADABLE } from "../saved/locks.ts";

// Only the user's own commands call these. The gate refuses the same edits from a tool.

/** None if the ranges are locked so already. */
export function locking(snapshot: Snapshot, ranges: readonly string[], holdsValues: boolean): Edit[] {
  const areas = ranges.map((range) => areaOrSheet(snapshot, range));
  const locks = locksOf(snapshot);
  const held = locks.filter((lock) => lock.holdsValues === holdsValues);
  const wanted = areas.filter((one) => !held.some(({ area }) => area && formatArea(area) === formatArea(one)));
  if (wanted.length === 0) return [];
  if (locks.includes(UNREADABLE)) refuse("This workbook's locks cannot be read, and would be lost. Lift them first.");
  return savedLocks.write(snapshot, (anchor) => {
    const added = wanted.map((area) => ({ anchor: anchor(formatArea(area)), holdsValues, label: addressOf(area) }));
    return uniqWith([...savedLocks.read(snapshot), ...added], isSameLock);
  });
}

export const lifting = (snapshot: Snapshot, locks: readonly Lock[]): Edit[] =>
  locks.length === 0
    ? []
    : savedLocks.write(snapshot, () => differenceWith(savedLocks.read(snapshot), locks, isSameLock));
