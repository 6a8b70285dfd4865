import { entriesOf } from "../../agent/entries.ts";
import { useAssistant } from "../context.ts";
import { useStoreList } from "../use-store.ts";
import { rowsIn } from "./outline.ts";
import { SubagentLine } from "./subagent-line.tsx";

/** The sub-agents that work for a call, a verification round or a plan. */
export function Subagents({ parent }: { parent: string }) {
  const rows = useStoreList(useAssistant().chat.entries, rowsIn(parent));
  return entriesOf(rows, "subagent").map((entry) => <SubagentLine key={entry.id} entry={entry} />);
}
