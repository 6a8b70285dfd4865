import { parseRect } from "../../../formula/address.ts";
import type { Sparkline } from "../../../workbook/objects.ts";
import type { XmlElement } from "../xml/element.ts";
import { sourceOf } from "../xml/source.ts";
import { findExtension, formulaIn } from "./rules.ts";

/** The `source` of each is its group, without the members. */
export function readSparklines(worksheet: XmlElement): Sparkline[] {
  const extension = findExtension(worksheet, "sparklineGroups");
  return (extension?.list.children("sparklineGroup") ?? []).flatMap((group) => {
    const look = group.clone();
    look.child("sparklines")?.setContent([]);
    const source = sourceOf([look], extension?.ancestors ?? []);
    return group.descendants("sparkline").flatMap((entry) => {
      const [rect, data] = [parseRect(entry.child("sqref")?.text ?? ""), entry.child("f")];
      return rect ? { rect, ...(data?.text && { formula: formulaIn(data) }), source } : [];
    });
  });
}
