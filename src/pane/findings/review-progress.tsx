import { Button, makeStyles, mergeClasses, ProgressBar } from "@fluentui/react-components";
import { compact } from "es-toolkit";
import { type Caps, formatCount, formatDollars } from "../../agent/cost.ts";
import { describeEstimate, type Estimate } from "../../assistant/review/report.ts";
import { counted } from "../../base/wording.ts";
import { longestWait, RetryCountdown } from "../chat/countdown.tsx";
import { useAssistant, useStore, useStorePart } from "../context.ts";
import { Problem } from "../parts/problem.tsx";
import { useSharedStyles } from "../styles.ts";

const useStyles = makeStyles({ root: { padding: "8px" } });

const WORDS = { estimating: "Dividing the workbook into sections", proving: "Trying each fix on a copy" };

function describeCaps({ spendingCap, tokenCap }: Caps, { dollars }: Estimate): string {
  const caps = compact([
    spendingCap && dollars !== undefined && formatDollars(spendingCap),
    tokenCap && `${formatCount(tokenCap)} tokens`,
  ]);
  if (caps.length > 0) return `It stops at your cap of ${caps.join(" or ")}. `;
  return spendingCap ? "Your spending cap stops it early, unless you enter a price or a token cap in Settings. " : "";
}

/** A review before it has a result: its estimate, which the user accepts or not, and then how far it has got. */
export function ReviewProgress() {
  const styles = useStyles();
  const shared = useSharedStyles();
  const { findings, chat, setup } = useAssistant();
  const { review } = findings;
  const now = useStore(review.progress);
  const running = useStore(chat.running);
  const settings = useStore(setup.settings);
  const wait = useStorePart(chat.activity, longestWait);
  if (now.stage === "idle") return null;
  if (now.stage === "failed") return <Problem text={now.reason} />;

  const isReady = now.stage === "ready";
  return (
    <section className={mergeClasses(shared.stack, shared.shaded, shared.small, styles.root)} aria-label="New review">
      {!isReady && (
        <ProgressBar
          aria-label="Review"
          value={now.stage === "reading" && now.finished > 0 ? now.finished / now.sections : undefined}
        />
      )}
      <div role="status">
        {now.stage === "ready" ? (
          <>
            {describeEstimate(now.estimate)} {describeCaps(settings, now.estimate)}
            Code then tries each fix on a copy. Nothing is changed.
          </>
        ) : now.stage === "reading" ? (
          `Reading: ${now.finished} of ${counted(now.sections, "section")} finished. Stop keeps those.`
        ) : (
          WORDS[now.stage]
        )}
      </div>
      {now.stage === "reading" && wait && <RetryCountdown retry={wait} />}
      <div className={shared.row}>
        {isReady && (
          <Button
            size="small"
            appearance="primary"
            disabledFocusable={running}
            title={running ? "Wait for the run in Chat to end" : undefined}
            onClick={review.start}
          >
            Start review
          </Button>
        )}
        <Button size="small" onClick={review.stop}>
          {now.stage === "reading" ? "Stop" : "Cancel"}
        </Button>
      </div>
    </section>
  );
}
