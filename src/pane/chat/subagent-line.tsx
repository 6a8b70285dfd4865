import { makeStyles, mergeClasses, tokens } from "@fluentui/react-components";
import { costOf, formatDollars } from "../../agent/cost.ts";
import { entriesOf, type SubagentEnding, type SubagentEntry } from "../../agent/entries.ts";
import { useAssistant } from "../context.ts";
import { Disclosure } from "../parts/disclosure.tsx";
import { Mark, type MarkKind } from "../parts/mark.tsx";
import { useSharedStyles } from "../styles.ts";
import { useStoreList } from "../use-store.ts";
import { counted, dotted } from "../wording.ts";
import { entriesOfThread } from "./outline.ts";
import { Step } from "./step.tsx";
import { SubagentProgress } from "./subagent-progress.tsx";
import { SubagentWork } from "./subagent-work.tsx";

const ENDINGS: Readonly<Record<SubagentEnding, { mark: MarkKind; name: string }>> = {
  finished: { mark: "done", name: "Finished" },
  "out-of-turns": { mark: "warning", name: "Out of turns" },
  stopped: { mark: "stopped", name: "Stopped" },
  failed: { mark: "error", name: "Failed" },
  "not-run": { mark: "stopped", name: "Not run" },
};

const useStyles = makeStyles({
  name: { fontWeight: tokens.fontWeightSemibold, color: tokens.colorNeutralForeground1 },
  line: { display: "block" },
});

export function SubagentLine({ entry }: { entry: SubagentEntry }) {
  const styles = useStyles();
  const shared = useSharedStyles();
  const work = useStoreList(useAssistant().chat.entries, entriesOfThread(entry.id));
  const cost = costOf(work);
  const turns = entriesOf(work, "reply").length;
  const ending = entry.ending && ENDINGS[entry.ending];
  const price = cost.requests > 0 && cost.unpricedRequests === 0 && formatDollars(cost.dollars);

  const summary = (
    <>
      <span className={mergeClasses(shared.muted, shared.mono)}>spawn_subagent</span>{" "}
      <span className={styles.name}>{entry.name}</span>{" "}
      <span className={mergeClasses(shared.muted, shared.oneLine, styles.line)}>
        {ending ? (
          dotted(ending.name, turns > 0 && counted(turns, "turn"), price, entry.ending === "failed" && entry.report)
        ) : (
          <SubagentProgress entry={entry} work={work} />
        )}
      </span>
    </>
  );
  return (
    <Step>
      <Disclosure mark={<Mark kind={ending ? ending.mark : "working"} />} summary={summary}>
        <SubagentWork entry={entry} cost={cost} />
      </Disclosure>
    </Step>
  );
}
