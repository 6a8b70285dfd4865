import type { Entry } from "../../agent/entries.ts";
import { INTERRUPTED_CALL } from "../../agent/messages.ts";

/** An entry as it stands after a reload: whatever was under way has stopped. */
export function afterReload(entry: Entry): Entry {
  switch (entry.kind) {
    case "call":
      return entry.outcome ? entry : { ...entry, outcome: { status: "stopped", text: INTERRUPTED_CALL } };
    case "subagent":
      return entry.ending
        ? entry
        : { ...entry, ending: "stopped", report: "The pane was reloaded before it reported." };
    case "card": {
      const effect = entry.effect?.state === "working" ? undefined : entry.effect;
      if (entry.status === "applying")
        return {
          ...entry,
          effect,
          status: "failed",
          detail: "The pane was reloaded in mid-write. Check these cells. If they changed, /undo restores them.",
        };
      return {
        ...entry,
        effect,
        status: entry.status === "queued" || entry.status === "waiting" ? "stopped" : entry.status,
      };
    }
    case "round":
      return entry.stage === "done" ? entry : { ...entry, stage: "interrupted" };
    case "question":
      return entry.status === "waiting" ? { ...entry, status: "stopped" } : entry;
    case "plan":
      return entry.status === "reviewing" ? { ...entry, status: "open" } : entry;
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
