import { describePin, pinsOf } from "../../analysis/saved/pins.ts";
import { savedSensitivities } from "../../analysis/saved/sensitivities.ts";
import { findAnchor } from "../../workbook/parts/anchors.ts";
import { defineRule, quote } from "../rule.ts";

/** A pin whose cell was deleted, or a sensitivity table whose anchor was. A saved check in that state fails. */
export const lostCell = defineRule({
  name: "lost-cell",
  needs: "values",
  isIndirect: true,
  *find({ snapshot }) {
    const lost = (id: string, message: string) => ({ severity: "warning", id, key: id, areas: [], message }) as const;
    for (const pin of pinsOf(snapshot))
      if (!pin.cell) yield lost(pin.anchor, `${describePin(pin)} has lost its cell. Unpin it in Settings.`);
    for (const { range, caption } of savedSensitivities.read(snapshot))
      if (!findAnchor(snapshot, range))
        yield lost(range, `The table ${quote(caption)} has lost its cells, and is no longer compared with the model.`);
  },
});
