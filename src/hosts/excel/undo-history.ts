import type { ReadOptions } from "../../workbook/workbook.ts";
import type { Queries } from "./queries.ts";

/** Whether the read comes before or after a change, so that it may use calls that clear the user's undo history. */
export const isForChange = ({ fresh, formats, leavesNoTrace }: ReadOptions): boolean =>
  fresh !== undefined && formats !== undefined && !leavesNoTrace;

/** From this version on, Excel keeps its undo history through an add-in's calls. */
export const keepsUndo = (questions: Queries): boolean => questions.supports("1.20");
