import { costOf, describeCost } from "../../agent/cost.ts";
import { type Entry, entriesOf, MAIN_THREAD } from "../../agent/entries.ts";
import { groupBy } from "../../base/lists.ts";

const LONGEST_TITLE = 50;

/** Markdown: the conversation's cost, then each run's, then within a run each sub-agent's. */
export function costReport(entries: readonly Entry[]): string {
  const runs = [...groupBy(entries, ({ run }) => run).values()].filter((own) => costOf(own).requests > 0);
  const lines = runs.flatMap((own) => {
    const title = (entriesOf(own, "user")[0]?.text ?? "Plan review").replace(/[\s`]+/g, " ");
    const share = (name: string, thread: string) =>
      `  - ${name}: ${describeCost(costOf(own.filter((entry) => entry.thread === thread)))}`;
    const subagents = entriesOf(own, "subagent").filter(({ ending }) => ending !== "not-run");
    const shares =
      subagents.length > 0
        ? [share("Main agent", MAIN_THREAD), ...subagents.map(({ name, model, id }) => share(`${name} (${model})`, id))]
        : [];
    return [
      `- \`${title.length > LONGEST_TITLE ? `${title.slice(0, LONGEST_TITLE)}…` : title}\`: ${describeCost(costOf(own))}`,
      ...shares,
    ];
  });
  return [`This conversation: ${describeCost(costOf(entries))}.`, "", ...lines].join("\n").trim();
}
