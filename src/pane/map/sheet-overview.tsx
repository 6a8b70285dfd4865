import { useMemo } from "react";
import type { Finding } from "../../checks/finding.ts";
import { type Area, columnName, parseArea, sameName } from "../../formula/address.ts";
import type { Sheet } from "../../workbook/snapshot.ts";
import { useSharedStyles } from "../styles.ts";
import { MapLegend, MapPicture } from "./map-picture.tsx";
import { Pager, usePage } from "./pager.tsx";
import { axesOf } from "./sheet-map.ts";

const ROWS_AT_ONCE = 120;
/** As many as can still be clicked in a narrow pane. */
const COLUMNS_AT_ONCE = 40;

interface Props {
  sheet: Sheet;
  findings: readonly Finding[];
  selected?: Area;
}

export function SheetOverview({ sheet, findings, selected }: Props) {
  const shared = useSharedStyles();
  const whole = useMemo(() => axesOf(sheet), [sheet]);
  const rows = usePage(whole.rows, ROWS_AT_ONCE, selected?.top, (row) => String(row + 1));
  const columns = usePage(whole.columns, COLUMNS_AT_ONCE, selected?.left, columnName);
  const axes = useMemo(() => ({ rows: rows.shown, columns: columns.shown }), [rows.shown, columns.shown]);
  const faults = useMemo(
    () =>
      findings
        .flatMap(({ cells }) => cells.flatMap((address) => parseArea(address) ?? []))
        .filter((area) => sameName(area.sheet, sheet.name)),
    [findings, sheet],
  );
  if (whole.rows.length === 0) return <p className={shared.muted}>This sheet is empty.</p>;
  return (
    <div className={shared.tight}>
      <MapPicture sheet={sheet} axes={axes} faults={faults} selected={selected} />
      <MapLegend />
      <Pager name="rows" {...rows.pager} />
      <Pager name="columns" {...columns.pager} />
    </div>
  );
}
