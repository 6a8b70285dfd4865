import { makeStyles, tokens } from "@fluentui/react-components";
import { type KeyboardEvent, type PointerEvent, type ReactNode, useState } from "react";

const NARROWEST = 320;
const KEY_STEPS: Readonly<Record<string, number>> = { ArrowLeft: 24, ArrowRight: -24 };
const STACKED = `@media (max-width: ${NARROWEST * 2 + 60}px)`;

const useStyles = makeStyles({
  split: { flex: 1, minHeight: 0, display: "flex", [STACKED]: { flexDirection: "column" } },
  main: {
    flex: 1,
    minWidth: `${NARROWEST}px`,
    minHeight: 0,
    [STACKED]: { flex: 2, borderBottom: `4px solid ${tokens.colorNeutralStroke2}` },
  },
  side: {
    flex: "0 1 auto",
    minWidth: `${NARROWEST}px`,
    minHeight: 0,
    [STACKED]: { flex: 3, minWidth: "100%", maxWidth: "100%" },
  },
  handle: {
    flex: "none",
    width: "4px",
    margin: 0,
    border: "none",
    backgroundColor: tokens.colorNeutralStroke2,
    cursor: "col-resize",
    touchAction: "none",
    ":hover": { backgroundColor: tokens.colorBrandStroke1 },
    ":focus-visible": { backgroundColor: tokens.colorBrandStroke1 },
    [STACKED]: { display: "none" },
  },
});

/** The grid with the pane beside it, or under it in a narrow window. */
export function Split({ main, side }: { readonly main: ReactNode; readonly side: ReactNode }) {
  const styles = useStyles();
  const [width, setWidth] = useState(400);
  const widest = () => Math.max(window.innerWidth - NARROWEST, NARROWEST);
  const resize = (wanted: number) => setWidth(Math.round(Math.min(Math.max(wanted, NARROWEST), widest())));

  function drag({ currentTarget, pointerId, clientX }: PointerEvent) {
    if (currentTarget.hasPointerCapture(pointerId)) resize(window.innerWidth - clientX);
  }

  return (
    <main className={styles.split}>
      <div className={styles.main}>{main}</div>
      <hr
        aria-label="Width of the pane"
        aria-orientation="vertical"
        aria-valuemin={NARROWEST}
        aria-valuemax={widest()}
        aria-valuenow={width}
        tabIndex={0}
        className={styles.handle}
        onPointerDown={(event) => {
          event.preventDefault();
          event.currentTarget.setPointerCapture(event.pointerId);
        }}
        onPointerMove={drag}
        onKeyDown={({ key }: KeyboardEvent) => resize(width + (KEY_STEPS[key] ?? 0))}
      />
      <div className={styles.side} style={{ width }}>
        {side}
      </div>
    </main>
  );
}
