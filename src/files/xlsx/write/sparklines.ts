import { groupBy } from "../../../base/lists.ts";
import type { Sparkline } from "../../../workbook/objects.ts";
import { dataKey } from "../../../workbook/same-data.ts";
import { storedRange } from "../addresses.ts";
import { element } from "../xml/element.ts";
import { encodeText } from "../xml/escape.ts";
import { parseSource } from "../xml/source.ts";
import { dropEmptyExtension, ensureExtension, X14, XM } from "./rule-elements.ts";
import type { SheetChange } from "./saving.ts";

const keysOf = (sparklines: readonly Sparkline[]): string =>
  sparklines
    .map((sparkline) => dataKey(sparkline) + sparkline.source)
    .sort()
    .join();

const entryFor = ({ rect, formula }: Sparkline) =>
  element("x14:sparkline", {}, [
    ...(formula ? [element("xm:f", {}, encodeText(formula.slice(1)))] : []),
    element("xm:sqref", {}, storedRange(rect)),
  ]);

export function writeSparklines(path: string, { before, sheet, saving }: SheetChange): void {
  if (before.sparklines === sheet.sparklines || keysOf(before.sparklines) === keysOf(sheet.sparklines)) return;
  const worksheet = saving.book.parts.xml(path);
  const groups = [...groupBy(sheet.sparklines, ({ source }) => source)].flatMap(([source, members]) => {
    const group = parseSource(source).child("sparklineGroup");
    group?.child("sparklines")?.setContent(members.map(entryFor));
    return group ?? [];
  });
  ensureExtension(worksheet, "sparklineGroups")
    .set({ ...X14, ...XM })
    .setContent(groups);
  dropEmptyExtension(worksheet, "sparklineGroups");
}
