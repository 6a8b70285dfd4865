import type { LineAxis, Shift } from "../formula/shift.ts";
import type { Sheet, Span } from "./snapshot.ts";
import type { Style } from "./style.ts";

/** The formats of whole rows or columns, by index. */
export type LineStyles = Readonly<Record<number, Style>>;

/** Whole rows or columns, counted from 0, both ends included. */
export interface Lines {
  readonly sheet: string;
  readonly axis: LineAxis;
  readonly first: number;
  readonly last: number;
}

/**
 * Empty lines appear at `first` to `last`, and every reference follows its cells. As in Excel, they take the size,
 * level, formats, conditional formats and validation of the line before them, but are never hidden.
 */
export interface InsertLines extends Lines {
  readonly kind: "insert_lines";
  /**
   * Marks the undoing of a `delete_lines`. The new lines then take no size, level or cell format from the line before,
   * and have these formats of their own instead, by index from `first`. The edits that follow put back the rest.
   */
  readonly restores?: { readonly styles: LineStyles };
}

/** Ranges shrink, references to what has gone become #REF!, and what stood wholly in the lines goes with them. */
export interface DeleteLines extends Lines {
  readonly kind: "delete_lines";
}

export interface SetLines extends Lines {
  readonly kind: "set_lines";
  /** `height` is for rows, in points, and null lets them fit their contents. Columns have `set_column_width`. */
  readonly change: { readonly hidden?: boolean; readonly height?: number | null };
}

/** One level deeper into the outline, or one out. Relative, so that it can be undone where levels cannot be read. */
export interface GroupLines extends Lines {
  readonly kind: "group_lines";
  readonly by: 1 | -1;
}

/** Adds an empty sheet after the last. */
export interface AddSheet {
  readonly kind: "add_sheet";
  readonly sheet: string;
  /** Marks the undoing of a `remove_sheet`. A host that still has the sheet of this id can bring back all of it. */
  readonly restores?: Pick<Sheet, "id" | "defaultRowHeight" | "defaultColumnWidth"> & {
    readonly rowStyles: LineStyles;
    readonly columnStyles: LineStyles;
  };
}

/** With all that it holds, and its own names. References to it become #REF!, and a 3D reference shrinks. */
export interface RemoveSheet {
  readonly kind: "remove_sheet";
  readonly sheet: string;
}

/** Every reference follows. */
export interface RenameSheet {
  readonly kind: "rename_sheet";
  readonly sheet: string;
  readonly name: string;
}

export interface SetSheet {
  readonly kind: "set_sheet";
  readonly sheet: string;
  readonly change: {
    /** Its index in `Snapshot.sheets` afterwards. */
    readonly position?: number;
    readonly visibility?: Sheet["visibility"];
    readonly gridlines?: boolean;
    readonly frozen?: Span | null;
  };
}

export type StructureEdit =
  InsertLines | DeleteLines | SetLines | GroupLines | AddSheet | RemoveSheet | RenameSheet | SetSheet;

export function shiftOf({ kind, axis, first, last }: InsertLines | DeleteLines): Shift {
  return { axis, at: first, count: (kind === "insert_lines" ? 1 : -1) * (last - first + 1) };
}
