import { once } from "es-toolkit";
import type { Snapshot } from "../../workbook/snapshot.ts";
import { solveTable } from "./data-table.ts";
import { languagesIn } from "./languages.ts";
import { LinkedValues } from "./linked-values.ts";
import type { Baseline } from "./overlay.ts";

export function baselineOf(snapshot: Snapshot): Baseline {
  const languages = once(() => languagesIn(baseline));
  const baseline: Baseline = {
    snapshot,
    ranges: new WeakMap(),
    linked: new LinkedValues(snapshot),
    languagesOf: (code) => languages()(code),
    solveTable,
  };
  return baseline;
}
