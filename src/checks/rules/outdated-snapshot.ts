import { sensitivityTables } from "../../analysis/saved/sensitivities.ts";
import { numbersIn } from "../../analysis/structure/evaluate.ts";
import { counted } from "../../base/wording.ts";
import { formatArea } from "../../formula/address.ts";
import { doubtfulSnapshots } from "../evidence/snapshots.ts";
import { defineRule } from "../rule.ts";

export const outdatedSnapshot = defineRule({
  name: "outdated-snapshot",
  needs: "calculation",
  isIndirect: true,
  *find(scan, { copy, log }) {
    for (const { table, outdated, message } of doubtfulSnapshots(copy)) {
      const { record, area, results } = table;
      if (!outdated) log.notChecked.push(message);
      // A table that the change wrote again has other results, and is not the one that was outdated before.
      const key = JSON.stringify([outdated, record.caption, numbersIn(scan, results)]);
      yield {
        severity: outdated ? "warning" : "note",
        id: formatArea(area),
        key,
        sharesCells: true,
        areas: [results],
        message,
      };
    }
    const count = sensitivityTables(scan.snapshot).filter(({ isLive }) => !isLive).length;
    if (count > 0)
      log.checked.push(`${counted(count, "sensitivity snapshot")}, against the model at the corners and the middle.`);
  },
});
