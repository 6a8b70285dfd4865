import { messageOf } from "../../base/wording.ts";
import { WorkbookError } from "../../workbook/errors.ts";

const EXPLANATIONS: Readonly<Record<string, string>> = {
  AccessDenied:
    "The file is read-only, or the sheet or workbook is protected. Unprotect it on Excel's Review tab, then try again.",
  InvalidArgument: "Check that each formula, number format and name is one that Excel would accept if typed.",
  InvalidOperation: "A part of an array, data table or pivot table cannot be changed alone. Choose other cells.",
  ItemAlreadyExists: "That name is taken. Choose another.",
  ItemNotFound: "It has been renamed or deleted. Read the workbook again.",
  FilteredRangeConflict: "A filter is in the way. Clear it, then try again.",
  InactiveWorkbook: "Another workbook has the focus. Click in this one, then try again.",
};

/** Excel refused a batch. Only `code` can be tested, since Excel translates its messages. */
export class ExcelFailure extends WorkbookError {
  readonly code: string;
  /** How many of the batch's trace markers Excel passed. */
  readonly markers: number;

  constructor(code: string, cause: object) {
    // A batch leaves a marker before each write, so the last one reached says what failed. A question's is empty.
    const reached = "traceMessages" in cause && Array.isArray(cause.traceMessages) ? cause.traceMessages : [];
    const said = "message" in cause ? String(cause.message) : messageOf(cause);
    const remedy = ((reached.at(-1) || code === "AccessDenied") && EXPLANATIONS[code]) || "Try again.";
    super(`Excel could not ${reached.at(-1) || "answer"} (${code}: ${said}) ${remedy}`, { cause });
    this.code = code;
    this.markers = reached.length;
  }
}

/** Excel was given up on in the middle of a batch, which it may yet carry out. */
export class Unanswered extends WorkbookError {
  constructor() {
    super("Excel has not answered, so a change may or may not have been made. Look before you try again.");
  }
}

export function asFailure(error: unknown): unknown {
  const fromOffice = typeof error === "object" && error !== null && "code" in error;
  return fromOffice ? new ExcelFailure(String(error.code), error) : error;
}

export const failedWith = (error: unknown, ...codes: string[]): boolean =>
  error instanceof ExcelFailure && codes.includes(error.code);

/** For a question whose refusal is an answer too. An abort, or a fault of our own, still throws. */
export async function unlessRefused<Answer>(question: Promise<Answer>): Promise<Answer | undefined> {
  try {
    return await question;
  } catch (error) {
    if (error instanceof ExcelFailure) return undefined;
    throw error;
  }
}

/** Excel may answer null for a range that is too large. */
class TooLarge extends Error {}

export function whole<Item>(grid: Item[][] | null): Item[][] {
  if (!grid) throw new TooLarge();
  return grid;
}

export const isTooLarge = (error: unknown): boolean =>
  error instanceof TooLarge ||
  failedWith(error, "ResponsePayloadSizeLimitExceeded", "RequestPayloadSizeLimitExceeded", "RangeExceedsLimit");
