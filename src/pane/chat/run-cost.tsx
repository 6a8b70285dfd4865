import { memo } from "react";
import { costOf, describeCost } from "../../agent/cost.ts";
import { useAssistant } from "../context.ts";
import { useSharedStyles } from "../styles.ts";
import { useStoreList } from "../use-store.ts";
import { capitalized } from "../wording.ts";
import { entriesOfRun } from "./outline.ts";

/** What a finished run cost, its sub-agents included. A summary gives this itself. */
export const RunCost = memo(function RunCost({ run }: { run: string }) {
  const shared = useSharedStyles();
  const entries = useStoreList(useAssistant().chat.entries, entriesOfRun(run));
  const cost = costOf(entries);
  if (cost.requests === 0 || entries.some(({ kind }) => kind === "summary")) return null;
  return <p className={shared.muted}>{capitalized(describeCost(cost))}</p>;
});
