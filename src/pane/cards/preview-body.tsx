import type { CardEntry } from "../../agent/entries.ts";
import { Callout } from "../parts/callout.tsx";
import { LongList } from "../parts/long-list.tsx";
import { CellLinks } from "../prose/cell-links.tsx";
import { Linked } from "../prose/linked.tsx";
import { useSharedStyles } from "../styles.ts";
import { counted } from "../wording.ts";
import { ActionLine } from "./action-line.tsx";
import { DocumentChange } from "./document-change.tsx";
import { EffectPanel } from "./effect-panel.tsx";
import { PreviewLine } from "./preview-line.tsx";

const FIRST_ACTIONS = 3;
const FIRST_ROWS = 5;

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
      {[...new Set(card.warnings)].map((warning) => (
        <Callout key={warning} tone="warning">
          <Linked text={warning} />
        </Callout>
      ))}
    </>
  );
}
