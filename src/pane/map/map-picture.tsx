import { makeStyles, mergeClasses, tokens } from "@fluentui/react-components";
import { type KeyboardEvent, type MouseEvent, useEffect, useMemo, useRef } from "react";
import { type Area, columnName, formatCell } from "../../formula/address.ts";
import type { Rect } from "../../formula/rect.ts";
import type { Sheet } from "../../workbook/snapshot.ts";
import { useSelect } from "../prose/use-select.ts";
import { useSharedStyles } from "../styles.ts";
import { type Axes, barsOf, FORMULA_SHADES, type Shade } from "./sheet-map.ts";

const SHADE_COLORS: Readonly<Record<Shade, string>> = {
  text: tokens.colorNeutralStroke2,
  input: tokens.colorPaletteBlueBorderActive,
  formula: tokens.colorPaletteGreenBackground2,
  secondFormula: tokens.colorPaletteLavenderBackground2,
  thirdFormula: tokens.colorPaletteGoldBackground2,
};

const FINDING_COLOR = tokens.colorStatusDangerForeground1;

const ROW_HEIGHT = 10;
const WIDEST_COLUMN = 56;
const MOST_COLUMN_LABELS = 12;
const ROWS_PER_LABEL = 5;
const MOVES: Readonly<Record<string, readonly [down: number, across: number]>> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

const LEGEND = [
  { name: "Input", swatches: [{ background: SHADE_COLORS.input }] },
  { name: "Formula patterns", swatches: FORMULA_SHADES.map((shade) => ({ background: SHADE_COLORS[shade] })) },
  { name: "Text", swatches: [{ background: SHADE_COLORS.text }] },
  { name: "Finding", swatches: [{ border: `2px solid ${FINDING_COLOR}` }] },
];

const useStyles = makeStyles({
  root: { maxHeight: "40vh", overflowY: "auto", scrollbarWidth: "thin", padding: "15px 3px 3px 36px" },
  picture: { display: "block", width: "100%", overflow: "visible", cursor: "cell", forcedColorAdjust: "none" },
  bar: { stroke: tokens.colorNeutralBackground1 },
  label: { fill: tokens.colorNeutralForeground3, fontSize: tokens.fontSizeBase100 },
  finding: { fill: FINDING_COLOR, fillOpacity: 0.1, stroke: FINDING_COLOR, strokeWidth: "2px" },
  selected: { fill: "none", stroke: tokens.colorNeutralForeground1, strokeWidth: "2px" },
  legend: { gap: "2px 8px" },
  key: { gap: tokens.spacingHorizontalXXS },
  swatch: { boxSizing: "border-box", width: "8px", height: "10px", forcedColorAdjust: "none" },
});

export function MapLegend() {
  const styles = useStyles();
  const shared = useSharedStyles();
  return (
    <div className={mergeClasses(shared.row, shared.muted, styles.legend)} aria-hidden>
      {LEGEND.map(({ name, swatches }) => (
        <span key={name} className={mergeClasses(shared.row, styles.key)}>
          {swatches.map((swatch, index) => (
            <span key={index} className={styles.swatch} style={swatch} />
          ))}
          {name}
        </span>
      ))}
    </div>
  );
}

interface Props {
  sheet: Sheet;
  axes: Axes;
  faults: readonly Area[];
  selected?: Area;
}

export function MapPicture({ sheet, axes, faults, selected }: Props) {
  const styles = useStyles();
  const shared = useSharedStyles();
  const select = useSelect();
  const { rows, columns } = axes;
  const bars = useMemo(() => barsOf(sheet, axes), [sheet, axes]);
  const scroller = useRef<HTMLDivElement>(null);
  const share = (places: number) => `${(100 * places) / columns.length}%`;
  const columnsPerLabel = Math.ceil(columns.length / MOST_COLUMN_LABELS);

  function box({ top, left, bottom, right }: Rect) {
    const [down, across] = [rows.findIndex((row) => row >= top), columns.findIndex((column) => column >= left)];
    const height = rows.filter((row) => row >= top && row <= bottom).length;
    const width = columns.filter((column) => column >= left && column <= right).length;
    return (
      height * width > 0 && { x: share(across), y: down * ROW_HEIGHT, width: share(width), height: height * ROW_HEIGHT }
    );
  }

  function selectAt(down: number, across: number) {
    const [row, column] = [rows[down], columns[across]];
    if (row !== undefined && column !== undefined) select(formatCell({ sheet: sheet.name, row, column }));
  }

  function onClick({ currentTarget, clientX, clientY }: MouseEvent) {
    const frame = currentTarget.querySelector("svg")?.getBoundingClientRect();
    if (frame)
      selectAt(
        Math.floor((clientY - frame.top) / ROW_HEIGHT),
        Math.floor(((clientX - frame.left) / frame.width) * columns.length),
      );
  }

  function onKeyDown(event: KeyboardEvent) {
    const move = MOVES[event.key];
    if (!move) return;
    event.preventDefault();
    const [down, across] = [rows.indexOf(selected?.top ?? -1), columns.indexOf(selected?.left ?? -1)];
    if (down < 0 || across < 0) selectAt(0, 0);
    else selectAt(down + move[0], across + move[1]);
  }

  const selectedBox = selected && box(selected);
  const selectedTop = selectedBox ? selectedBox.y : undefined;

  // Only the map's own box scrolls, since the selection also moves while the user reads the trace below it.
  useEffect(() => {
    const box = scroller.current;
    if (!box || selectedTop === undefined) return;
    const isInView = selectedTop >= box.scrollTop && selectedTop + 3 * ROW_HEIGHT <= box.scrollTop + box.clientHeight;
    if (!isInView) box.scrollTop = selectedTop - box.clientHeight / 2;
  }, [selectedTop]);

  const widget = {
    role: "application",
    "aria-label": `Map of ${sheet.name}. Arrow keys select cells.`,
    tabIndex: 0,
    onClick,
    onKeyDown,
  };
  return (
    <div ref={scroller} className={mergeClasses(shared.focusable, styles.root)} {...widget}>
      <svg
        className={styles.picture}
        height={rows.length * ROW_HEIGHT}
        style={{ maxWidth: columns.length * WIDEST_COLUMN }}
        aria-hidden="true"
      >
        <g className={styles.label} textAnchor="middle">
          {columns.map(
            (column, across) =>
              across % columnsPerLabel === 0 && (
                <text key={column} x={share(across + 0.5)} y={-4}>
                  {columnName(column)}
                </text>
              ),
          )}
        </g>
        <g className={styles.label} textAnchor="end">
          {rows.map(
            (row, down) =>
              down % ROWS_PER_LABEL === 0 && (
                <text key={row} x={-4} y={down * ROW_HEIGHT + 9}>
                  {row + 1}
                </text>
              ),
          )}
        </g>
        <g className={styles.bar}>
          {bars.map(({ down, across, length, shade }) => (
            <rect
              key={`${down} ${across}`}
              x={share(across)}
              y={down * ROW_HEIGHT}
              width={share(length)}
              height={ROW_HEIGHT}
              fill={SHADE_COLORS[shade]}
            />
          ))}
        </g>
        <g className={styles.finding} data-findings>
          {faults.map(box).map((place, index) => place && <rect key={index} {...place} />)}
        </g>
        {selectedBox && <rect data-selection className={styles.selected} {...selectedBox} />}
      </svg>
    </div>
  );
}
