/** A run of cells whose new contents are one filled formula, or one value. */
export interface PreviewRow {
  readonly cells: string;
  readonly count: number;
  readonly label?: string;
  /** The first cell's formula or value, empty for a blank. Text that could pass for something else is in quotes. */
  readonly before: string;
  readonly after: string;
  /** A formula gives way to a typed value or a blank. */
  readonly replacesFormula: boolean;
}

/** Anything other than cell contents: a format, a new sheet, a setting. */
export interface PreviewAction {
  readonly text: string;
  readonly cells?: string;
}

export interface PreviewDocument {
  readonly title: string;
  readonly before: string;
  readonly after: string;
}

/** What a card shows. It is built from the edits, never from the model's words. */
export interface Preview {
  /** As in "Write 24 cells in Model!B4:F9". */
  readonly title: string;
  readonly rows: readonly PreviewRow[];
  /** Cells that are written but have no row, since a card cannot hold any number of them. */
  readonly cellsNotShown: number;
  /** Every area where a formula gives way to a typed value or a blank, shown in `rows` or not. */
  readonly replacedFormulas: readonly string[];
  readonly actions: readonly PreviewAction[];
  readonly documents: readonly PreviewDocument[];
}
