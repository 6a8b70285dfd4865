/** The awkward things that Excel does or may do. A test can change any of them, at the start or later. */
export const DEFAULT_QUIRKS = {
  /** "007" becomes 7, "1/2" a date, and so on. */
  parsesAsTyped: true,
  /** Formulas come back in capitals, with sheet names spelt and quoted Excel's way. */
  rewritesFormulas: true,
  /** A formula entered in a General cell takes the number format of the first cell that it refers to. */
  inheritsNumberFormats: true,
  /** An edge belongs to the cells on both sides of it. */
  sharesBorders: true,
  /** Hidden rows count as filtered: a write of several rows passes over them and lands in the wrong cells. */
  skipsFilteredRows: true,
  /** A write of several cells fails if one is a long string that starts with a minus. */
  failsOnLongText: true,
  /** A merge is found only by a range that holds its first cell. */
  missesMergesAnchoredOutside: true,
  /** While another workbook has the focus, sheets cannot be added or deleted, nor their panes, gridlines or names read. */
  needsFocus: true,
  /** `savedAsArray` is true of any formula that calculates on arrays, however it was entered. */
  savesModernFormulasAsArrays: true,
  /** A search of the whole grid for validation is never answered. */
  hangsOnWholeGridSearch: true,
  /** A formula entered in a table's column fills all of it, if the rest is empty or has one formula. */
  fillsTableColumns: true,
  /** A currency sign in a number format comes back with a locale, and `hh` as `h`. */
  respellsNumberFormats: true,
  /** A filter's criteria are read with nulls in them, which applying them rejects. */
  rejectsNullCriteria: true,
  /** `visible` cannot be set on a name whose value is an error. */
  guardsBrokenNames: true,
  /** Emptying a cell takes its link away. */
  unlinksEmptiedCells: false,
  /** A move changes no validation or conditional format. */
  leavesRules: false,
  /** Of two conditional formats on the same cells, the second cannot be found. */
  losesStackedFormats: false,
  /** Defined names and lists of areas are in German, with `;` and a decimal comma. */
  speaksGerman: false,
  /** Any batch that Office.js marks as a write is refused. */
  readOnly: false,
  /** The question for the file's address fails. */
  hidesAddress: false,
  /** An answer over the payload limit comes back as an internal error. */
  hidesOversize: false,
  /** Spilled cells give their values in `formulas`, and not "". */
  spillsShowInFormulas: false,
  /** Fill patterns are not reported, so no fill looks just like white. */
  hidesFillPattern: false,
  /** AutomaticExceptTables reads as Automatic. */
  hidesExceptTables: false,
  /** Changes send no event. */
  missesEvents: false,
  /** Recalculation sends no event. */
  missesCalculatedEvents: false,
  /** The event of a recalculation does not say which cells it reached. */
  hidesCalculatedCells: false,
  calculationState: "Done",
  /** What a call gets while a cell is being edited. The other documented code is InvalidOperation. */
  cellEditCode: "InvalidOperationInCellEditMode",
  image: "good" as "good" | "undecodable" | "cut short" | "black" | "refused",
  /** Bytes in a request, and in a response. */
  payloadLimit: 5_000_000,
  /** A larger range reads as null. */
  cellLimit: 5_000_000,
};

/** The quirks that are off by default and leave a job possible, all on. */
export const AWKWARD = {
  unlinksEmptiedCells: true,
  losesStackedFormats: true,
  speaksGerman: true,
  hidesAddress: true,
  hidesOversize: true,
  spillsShowInFormulas: true,
  hidesFillPattern: true,
  hidesExceptTables: true,
  missesCalculatedEvents: true,
  calculationState: "Pending",
  cellEditCode: "InvalidOperation",
  image: "black",
} as const;
