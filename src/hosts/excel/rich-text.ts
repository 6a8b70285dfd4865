import { isNil, omitBy } from "es-toolkit";
import { parseJson } from "../../base/json.ts";
import type { Content } from "../../workbook/content.ts";
import { looksTyped } from "../../workbook/looks-typed.ts";

export const RUNS_API = "1.18";

/** A cell's `rich`, if parts of its text differ. Runs take no apostrophe, so text that Excel might parse has none. */
export function richOf(runs: readonly Excel.RangeTextRun[] | undefined): string | undefined {
  if (!runs || runs.length < 2) return undefined;
  const whole = runs.map(({ text }) => text).join("");
  if (/^\s*[=+\-@']/.test(whole) || looksTyped(whole)) return undefined;
  return JSON.stringify(runs.map(({ text, font = {} }) => ({ text, font: omitBy(font ?? {}, isNil) })));
}

/** Undefined too for a file's own record, and for runs that do not spell the text. */
export function runsOf(content: Content | null): Excel.RangeTextRun[] | undefined {
  if (!content || !("value" in content) || content.rich === undefined) return undefined;
  const runs = parseJson(content.rich);
  return Array.isArray(runs) && runs.map((run) => run?.text).join("") === content.value ? runs : undefined;
}
