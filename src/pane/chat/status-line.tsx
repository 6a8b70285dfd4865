import { Link, makeStyles, mergeClasses, tokens } from "@fluentui/react-components";
import { contextUseOf } from "../../agent/cost.ts";
import { MAIN_THREAD } from "../../agent/entries.ts";
import type { Activity } from "../../agent/transcript.ts";
import { useAssistant, useStore, useStorePart } from "../context.ts";
import { revealCard } from "../focus.ts";
import { Mark } from "../parts/mark.tsx";
import { useSharedStyles } from "../styles.ts";
import { ContextMeter } from "./context-meter.tsx";
import { Countdown, longestWait } from "./countdown.tsx";
import { awaitedEntry, stageOf } from "./status.ts";

const useStyles = makeStyles({ root: { flexWrap: "nowrap", padding: "0 4px", color: tokens.colorNeutralForeground2 } });

function describe(activity: Activity | undefined): string {
  if (!activity) return "Working";
  if (activity.doing === "compacting") return "Summarising earlier messages";
  if (activity.draft) return "Writing";
  return activity.retry ? "Waiting for the model" : "Thinking";
}

/** Says what is happening, and leads to whatever is waiting for the user. */
export function StatusLine() {
  const styles = useStyles();
  const shared = useSharedStyles();
  const { chat } = useAssistant();
  const entries = useStore(chat.entries);
  const running = useStore(chat.running);
  const doing = useStorePart(chat.activity, (all) => describe(all[MAIN_THREAD]));
  const awaited = awaitedEntry(entries)?.id;
  const wait = useStorePart(chat.activity, longestWait);
  const hasMeter = useStorePart(chat.entries, (all) => contextUseOf(all) !== undefined);
  const isBusy = running || awaited !== undefined;
  const stage = isBusy ? (stageOf(entries) ?? doing) : "";

  if (!isBusy && !hasMeter) return null;
  return (
    <div className={mergeClasses(shared.row, shared.small, styles.root)}>
      {isBusy && <Mark kind={awaited ? "attention" : "working"} />}
      <span className={mergeClasses(shared.grow, shared.oneLine)}>
        {wait && !awaited ? <Countdown retry={wait} otherwise={stage} /> : stage}
      </span>
      {awaited ? (
        <Link className={shared.small} onClick={() => revealCard(awaited)}>
          Show
        </Link>
      ) : (
        <ContextMeter />
      )}
    </div>
  );
}
