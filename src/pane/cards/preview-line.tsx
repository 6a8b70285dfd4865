import { makeStyles, mergeClasses, tokens } from "@fluentui/react-components";
import type { PreviewRow } from "../../analysis/preview/preview.ts";
import { BeforeAfter } from "../parts/before-after.tsx";
import { Mark } from "../parts/mark.tsx";
import { CellLink } from "../prose/cell-link.tsx";
import { useSharedStyles } from "../styles.ts";
import { counted, dotted } from "../wording.ts";

const useStyles = makeStyles({
  root: {
    justifyContent: "space-between",
    gap: "1px 8px",
    padding: "4px 0",
    borderTop: `1px solid ${tokens.colorNeutralStroke3}`,
  },
  place: { flexWrap: "nowrap", gap: tokens.spacingHorizontalXS, alignItems: "flex-start", lineHeight: "18px" },
});

/** One run of cells on a card. Its sheet is left out where the card's title has named it. */
export function PreviewLine({ row, title }: { row: PreviewRow; title: string }) {
  const styles = useStyles();
  const shared = useSharedStyles();
  const sheet = row.cells.slice(0, row.cells.lastIndexOf("!") + 1);
  const isSheetNamed = title.includes(` ${sheet}`) && title.split("!").length === 2;
  return (
    <li className={mergeClasses(shared.row, styles.root)}>
      <div className={mergeClasses(shared.row, shared.small, styles.place)}>
        {row.replacesFormula && <Mark kind="warning" label="Replaces a formula:" />}
        <span>
          <CellLink address={row.cells} text={isSheetNamed ? row.cells.slice(sheet.length) : row.cells} />{" "}
          <span className={shared.muted}>{dotted(row.label, row.count > 1 && counted(row.count, "cell"))}</span>
        </span>
      </div>
      <BeforeAfter before={row.before} after={row.after} />
    </li>
  );
}
