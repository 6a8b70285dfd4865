import { makeStyles, mergeClasses, tokens } from "@fluentui/react-components";
import { useSharedStyles } from "../styles.ts";
import { useToneFill } from "./tone.ts";

const useStyles = makeStyles({
  root: { display: "flex", flexWrap: "wrap", alignItems: "baseline", gap: "2px 4px", minWidth: 0 },
  side: {
    minWidth: 0,
    padding: "0 4px",
    borderRadius: tokens.borderRadiusSmall,
    textDecorationLine: "none",
    unicodeBidi: "isolate",
  },
  after: { display: "flex", alignItems: "baseline", gap: "4px", minWidth: 0 },
  blank: { fontStyle: "italic", color: tokens.colorNeutralForeground3 },
});

/** A cell's contents and what takes their place. A cell that was blank shows only the latter. */
export function BeforeAfter({ before, after }: { before: string; after: string }) {
  const styles = useStyles();
  const shared = useSharedStyles();
  const fill = useToneFill();
  return (
    <div className={mergeClasses(shared.mono, styles.root)}>
      <span className={shared.spoken}>from {before === "" && "blank "}</span>
      {before !== "" && <del className={mergeClasses(styles.side, fill.error)}>{before}</del>}
      <span className={shared.spoken}> to </span>
      <span className={styles.after}>
        {before !== "" && <span aria-hidden>→</span>}
        {after === "" ? (
          <span className={styles.blank}>blank</span>
        ) : (
          <ins className={mergeClasses(styles.side, fill.success)}>{after}</ins>
        )}
      </span>
    </div>
  );
}
