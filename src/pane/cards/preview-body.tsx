import { makeStyles, mergeClasses, tokens } from "@fluentui/react-components";
import type { CardEntry } from "../../agent/entries.ts";
import type { PreviewAction, PreviewRow } from "../../analysis/preview/preview.ts";
import { counted, dotted } from "../../base/wording.ts";
import { BeforeAfter } from "../parts/before-after.tsx";
import { Callout } from "../parts/callout.tsx";
import { LongList } from "../parts/long-list.tsx";
import { Mark } from "../parts/mark.tsx";
import { CellLink, Linked } from "../prose/cell-link.tsx";
import { CellLinks } from "../prose/cell-links.tsx";
import { useSharedStyles } from "../styles.ts";
import { DocumentChange } from "./document-change.tsx";
import { EffectPanel } from "./effect-panel.tsx";

const FIRST_ACTIONS = 3;
const FIRST_ROWS = 5;

const useStyles = makeStyles({
  line: {
    justifyContent: "space-between",
    gap: "1px 8px",
    padding: "4px 0",
    borderTop: `1px solid ${tokens.colorNeutralStroke3}`,
  },
  place: { flexWrap: "nowrap", gap: tokens.spacingHorizontalXS, alignItems: "flex-start", lineHeight: "18px" },
});

function ActionLine({ action: { text, cells } }: { action: PreviewAction }) {
  return (
    <li className={useSharedStyles().small}>
      {cells && !text.includes(cells) && (
        <>
          <CellLink address={cells} />{" "}
        </>
      )}
      <Linked text={text} />
    </li>
  );
}

/** One run of cells on a card. Its sheet is left out where the card's title has named it. */
function PreviewLine({ row, title }: { row: PreviewRow; title: string }) {
  const styles = useStyles();
  const shared = useSharedStyles();
  const sheet = row.cells.slice(0, row.cells.lastIndexOf("!") + 1);
  const isSheetNamed = title.includes(` ${sheet}`) && title.split("!").length === 2;
  return (
    <li className={mergeClasses(shared.row, styles.line)}>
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

/** What a card would do. What could do harm comes last, beside the buttons, and is never folded away. */
export function PreviewBody({ card }: { card: CardEntry }) {
  const shared = useSharedStyles();
  const { rows, actions, documents, cellsNotShown, replacedFormulas } = card.preview;
  const otherActions = actions.filter(({ text }) => text !== card.preview.title);
  return (
    <>
      {otherActions.length > 0 && (
        <LongList items={otherActions} first={FIRST_ACTIONS} className={shared.tight}>
          {(action, index) => <ActionLine key={index} action={action} />}
        </LongList>
      )}
      {rows.length > 0 && (
        <LongList items={rows} first={FIRST_ROWS}>
          {(row, index) => <PreviewLine key={index} row={row} title={card.preview.title} />}
        </LongList>
      )}
      {cellsNotShown > 0 && (
        <p className={shared.muted}>Also writes {counted(cellsNotShown, "cell")} not listed here.</p>
      )}
      {documents.map((document) => (
        <DocumentChange key={document.title} document={document} />
      ))}
      {[...new Set(card.notes)].map((note) => (
        <Callout key={note} tone="info">
          <Linked text={note} />
        </Callout>
      ))}
      <EffectPanel card={card} />
      {replacedFormulas.length > 0 && (
        <Callout tone="warning">
          <b>Replaces formulas</b> with typed values or blanks in <CellLinks addresses={replacedFormulas} />
        </Callout>
      )}
      {[...new Set([...card.warnings, ...(card.cautions ?? [])])].map((warning) => (
        <Callout key={warning} tone="warning">
          <Linked text={warning} />
        </Callout>
      ))}
    </>
  );
}
