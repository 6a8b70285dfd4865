import type { Change } from "../../agent/change.ts";
import { type Checklist, type Entry, entriesOf } from "../../agent/entries.ts";

export type StepStatus = Checklist[number]["status"] | "undone";

/** Those that the agent took back itself are part of how it did the work. */
export function missingChanges(entries: readonly Entry[], journal: readonly Change[]): Change[] {
  const cards = entriesOf(entries, "card");
  const made = new Set(cards.map(({ change }) => change));
  const takenBack = new Set(cards.flatMap(({ undoes, status }) => (status === "applied" && undoes) || []));
  return journal.filter(({ id, state }) => state !== "applied" && made.has(id) && !takenBack.has(id));
}

/**
 * The newest checklist, with what has become of its work. A step's changes are those made just before it was ticked.
 * One with none of its own is undone once the whole of its run is.
 */
export function currentChecklist(entries: readonly Entry[], journal: readonly Change[]) {
  const missing = new Set<string | undefined>(missingChanges(entries, journal).map(({ id }) => id));
  const standing = new Set(journal.flatMap(({ state, run }) => (state === "applied" ? run : [])));
  const emptied = new Set(journal.flatMap(({ id, run }) => (missing.has(id) && !standing.has(run) ? run : [])));
  let [latest, isMissing]: [Checklist, boolean] = [[], false];
  let undone = new Map<string, boolean>();
  for (const entry of entries) {
    if (entry.kind === "card") isMissing ||= missing.has(entry.change);
    if (entry.kind !== "checklist") continue;
    const done = entry.checklist.filter(({ status }) => status === "done");
    const isTicking = done.some(({ text }) => !undone.has(text));
    const [earlier, isUndone] = [undone, isMissing || emptied.has(entry.run)];
    undone = new Map(done.map(({ text }) => [text, earlier.get(text) ?? isUndone]));
    if (isTicking || done.length === 0) isMissing = false;
    latest = entry.dismissed ? [] : entry.checklist;
  }
  return latest.map(({ text, status }): { text: string; status: StepStatus } => ({
    text,
    status: status === "done" && undone.get(text) ? "undone" : status,
  }));
}
