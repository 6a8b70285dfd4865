import { type Entry, MAIN_THREAD } from "../../agent/entries.ts";
import { groupBy } from "../../base/lists.ts";

/** The log as the pane nests it. */
interface Outline {
  /** Rows by what they are drawn in: the main thread, a sub-agent, or the call, round or plan that sent a sub-agent. */
  readonly rows: ReadonlyMap<string, readonly Entry[]>;
  /** Every entry, drawn or not. */
  readonly byRun: ReadonlyMap<string, readonly Entry[]>;
  readonly byThread: ReadonlyMap<string, readonly Entry[]>;
}

function isDrawn(entry: Entry): boolean {
  if (entry.kind === "reply") return !entry.withheld && entry.text.trim() !== "";
  if (entry.kind === "summary") return !entry.superseded;
  return entry.kind !== "briefing" && entry.kind !== "checklist";
}

const outlines = new WeakMap<readonly Entry[], Outline>();

/** Made once for each state of the log, however many rows ask. */
function outlineOf(entries: readonly Entry[]): Outline {
  const outline = outlines.get(entries) ?? {
    rows: groupBy(entries.filter(isDrawn), (entry) =>
      entry.kind === "subagent" ? (entry.parent ?? MAIN_THREAD) : entry.thread,
    ),
    byRun: groupBy(entries, ({ run }) => run),
    byThread: groupBy(entries, ({ thread }) => thread),
  };
  outlines.set(entries, outline);
  return outline;
}

const lookUp = (index: keyof Outline) => (key: string) => (entries: readonly Entry[]) =>
  outlineOf(entries)[index].get(key) ?? [];

export const rowsIn = lookUp("rows");
export const entriesOfRun = lookUp("byRun");
export const entriesOfThread = lookUp("byThread");
