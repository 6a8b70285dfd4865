import { breachBy } from "../../analysis/locks/breach.ts";
import { oneLine } from "../../analysis/reading/notation.ts";
import { describeLock, locksOf, savedLocks } from "../../analysis/saved/locks.ts";
import type { Examiner } from "../../checks/examiner.ts";
import { REFUSED } from "../../workbook/commit.ts";
import { valueEffect } from "../../workbook/edit.ts";
import { Locked, refuse } from "../../workbook/errors.ts";
import { isAnchor } from "../../workbook/parts/anchors.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import type { Transaction } from "../../workbook/transaction.ts";

const passed = new WeakSet<Transaction>();

function refuseLocked(reason: string): never {
  throw new Locked(oneLine(`${reason} Nothing was changed.`));
}

/** A lock is a stored record and a name, so either shows that there may be one. */
function mayHideLocks({ unread, names, parts }: Snapshot): boolean {
  const lacks = (what: string) => unread.some((entry) => entry.what === what && entry.reason.endsWith(REFUSED));
  return (lacks("parts") && names.some(isAnchor)) || (lacks("names") && savedLocks.name in parts);
}

/** No edits at all stand for "Recalculate now". */
const mayMoveResults = ({ before, edits }: Transaction): boolean =>
  edits.length === 0 || !!before.precisionAsDisplayed || edits.some((edit) => valueEffect(before, edit) !== "none");

/** Throws unless the transaction is known to leave every lock whole. No approval gets round this. */
export async function requireUnlocked(transaction: Transaction, examiner: Examiner, signal: AbortSignal) {
  const { before, edits } = transaction;
  if (mayHideLocks(before)) refuse("Excel would not say which cells are locked, so nothing was changed. Try again.");
  if (edits.some((edit) => edit.kind === "set_part" && edit.name === savedLocks.name))
    refuseLocked("This would change the locks themselves.");
  const locks = locksOf(before);
  if (locks.length === 0 || passed.has(transaction)) return;
  const damaged = locks.find(({ isDamaged }) => isDamaged);
  if (damaged) refuseLocked(`The lock on ${damaged.label} is damaged, and stops every change until it is lifted.`);
  const breach =
    breachBy(transaction) ?? (mayMoveResults(transaction) && (await examiner.lockedResults(before, edits, { signal })));
  if (breach) refuseLocked(`There is a lock on ${describeLock(breach.lock)}, and this would ${breach.deed}.`);
  passed.add(transaction);
}
