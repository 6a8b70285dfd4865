import { makeStyles, mergeClasses } from "@fluentui/react-components";
import { changeOf, describeProof, remarksOn } from "../../checks/review/describe.ts";
import type { Proof } from "../../checks/review/prover.ts";
import { Callout } from "../parts/callout.tsx";
import { LongList } from "../parts/long-list.tsx";
import { CellLink, Linked } from "../prose/cell-link.tsx";
import { useSharedStyles } from "../styles.ts";

const FIRST_MOVES = 2;

const useStyles = makeStyles({
  root: { padding: "4px 8px" },
  move: { justifyContent: "space-between", gap: "0 8px", padding: "2px 0" },
  figures: { marginLeft: "auto", fontVariantNumeric: "tabular-nums" },
});

/** What a fix did on the calculation copy. */
export function ProofPanel({ proof }: { proof: Proof }) {
  const styles = useStyles();
  const shared = useSharedStyles();
  if (!proof.proved)
    return (
      <Callout tone="warning">
        <Linked text={describeProof(proof)} />
      </Callout>
    );
  const remarks = remarksOn(proof).join(" ");
  return (
    <div className={mergeClasses(shared.tight, shared.shaded, shared.small, styles.root)}>
      {proof.moves.length > 0 && (
        <LongList items={proof.moves} first={FIRST_MOVES}>
          {(move) => (
            <li key={move.cell} className={mergeClasses(shared.row, styles.move)}>
              <span>
                {move.label} <CellLink address={move.cell} />
              </span>
              <span className={styles.figures}>
                {move.before} → <b>{move.after}</b> {changeOf(move) && `(${changeOf(move)})`}
              </span>
            </li>
          )}
        </LongList>
      )}
      {remarks && (
        <div>
          <Linked text={remarks} />
        </div>
      )}
    </div>
  );
}
