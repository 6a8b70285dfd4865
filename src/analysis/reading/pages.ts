import { counted } from "../../base/wording.ts";
import { refuse } from "../../workbook/errors.ts";

/** In characters: about 10,000 tokens of formulas and figures. */
const PAGE_SIZE = 20_000;
/** Characters of a page to each token of a small model's context. */
const PAGE_SHARE = 0.375;

/** One page of a result, counted from 1. The first line is its title, and heads every page. No line is cut. */
export function paginate(lines: readonly string[], page = 1, contextTokens = Infinity): string {
  const pageSize = Math.min(PAGE_SIZE, PAGE_SHARE * contextTokens);
  const starts = [1];
  let size = 0;
  for (let index = 1; index < lines.length; index++) {
    const length = (lines[index]?.length ?? 0) + 1;
    if (size > 0 && size + length > pageSize) {
      starts.push(index);
      size = 0;
    }
    size += length;
  }
  const start = starts[page - 1];
  if (start === undefined) {
    const remedy = starts.length === 1 ? "Leave page out." : `Ask for a page from 1 to ${starts.length}.`;
    refuse(`There is no page ${page}: this result has ${counted(starts.length, "page")}. ${remedy}`);
  }
  if (starts.length === 1) return lines.join("\n");
  const next = page < starts.length ? `Repeat the call with page: ${page + 1} for the next.` : "This is the last.";
  return [lines[0], ...lines.slice(start, starts[page]), `[page ${page} of ${starts.length}. ${next}]`].join("\n");
}
