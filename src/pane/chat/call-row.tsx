import type { CallEntry } from "../../agent/entries.ts";
import { useAssistant } from "../context.ts";
import { useStorePart } from "../use-store.ts";
import { CallLine } from "./call-line.tsx";
import { rowsIn } from "./outline.ts";
import { Subagents } from "./subagents.tsx";

/** A call that sent sub-agents is drawn as their lines. */
export function CallRow({ entry }: { entry: CallEntry }) {
  const hasDelegated = useStorePart(useAssistant().chat.entries, (entries) => rowsIn(entry.id)(entries).length > 0);
  return hasDelegated ? <Subagents parent={entry.id} /> : <CallLine entry={entry} />;
}
