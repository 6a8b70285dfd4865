import { makeStyles, mergeClasses, tokens } from "@fluentui/react-components";
import type { ClipboardEvent, KeyboardEvent, Ref } from "react";
import { formatCell } from "../../formula/address.ts";
import { useSharedStyles } from "../../pane/styles.ts";
import { findCell } from "../../workbook/cells.ts";
import { displayText } from "../../workbook/display.ts";
import type { GridStore } from "./grid-store.ts";
import { handleKey } from "./keys.ts";

const useStyles = makeStyles({
  editor: {
    position: "absolute",
    zIndex: 20,
    boxSizing: "border-box",
    fieldSizing: "content",
    margin: 0,
    padding: "0 2px",
    resize: "none",
    overflow: "hidden",
    border: "none",
    outline: `2px solid ${tokens.colorBrandStroke1}`,
    backgroundColor: tokens.colorNeutralBackground1,
    color: tokens.colorNeutralForeground1,
    font: "11pt/19px Calibri, Carlito, sans-serif",
  },
  unseen: { top: 0, left: 0, width: "1px", height: "1px", opacity: 0, pointerEvents: "none" },
});

/** Fluent's focus manager would otherwise take Tab before it reaches the editor. */
const KEEPS_TAB = JSON.stringify({ focusable: { ignoreKeydown: { Tab: true } } });

interface Props {
  readonly store: GridStore;
  readonly ref: Ref<HTMLTextAreaElement>;
  /** Tab moves between cells, so the keyboard needs another way out. */
  readonly onLeave: () => void;
}

/** Holds the keyboard's focus for the grid all the time, and shows over the cell once something is typed. */
export function CellEditor({ store, ref, onLeave }: Props) {
  const styles = useStyles();
  const shared = useSharedStyles();
  const { draft, cursor } = store;
  const { snapshot, sheet } = cursor.place;
  const box = draft?.cell.sheet === sheet.name ? store.view.boxOf(draft.cell) : undefined;
  const active = findCell(snapshot, cursor.activeCell);

  function onKeyDown(event: KeyboardEvent<HTMLTextAreaElement>) {
    if (event.key === "Escape" && !draft && !store.problem) onLeave();
    else if (event.key === "Enter" && event.altKey && draft) {
      const { currentTarget: field } = event;
      field.setRangeText("\n", field.selectionStart, field.selectionEnd, "end");
      store.type(field.value);
    } else handleKey(store, event);
  }

  /** While there is a draft, the clipboard works on its text as in any text box. */
  const onCells = (action: (data: DataTransfer) => void) => (event: ClipboardEvent) => {
    if (draft) return;
    event.preventDefault();
    event.stopPropagation();
    action(event.clipboardData);
  };

  return (
    <>
      <textarea
        ref={ref}
        data-tabster={KEEPS_TAB}
        aria-label="Cells"
        aria-description="Type to fill the active cell. Arrow keys move, and Escape leaves the grid."
        className={mergeClasses(styles.editor, !box && styles.unseen)}
        style={
          box && {
            left: box.x,
            top: box.y,
            minWidth: box.width,
            minHeight: box.height,
            maxWidth: `calc(100% - ${box.x}px)`,
          }
        }
        rows={1}
        spellCheck={false}
        autoCapitalize="off"
        value={draft?.text ?? ""}
        onChange={({ target }) => store.type(target.value)}
        onKeyDown={onKeyDown}
        onCopy={onCells((data) => store.copy(data))}
        onCut={onCells(() =>
          store.refuse("Cut would not bring references along. Copy instead, or ask Crossfoot to move the cells."),
        )}
        onPaste={onCells((data) => store.paste(data))}
      />
      <div className={shared.spoken} aria-live="polite" aria-atomic="true">
        {formatCell(cursor.activeCell)}{" "}
        {displayText(active?.value ?? null, active?.style?.numberFormat, snapshot.date1904)}
      </div>
    </>
  );
}
