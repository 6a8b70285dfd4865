import { z } from "zod";
import type { Area } from "../../formula/address.ts";
import { around } from "../../formula/rect.ts";
import { anchoredArea } from "../../workbook/parts/anchors.ts";
import { anchoredList, anchorSchema } from "../../workbook/parts/stored-list.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import { hasCaption } from "./captions.ts";
import { sensitivityTables } from "./sensitivities.ts";

const record = z.object({
  /** With the caption in its first row. */
  range: anchorSchema,
  caption: z.string(),
  /** With a selector: the rows from that to the last input. The model's inputs are linked to their second column. */
  drivers: anchorSchema.optional(),
});

/** The tables of cases side by side that Crossfoot has made. */
export const savedCases = anchoredList("case tables", record, ({ range, drivers }) =>
  drivers ? [range, drivers] : [range],
);

export interface CaseTable {
  readonly record: z.infer<typeof record>;
  readonly area: Area;
  readonly drivers?: Area;
}

export function caseTables(snapshot: Snapshot): CaseTable[] {
  return savedCases.read(snapshot).flatMap((saved) => {
    const area = anchoredArea(snapshot, saved.range);
    const drivers = saved.drivers === undefined ? undefined : anchoredArea(snapshot, saved.drivers);
    return area && hasCaption(snapshot, area, saved.caption) ? { record: saved, area, drivers } : [];
  });
}

/** Our sensitivities and cases, whose figures are typed by right. */
export const whatIfAreas = (snapshot: Snapshot): Area[] =>
  [...sensitivityTables(snapshot), ...caseTables(snapshot)].map(({ area }) => area);

/** As `whatIfAreas`, without the rows in which a selector's cases hold real inputs of the model. */
export const whatIfResults = (snapshot: Snapshot): Area[] => [
  ...sensitivityTables(snapshot).map(({ area }) => area),
  ...caseTables(snapshot).flatMap(({ area, drivers }) =>
    drivers ? around(area, drivers).map((rect) => ({ ...area, ...rect })) : area,
  ),
];
