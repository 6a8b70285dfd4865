import { Button, mergeClasses, Select } from "@fluentui/react-components";
import { useEffect, useState } from "react";
import type { Direction } from "../../analysis/trace/tree.ts";
import { type Area, formatArea, sameName } from "../../formula/address.ts";
import { findSheet, type Snapshot } from "../../workbook/snapshot.ts";
import { usePane } from "../context.ts";
import { Boundary } from "../parts/boundary.tsx";
import { Waiting } from "../parts/waiting.tsx";
import { useSharedStyles } from "../styles.ts";
import { useSelectedAreas } from "../use-selected-areas.ts";
import { watchWorkbook } from "../watch-workbook.ts";
import { SelectedCell } from "./selected-cell.tsx";
import { SheetOverview } from "./sheet-overview.tsx";
import { TraceTree } from "./trace-tree.tsx";
import { useFaults } from "./use-faults.ts";

const DIRECTIONS: readonly Direction[] = ["precedents", "dependents"];

/** A map of the selected sheet, and the trace of any cell in it. Neither needs a model. */
export function MapView({ shown }: { shown: boolean }) {
  const shared = useSharedStyles();
  const { assistant, report } = usePane();
  const { workbook } = assistant;
  const [snapshot, setSnapshot] = useState<Snapshot>();
  const [selected] = useSelectedAreas();
  const [chosen, setChosen] = useState<{ sheet: string; whileAt?: Area }>();
  // The trace stays on its cell, so that clicking through it does not replace it.
  const [traced, setTraced] = useState<{ area: Area; direction: Direction }>();
  const { faults, doubt } = useFaults(shown);

  useEffect(
    () =>
      shown ? watchWorkbook(workbook, { matters: () => true, onRead: setSnapshot, onFailure: report }) : undefined,
    [shown, workbook, report],
  );

  if (!snapshot) return <Waiting label="Reading the workbook" />;
  const wanted = chosen && chosen.whileAt === selected ? chosen.sheet : selected?.sheet;
  const sheet = findSheet(snapshot, wanted ?? "") ?? snapshot.sheets[0];
  if (!sheet) return null;
  const unread = snapshot.unread.filter(({ area }) => sameName(area.sheet, sheet.name));

  return (
    <div className={shared.page}>
      <div className={shared.row}>
        <h2 className={mergeClasses(shared.title, shared.grow)}>Map</h2>
        <Select
          size="small"
          aria-label="Sheet"
          value={sheet.name}
          onChange={(_, { value }) => setChosen({ sheet: value, whileAt: selected })}
        >
          {snapshot.sheets.map(({ id, name, visibility }) => (
            <option key={id} value={name}>
              {visibility === "visible" ? name : `${name} (hidden)`}
            </option>
          ))}
        </Select>
      </div>
      <SheetOverview
        key={sheet.id}
        sheet={sheet}
        findings={faults}
        selected={selected && sameName(selected.sheet, sheet.name) ? selected : undefined}
      />
      {[
        ...unread.map(({ area, reason }) => `${formatArea(area)} is not drawn: ${reason}`),
        ...(doubt ? [doubt] : []),
      ].map((text) => (
        <p key={text} className={shared.muted}>
          {text}
        </p>
      ))}
      {selected && (
        <div className={mergeClasses(shared.stack, shared.ruled)}>
          <SelectedCell snapshot={snapshot} area={selected} findings={faults} />
          <div className={shared.row}>
            {DIRECTIONS.map((direction) => (
              <Button key={direction} size="small" onClick={() => setTraced({ area: selected, direction })}>
                Trace {direction}
              </Button>
            ))}
          </div>
        </div>
      )}
      {traced && findSheet(snapshot, traced.area.sheet) && (
        <Boundary name="The trace" source={traced}>
          <TraceTree key={`${traced.direction} ${formatArea(traced.area)}`} snapshot={snapshot} {...traced} />
        </Boundary>
      )}
    </div>
  );
}
