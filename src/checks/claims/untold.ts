import { labelOf, rowLabel } from "../../analysis/structure/labels.ts";
import { type Area, areasOverlap, cornerOf, formatPosition, parseArea } from "../../formula/address.ts";
import { covers } from "../../formula/rect.ts";
import { valueAt } from "../../workbook/cells.ts";
import { findSheet, type Snapshot } from "../../workbook/snapshot.ts";
import type { ChangeFinding } from "../finding.ts";
import { Wording } from "../request/request.ts";
import { areasCitedIn, claimsIn } from "./claims.ts";
import { roundsTo } from "./figures.ts";

/** Notes that are innocent only if the user is told: an input that was changed unasked, and what a repair left. */
export function untoldIn(summary: string, findings: readonly ChangeFinding[], now: Snapshot): ChangeFinding[] {
  const sheets = now.sheets.map(({ name }) => name);
  const [cited, wording] = [areasCitedIn(summary, sheets), new Wording(summary)];
  const isSpelled = (area: Area) => new RegExp(`(?<![\\w:])${formatPosition(cornerOf(area))}(?![\\w:])`).test(summary);
  const tellsChange = (area: Area) => {
    const [sheet, value] = [findSheet(now, area.sheet), valueAt(now, cornerOf(area))];
    const label = (sheet && rowLabel(sheet, area.top, area.left)) ?? "";
    const givesValue = claimsIn(summary, sheets).some(
      ({ figure, sentence }) =>
        typeof value === "number" &&
        roundsTo(figure)(value) &&
        (label === "" || new Wording(sentence).mentions(labelOf(now, cornerOf(area)) ?? "")),
    );
    return givesValue || cited.some((other) => areasOverlap(other, area)) || (value === null && wording.names(label));
  };
  // A range that takes in the mended cells too says that all of them were mended.
  const tellsRest = (area: Area) => cited.some((other) => other.sheet === area.sheet && covers(area, other));
  return findings.filter(({ rule, severity, cells }) => {
    const tells = rule === "unasked-change" ? tellsChange : rule === "partial-repair" ? tellsRest : undefined;
    const areas = cells.flatMap((address) => parseArea(address) ?? []);
    return severity === "note" && tells && !areas.some((area) => isSpelled(area) || tells(area));
  });
}
