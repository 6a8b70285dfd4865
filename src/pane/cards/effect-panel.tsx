import { makeStyles, mergeClasses, tokens } from "@fluentui/react-components";
import type { CardEntry } from "../../agent/entries.ts";
import { Callout } from "../parts/callout.tsx";
import { LongList } from "../parts/long-list.tsx";
import { Mark } from "../parts/mark.tsx";
import { Linked } from "../prose/linked.tsx";
import { useSharedStyles } from "../styles.ts";
import { counted } from "../wording.ts";
import { OutputLine } from "./output-line.tsx";

const FIRST_FAULTS = 3;

const useStyles = makeStyles({
  root: { paddingTop: tokens.spacingVerticalSNudge, borderTop: `1px solid ${tokens.colorNeutralStroke3}` },
});

/** What approving does downstream. */
export function EffectPanel({ card: { effect, status } }: { card: CardEntry }) {
  const styles = useStyles();
  const shared = useSharedStyles();
  if (!effect) return null;
  if (effect.state === "unavailable")
    return <p className={shared.muted}>The effect cannot be predicted. {effect.reason}</p>;
  if (effect.state === "working") {
    if (status !== "waiting" && status !== "queued") return null;
    return (
      <p className={mergeClasses(shared.row, shared.muted, styles.root)} aria-busy>
        <Mark kind="working" /> Working out the effect
      </p>
    );
  }

  const faults = [
    { tone: "error", title: "New errors", lines: effect.newErrors.map(({ cells, error }) => `${error} in ${cells}`) },
    {
      tone: "error",
      title: "Checks that would fail",
      lines: effect.failingChecks.map(({ cell, label }) => `${label} (${cell})`),
    },
    {
      tone: "info",
      title: "Cannot predict",
      lines: effect.unpredictable.map(({ cells, reason }) => `${cells}: ${reason}`),
    },
  ] as const;
  const moved =
    effect.moved > 0 ? `${counted(effect.moved, "other cell moves", "other cells move")}` : "no other cell moves";
  return (
    <>
      <div className={mergeClasses(shared.tight, styles.root)}>
        <p className={shared.muted}>
          <span className={shared.caption}>Effect</span> · {moved}
          {effect.unpredictable.length > 0 && ", of those that can be predicted"}
        </p>
        {effect.outputs.length > 0 && (
          <ul className={shared.list} aria-label="Key outputs">
            {effect.outputs.map((output) => (
              <OutputLine key={output.cell} output={output} />
            ))}
          </ul>
        )}
      </div>
      {faults
        .filter(({ lines }) => lines.length > 0)
        .map(({ tone, title, lines }) => (
          <Callout key={title} tone={tone}>
            <b>{title}</b>
            <LongList items={lines} first={FIRST_FAULTS}>
              {(line) => (
                <li key={line}>
                  <Linked text={line} />
                </li>
              )}
            </LongList>
          </Callout>
        ))}
    </>
  );
}
