import { makeStyles, mergeClasses, ToggleButton, tokens } from "@fluentui/react-components";
import { Pin16Filled, Pin16Regular } from "@fluentui/react-icons";
import type { CardEntry } from "../../agent/entries.ts";
import { counted } from "../../base/wording.ts";
import type { OutputChange } from "../../calc/what-if/questions.ts";
import { formatCell } from "../../formula/address.ts";
import { usePane, useStorePart } from "../context.ts";
import { Callout } from "../parts/callout.tsx";
import { LongList } from "../parts/long-list.tsx";
import { Mark } from "../parts/mark.tsx";
import { CellLink, Linked } from "../prose/cell-link.tsx";
import { useSharedStyles } from "../styles.ts";

const FIRST_FAULTS = 3;

const useStyles = makeStyles({
  root: { paddingTop: tokens.spacingVerticalSNudge, borderTop: `1px solid ${tokens.colorNeutralStroke3}` },
  output: { flexWrap: "nowrap", gap: tokens.spacingHorizontalXXS, marginRight: "-4px" },
  text: { flexWrap: "nowrap", justifyContent: "space-between", gap: "8px" },
  values: { flexShrink: 0, maxWidth: "65%", textAlign: "end", fontVariantNumeric: "tabular-nums" },
});

function OutputLine({ output: { cell, label, before, after } }: { output: OutputChange }) {
  const styles = useStyles();
  const shared = useSharedStyles();
  const { assistant, report } = usePane();
  const { notes } = assistant;
  const pinned = useStorePart(notes.pins, (pins) => pins.find((pin) => pin.cell && formatCell(pin.cell) === cell));
  return (
    <li className={mergeClasses(shared.row, shared.small, styles.output)}>
      <div className={mergeClasses(shared.row, shared.grow, styles.text)}>
        <CellLink address={cell} text={label || cell} />
        <span className={styles.values}>
          <span className={shared.muted}>
            {before === after ? `still ${before || "blank"}` : before && `${before} → `}
          </span>
          {before !== after && (after === undefined ? <i>cannot predict</i> : <b>{after || "blank"}</b>)}
        </span>
      </div>
      <ToggleButton
        appearance="transparent"
        size="small"
        checked={pinned !== undefined}
        icon={pinned ? <Pin16Filled /> : <Pin16Regular />}
        aria-label={`Pin ${label || cell}`}
        title="A pinned output is shown on every card"
        onClick={() => (pinned ? notes.unpin(pinned) : notes.pin(cell)).catch(report)}
      />
    </li>
  );
}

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
