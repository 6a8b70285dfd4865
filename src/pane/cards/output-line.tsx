import { makeStyles, mergeClasses, ToggleButton, tokens } from "@fluentui/react-components";
import { Pin16Filled, Pin16Regular } from "@fluentui/react-icons";
import type { OutputChange } from "../../calc/what-if/questions.ts";
import { formatCell } from "../../formula/address.ts";
import { usePane } from "../context.ts";
import { CellLink } from "../prose/cell-link.tsx";
import { useSharedStyles } from "../styles.ts";
import { useStorePart } from "../use-store.ts";

const useStyles = makeStyles({
  root: { flexWrap: "nowrap", gap: tokens.spacingHorizontalXXS, marginRight: "-4px" },
  text: { flexWrap: "nowrap", justifyContent: "space-between", gap: "8px" },
  values: { flexShrink: 0, maxWidth: "65%", textAlign: "end", fontVariantNumeric: "tabular-nums" },
});

export function OutputLine({ output: { cell, label, before, after } }: { output: OutputChange }) {
  const styles = useStyles();
  const shared = useSharedStyles();
  const { assistant, report } = usePane();
  const { notes } = assistant;
  const pinned = useStorePart(notes.pins, (pins) => pins.find((pin) => pin.cell && formatCell(pin.cell) === cell));
  return (
    <li className={mergeClasses(shared.row, shared.small, styles.root)}>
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
