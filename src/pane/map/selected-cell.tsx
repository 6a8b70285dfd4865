import { mergeClasses } from "@fluentui/react-components";
import { labelOf } from "../../analysis/structure/labels.ts";
import type { Finding } from "../../checks/finding.ts";
import { type Area, areasOverlap, cornerOf, formatArea, parseArea } from "../../formula/address.ts";
import { findCell } from "../../workbook/cells.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import { Callout } from "../parts/callout.tsx";
import { Linked } from "../prose/linked.tsx";
import { useSharedStyles } from "../styles.ts";
import { displayedValues } from "./displayed-values.ts";

interface Props {
  snapshot: Snapshot;
  area: Area;
  findings: readonly Finding[];
}

/** Says in words what the map shows of the selection. */
export function SelectedCell({ snapshot, area, findings }: Props) {
  const shared = useSharedStyles();
  const corner = cornerOf(area);
  const finding = findings.find(({ cells }) =>
    cells.flatMap((address) => parseArea(address) ?? []).some((faulty) => areasOverlap(faulty, area)),
  );
  return (
    <div className={shared.tight} role="status" aria-label="Selection">
      <div>
        <span className={shared.strong}>{formatArea(area)}</span>{" "}
        <span className={shared.muted}>{labelOf(snapshot, corner)}</span>
      </div>
      <div className={mergeClasses(shared.row, shared.mono)}>
        <b>{displayedValues(snapshot, [area])}</b> {findCell(snapshot, corner)?.formula}
      </div>
      {finding && (
        <Callout tone={finding.severity === "error" ? "error" : "warning"}>
          <Linked text={finding.message} />
        </Callout>
      )}
    </div>
  );
}
