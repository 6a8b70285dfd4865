import type { Change } from "../../agent/change.ts";
import { type CallEntry, type CardEntry, type Entry, entriesOf } from "../../agent/entries.ts";
import { INTERRUPTED_CALL } from "../../agent/messages.ts";
import type { Outcome } from "../../agent/tool.ts";

const CUT_OFF = "The pane was reloaded before the connector answered. The call may have reached it.";

/** A call whose card was approved is never made again, since its write may have landed. */
function outcomeOf({ id }: CallEntry, entries: readonly Entry[]): Outcome {
  if (entriesOf(entries, "send").findLast(({ call }) => call === id)?.approval)
    return { status: "stopped", text: CUT_OFF };
  const cards = entriesOf(entries, "card");
  const card = cards.findLast(({ calls, approval }) => approval && calls?.includes(id));
  if (!card) return { status: "stopped", text: INTERRUPTED_CALL, interrupted: true };
  return card.status === "applied"
    ? {
        status: "done",
        text: `Applied, as part of "${card.preview.title}". The pane was reloaded before it was read back.`,
      }
    : { status: "stopped", text: INTERRUPTED_CALL, ...(card.status === "stopped" && { interrupted: true }) };
}

/** The journal takes a change, under its card's id, just before the write, and has since looked for it in the workbook. */
function afterWrite(card: CardEntry, journal: readonly Change[]): Partial<CardEntry> {
  const state = journal.find(({ id }) => id === card.id)?.state;
  if (state === "applied") return { status: "applied", change: card.id };
  if (!state && !card.undoes) return { status: "stopped" };
  const undone = card.undoes?.map((id) => journal.find((change) => change.id === id)?.state);
  if (undone?.every((other) => other === "applied")) return { status: "stopped" };
  if (undone) return { status: "applied" };
  const detail = "The pane was reloaded in mid-write. Check these cells.";
  return { status: "failed", detail, change: state && card.id };
}

/** The transcript as it stands after a reload: whatever was under way has stopped. */
export function afterReload(entries: readonly Entry[], journal: readonly Change[]): Entry[] {
  const settled = entries.map((entry) => stopped(entry, journal));
  return settled.map((entry) =>
    entry.kind === "call" && !entry.outcome ? { ...entry, outcome: outcomeOf(entry, settled) } : entry,
  );
}

function stopped(entry: Entry, journal: readonly Change[]): Entry {
  switch (entry.kind) {
    case "subagent":
      return entry.ending
        ? entry
        : { ...entry, ending: "stopped", report: "The pane was closed or reloaded before it reported." };
    case "card": {
      const effect = entry.effect?.state === "working" ? undefined : entry.effect;
      if (entry.status === "applying") return { ...entry, effect, ...afterWrite(entry, journal) };
      return {
        ...entry,
        effect,
        status: entry.status === "queued" || entry.status === "waiting" ? "stopped" : entry.status,
      };
    }
    case "send":
      if (entry.status === "sending") return { ...entry, status: "failed", detail: CUT_OFF };
      return entry.status === "queued" || entry.status === "waiting" ? { ...entry, status: "stopped" } : entry;
    case "round":
      return entry.stage === "done" ? entry : { ...entry, stage: "interrupted" };
    case "question":
      return entry.status === "waiting" ? { ...entry, status: "stopped" } : entry;
    case "plan":
      return entry.status === "reviewing" ? { ...entry, status: "open" } : entry;
    case "call":
    case "user":
    case "briefing":
    case "reply":
    case "summary":
    case "checklist":
    case "notice":
    case "compaction":
      return entry;
  }
}
