import { type Entry, entriesOf, type SubagentEntry } from "../../agent/entries.ts";
import { useAssistant } from "../context.ts";
import { useStorePart } from "../use-store.ts";
import { dotted } from "../wording.ts";

/** What a running sub-agent is doing now. Only running ones listen to the models' activity. */
export function SubagentProgress({ entry, work }: { entry: SubagentEntry; work: readonly Entry[] }) {
  const retry = useStorePart(useAssistant().chat.activity, (all) => all[entry.id]?.retry);
  const call = entriesOf(work, "call").find(({ outcome }) => outcome === undefined);
  const turn = Math.min(entriesOf(work, "reply").length + (call ? 0 : 1), entry.maxTurns);
  return dotted(
    `Turn ${turn} of ${entry.maxTurns}`,
    retry ? `Retry ${retry.attempt}: ${retry.reason}` : (call?.label ?? "Thinking"),
  );
}
