import { makeStyles, mergeClasses } from "@fluentui/react-components";
import { range, uniq } from "es-toolkit";
import type { Excerpt } from "../../assistant/cell-source.ts";
import { columnName } from "../../formula/address.ts";
import { cellAt, usedRect } from "../../workbook/cells.ts";
import { displayText } from "../../workbook/display.ts";
import { Scrollable } from "../parts/scrollable.tsx";
import { useSharedStyles } from "../styles.ts";
import { useExcerptStyles } from "./excerpt-styles.ts";

const useStyles = makeStyles({
  table: {
    width: "100%",
    borderCollapse: "collapse",
    "& th, & td": { maxWidth: "96px", padding: "1px 6px", border: "1px solid #e0e0e0", outlineOffset: "-2px" },
    "& th": { backgroundColor: "#f5f5f5", color: "#616161", fontWeight: "normal" },
  },
  number: { textAlign: "end" },
});

const ascending = (numbers: readonly number[]): number[] => uniq(numbers).sort((a, b) => a - b);

/** The figure's cell, with the table's first row and column and the rows beside it. */
export function TableExcerpt({
  sheet,
  date1904,
  marks,
  label,
}: Extract<Excerpt, { kind: "table" }> & { label: string }) {
  const styles = useStyles();
  const [shared, excerpt] = [useSharedStyles(), useExcerptStyles()];
  const used = usedRect(sheet);
  if (!used || marks.length === 0) return null;
  const near = marks.flatMap(({ row }) => range(row - 1, row + 2)).filter((row) => sheet.rows.has(row));
  const [rows, columns] = [
    ascending([used.top, ...near]),
    ascending([used.left, ...marks.map(({ column }) => column)]),
  ];
  const cellFor = (row: number, column: number) => {
    const { value = null, style } = cellAt(sheet, row, column) ?? {};
    const mark = marks.find((own) => own.row === row && own.column === column);
    const classes = mergeClasses(
      shared.oneLine,
      typeof value === "number" && styles.number,
      mark && excerpt[mark.role],
    );
    return (
      <td key={column} className={classes} aria-current={mark?.role === "taken" || undefined}>
        {displayText(value, style?.numberFormat, date1904)}
      </td>
    );
  };
  return (
    <Scrollable label={label} className={excerpt.frame}>
      <table className={mergeClasses(styles.table, shared.small)}>
        <tbody>
          <tr>
            <th scope="col">Row</th>
            {columns.map((column) => (
              <th key={column} scope="col">
                {columnName(column)}
              </th>
            ))}
          </tr>
          {rows.map((row) => (
            <tr key={row}>
              <th scope="row">{row + 1}</th>
              {columns.map((column) => cellFor(row, column))}
            </tr>
          ))}
        </tbody>
      </table>
    </Scrollable>
  );
}
