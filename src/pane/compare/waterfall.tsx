import { makeStyles, mergeClasses, tokens } from "@fluentui/react-components";
import type { Bridge } from "../../compare/comparison.ts";
import { barsOf } from "../../compare/waterfall.ts";
import { Callout } from "../parts/callout.tsx";
import { CellLink } from "../prose/cell-link.tsx";
import { useSharedStyles } from "../styles.ts";

const useStyles = makeStyles({
  row: { display: "grid", gridTemplateColumns: "minmax(0, 1fr) auto", gap: "1px 8px", padding: "2px 0" },
  figure: { fontVariantNumeric: "tabular-nums", fontWeight: tokens.fontWeightSemibold, whiteSpace: "nowrap" },
  track: { gridColumn: "1 / -1", backgroundColor: tokens.colorNeutralBackground3 },
  bar: { height: "8px", minWidth: "2px", forcedColorAdjust: "none" },
  total: { backgroundColor: tokens.colorNeutralForeground3 },
  up: { backgroundColor: tokens.colorBrandForeground1 },
  down: { backgroundColor: tokens.colorPaletteDarkOrangeForeground1 },
  unexplained: {
    backgroundImage: `repeating-linear-gradient(45deg, ${tokens.colorNeutralForeground3} 0 2px, transparent 2px 4px)`,
  },
  start: { maskImage: "linear-gradient(90deg, transparent, black 24px)" },
  end: { maskImage: "linear-gradient(270deg, transparent, black 24px)" },
});

/** A bridge with each bar under its words, since the pane is too narrow for them to stand side by side. */
export function Waterfall({ bridge }: { bridge: Bridge }) {
  const styles = useStyles();
  const shared = useSharedStyles();
  return (
    <>
      <ul className={mergeClasses(shared.list, shared.small)} aria-label={`Why ${bridge.label} moved`}>
        {barsOf(bridge).map(({ kind, label, shown, start, end, cut, step }) => {
          const place = step ? step.cells[0] : kind === "total" && bridge.output;
          return (
            <li key={`${label} ${place}`} className={styles.row}>
              <span>{place && !step?.isDeletion ? <CellLink address={place} text={label} /> : label}</span>
              <span className={styles.figure}>{shown}</span>
              <div className={styles.track}>
                <div
                  className={mergeClasses(styles.bar, styles[kind], cut && styles[cut])}
                  style={{ marginLeft: `min(${100 * start}%, 100% - 2px)`, width: `${100 * (end - start)}%` }}
                />
              </div>
            </li>
          );
        })}
      </ul>
      {bridge.reason && <Callout tone="warning">Unexplained, since {bridge.reason}.</Callout>}
    </>
  );
}
