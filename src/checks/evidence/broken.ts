import type { Unresolved } from "../../analysis/graph/links.ts";
import type { Fill, Scan } from "../../analysis/structure/scan.ts";
import { covers } from "../../formula/rect.ts";
import { type Fault, filledWith, listed } from "../rule.ts";
import { outliersOf } from "./outliers.ts";

const NAMES: Partial<Record<Unresolved["kind"], (text: string) => string>> = {
  broken: (text) => (text === "#REF!" ? "deleted cells (#REF!)" : `${text}, a name whose cells were deleted`),
  "missing-name": (text) => `${text}, a name that is not defined`,
  "missing-sheet": (text) => `${text}, on a sheet that does not exist`,
  "missing-table": (text) => `${text}, a table or column that does not exist`,
};

/** What the formula refers to that is not there, in words. */
export function brokenIn({ block }: Fill): string | undefined {
  const broken = block.refers.unresolved.flatMap(({ kind, text }) => NAMES[kind]?.(text) ?? []);
  return broken.length > 0 ? listed(broken) : undefined;
}

/** What a deleted reference said can only be learnt from the formulas beside it. */
export function fixFromNeighbours(scan: Scan, { block }: Fill): Pick<Fault, "fix"> {
  const outlier = outliersOf(scan).find(({ area }) => area.sheet === block.sheet && covers(area, block));
  return outlier && !outlier.expected.pattern.includes("#REF!") ? { fix: filledWith(outlier.expected.pattern) } : {};
}
