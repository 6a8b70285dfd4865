import { Button, Link, makeStyles } from "@fluentui/react-components";
import { useMemo } from "react";
import { counted } from "../../base/wording.ts";
import { type Area, type CellAddress, coalesceCells, formatArea } from "../../formula/address.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import { Notice } from "../notice.tsx";
import type { GridStore } from "./grid-store.ts";

const LISTED = 20;

const useStyles = makeStyles({
  summary: { cursor: "pointer" },
  list: { margin: 0, paddingLeft: "16px", maxHeight: "120px", overflowY: "auto" },
});

function uncalculatedCells({ sheets }: Snapshot): { count: number; groups: { reason: string; areas: Area[] }[] } {
  const byReason = new Map<string, CellAddress[]>();
  let count = 0;
  for (const { name: sheet, rows } of sheets) {
    for (const [row, cells] of rows) {
      for (const [column, { uncalculated: reason }] of cells) {
        if (reason === undefined) continue;
        count++;
        if (!byReason.get(reason)?.push({ sheet, row, column })) byReason.set(reason, [{ sheet, row, column }]);
      }
    }
  }
  return { count, groups: [...byReason].map(([reason, cells]) => ({ reason, areas: coalesceCells(cells) })) };
}

function AreaLinks({ areas, store }: { readonly areas: readonly Area[]; readonly store: GridStore }) {
  return (
    <>
      {areas
        .slice(0, LISTED)
        .map(formatArea)
        .map((address, index) => (
          <span key={address}>
            {index > 0 && ", "}
            <Link inline onClick={() => store.goTo(address)}>
              {address}
            </Link>
          </span>
        ))}
      {areas.length > LISTED && `, and ${areas.length - LISTED} more ranges`}
    </>
  );
}

/** Says when the figures on screen may not follow from the inputs. */
export function CalculationNotices({ store }: { readonly store: GridStore }) {
  const styles = useStyles();
  const { snapshot } = store.cursor.place;
  const { count, groups } = useMemo(() => uncalculatedCells(snapshot), [snapshot]);
  return (
    <>
      {snapshot.calculation.mode === "manual" && (
        <Notice
          intent="info"
          action={
            <Button size="small" onClick={() => store.calculate()}>
              Calculate now
            </Button>
          }
        >
          This workbook is set to manual calculation, so results do not follow your changes by themselves.
        </Notice>
      )}
      {count > 0 && (
        <Notice intent="warning">
          <details>
            <summary className={styles.summary}>
              {counted(count, "result")} could not be recalculated here, and may be out of date until Excel opens the
              file.
            </summary>
            <ul className={styles.list}>
              {groups.slice(0, LISTED).map(({ reason, areas }) => (
                <li key={reason}>
                  <AreaLinks areas={areas} store={store} />: {reason}
                </li>
              ))}
              {groups.length > LISTED && <li>And others, for {groups.length - LISTED} more reasons.</li>}
            </ul>
          </details>
        </Notice>
      )}
    </>
  );
}
