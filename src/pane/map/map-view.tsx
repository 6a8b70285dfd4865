import { Button, mergeClasses, Select } from "@fluentui/react-components";
import { useEffect, useMemo, useState } from "react";
import { labelOf } from "../../analysis/structure/labels.ts";
import type { Direction } from "../../analysis/trace/tree.ts";
import type { Finding } from "../../checks/finding.ts";
import { type Area, areasOverlap, cornerOf, formatArea, parseArea, sameName } from "../../formula/address.ts";
import { findCell } from "../../workbook/cells.ts";
import { followArea } from "../../workbook/moves.ts";
import { findSheet, type Snapshot } from "../../workbook/snapshot.ts";
import { useAssistant, usePane, useStore } from "../context.ts";
import { Boundary } from "../parts/boundary.tsx";
import { Callout } from "../parts/callout.tsx";
import { Waiting } from "../parts/placard.tsx";
import { Linked } from "../prose/cell-link.tsx";
import { useSharedStyles } from "../styles.ts";
import { useSelectedAreas } from "../use-selected-areas.ts";
import { watchWorkbook } from "../watch-workbook.ts";
import { displayedValues } from "./displayed-values.ts";
import { SheetOverview } from "./sheet-overview.tsx";
import { TraceTree } from "./trace-tree.tsx";

const DIRECTIONS: readonly Direction[] = ["precedents", "dependents"];

/** The errors and warnings to mark on a map, with a word on any doubt about them. It scans whenever the map opens on none. */
function useFaults(shown: boolean) {
  const { findings } = useAssistant();
  const scan = useStore(findings.scan);
  useEffect(() => {
    const now = findings.scan.get();
    if (shown && (now.state === "none" || (now.state === "done" && now.outdated))) findings.start();
  }, [shown, findings]);

  const all = scan.state === "done" ? scan.findings : undefined;
  const faults = useMemo(() => all?.filter(({ severity }) => severity !== "note") ?? [], [all]);
  if (scan.state === "done")
    return { faults, doubt: scan.outdated ? "The findings are from before the last change." : undefined };
  return {
    faults,
    doubt: scan.state === "scanning" ? "Scanning for findings" : "Findings are not marked, since no scan has finished.",
  };
}

interface SelectedCellProps {
  snapshot: Snapshot;
  area: Area;
  findings: readonly Finding[];
}

/** Says in words what the map shows of the selection. */
function SelectedCell({ snapshot, area, findings }: SelectedCellProps) {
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

/** A map of the selected sheet, and the trace of any cell in it. Neither needs a model. */
export function MapView({ shown }: { shown: boolean }) {
  const shared = useSharedStyles();
  const { assistant, report } = usePane();
  const { workbook } = assistant;
  const { moves } = assistant.findings;
  // Addresses are kept with the number of moves that they have been through.
  const [read, setRead] = useState<{ snapshot: Snapshot; moved: number }>();
  const [selected] = useSelectedAreas();
  const [chosen, setChosen] = useState<{ sheet: string; whileAt?: Area }>();
  // The trace stays on its cell, so that clicking through it does not replace it.
  const [traced, setTraced] = useState<{ area: Area; direction: Direction; moved: number }>();
  const { faults, doubt } = useFaults(shown);

  useEffect(() => {
    if (!shown) return;
    return watchWorkbook(workbook, {
      onRead: (snapshot) => setRead({ snapshot, moved: moves.length }),
      onFailure: report,
    });
  }, [shown, workbook, moves, report]);

  const tracedArea = useMemo(
    () => traced && followArea(traced.area, moves.slice(traced.moved, read?.moved)),
    [traced, moves, read?.moved],
  );

  if (!read) return <Waiting label="Reading the workbook" />;
  const { snapshot } = read;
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
              <Button
                key={direction}
                size="small"
                onClick={() => setTraced({ area: selected, direction, moved: moves.length })}
              >
                Trace {direction}
              </Button>
            ))}
          </div>
        </div>
      )}
      {traced && !tracedArea && <p className={shared.muted}>The traced cells have been deleted.</p>}
      {traced && tracedArea && findSheet(snapshot, tracedArea.sheet) && (
        <Boundary name="The trace" source={traced}>
          <TraceTree
            key={`${traced.direction} ${formatArea(traced.area)}`}
            snapshot={snapshot}
            area={tracedArea}
            direction={traced.direction}
          />
        </Boundary>
      )}
    </div>
  );
}
