import { Direction } from "@univerjs/core";
import {
  ExpandSelectionCommand,
  KeyCode,
  MoveSelectionCommand,
  MoveSelectionEnterAndTabCommand,
  SelectAllCommand,
} from "@univerjs/preset-sheets-core";
import type { KeyboardEvent } from "react";
import { areaOf } from "../../formula/address.ts";
import { LAST_ROW, type Position } from "../../formula/rect.ts";
import { usedRect } from "../../workbook/cells.ts";
import { isPointing } from "../typing/draft.ts";
import type { GridStore } from "./grid-store.ts";

type Action = (store: GridStore) => void;

const ARROWS: Readonly<Record<string, Direction>> = {
  ArrowUp: Direction.UP,
  ArrowDown: Direction.DOWN,
  ArrowLeft: Direction.LEFT,
  ArrowRight: Direction.RIGHT,
};
const PAGE = 25;
/** Univer's `JumpOver.moveGap`, which it does not export. */
const TO_EDGE_OF_BLOCK = 1;

const step =
  (direction: Direction, keycode: KeyCode): Action =>
  (store) => {
    if (store.commit()) store.view.run(MoveSelectionEnterAndTabCommand.id, { direction, keycode });
  };

const jump =
  (to: (store: GridStore) => Partial<Position>): Action =>
  (store) =>
    store.cursor.goTo(areaOf({ ...store.cursor.activeCell, ...to(store) }));

const turnPage = (rows: number) =>
  jump(({ cursor }) => ({ row: Math.min(Math.max(cursor.activeCell.row + rows, 0), LAST_ROW) }));

const ALWAYS: Readonly<Record<string, Action>> = {
  Enter: step(Direction.DOWN, KeyCode.ENTER),
  "Shift+Enter": step(Direction.UP, KeyCode.ENTER),
  Tab: step(Direction.RIGHT, KeyCode.TAB),
  "Shift+Tab": step(Direction.LEFT, KeyCode.TAB),
  Escape: (store) => store.cancel(),
  F2: (store) => store.type(store.text, !store.draft?.keepsArrows),
};

const BETWEEN_ENTRIES: Readonly<Record<string, Action>> = {
  Delete: (store) => store.clear(),
  Backspace: (store) => store.type(""),
  F9: (store) => store.calculate(),
  "Ctrl+z": (store) => store.travel("undo"),
  "Ctrl+y": (store) => store.travel("redo"),
  "Ctrl+Shift+z": (store) => store.travel("redo"),
  "Ctrl+a": (store) => store.view.run(SelectAllCommand.id, { expandToGapFirst: true }),
  PageDown: turnPage(PAGE),
  PageUp: turnPage(-PAGE),
  Home: jump(() => ({ column: 0 })),
  "Ctrl+Home": jump(() => ({ row: 0, column: 0 })),
  "Ctrl+End": jump(({ cursor }) => {
    const used = usedRect(cursor.place.sheet);
    return { row: used?.bottom ?? 0, column: used?.right ?? 0 };
  }),
};

function arrowAction({ key, shiftKey, ctrlKey, metaKey }: KeyboardEvent): Action | undefined {
  const direction = ARROWS[key];
  if (direction === undefined) return undefined;
  const { id } = shiftKey ? ExpandSelectionCommand : MoveSelectionCommand;
  return (store) => {
    const mayMove = (store.draft && isPointing(store.draft)) || store.commit();
    if (mayMove) store.view.run(id, { direction, ...((ctrlKey || metaKey) && { jumpOver: TO_EDGE_OF_BLOCK }) });
  };
}

/** Does what the key does in Excel. False for one that is left to the text box, or that belongs to an input method. */
export function handleKey(store: GridStore, event: KeyboardEvent): boolean {
  const { key, shiftKey, ctrlKey, metaKey, altKey, nativeEvent } = event;
  if (nativeEvent.isComposing || altKey) return false;
  const name = `${ctrlKey || metaKey ? "Ctrl+" : ""}${shiftKey ? "Shift+" : ""}${key.length === 1 ? key.toLowerCase() : key}`;
  const action =
    ALWAYS[name] ??
    (store.draft ? undefined : BETWEEN_ENTRIES[name]) ??
    (store.draft?.keepsArrows ? undefined : arrowAction(event));
  if (!action) return false;
  event.preventDefault();
  action(store);
  return true;
}
