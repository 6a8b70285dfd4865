import { labelOf } from "../../analysis/structure/labels.ts";
import type { AreaSet } from "../../analysis/structure/scan.ts";
import { heldColumns } from "../../analysis/ties/control-totals.ts";
import type { Origin } from "../../analysis/ties/record.ts";
import { type Source, sourcesOf } from "../../analysis/ties/sources.ts";
import { factorOf, tiesOf } from "../../analysis/ties/ties.ts";
import { describeFactor, describePlace, describePlaces } from "../../analysis/ties/wording.ts";
import { groupBy } from "../../base/lists.ts";
import { formatArea, formatCell } from "../../formula/address.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import { describeColumn, STANDING_NAMES, standingOf, valueText } from "./describe.ts";

/** The ties of one page, in words for the review record. */
export interface TieList extends Pick<Origin, "file" | "sha256" | "page" | "sheet" | "unit"> {
  readonly ties: readonly {
    readonly cells: string;
    readonly label: string;
    readonly value: string;
    readonly source: string;
    readonly standing: string;
  }[];
}

/** Every tie of each source that lies in the areas. */
export function listTies(snapshot: Snapshot, areas: AreaSet): TieList[] {
  const ties = groupBy(tiesOf(snapshot).values(), ({ source }) => source.anchor);
  const rowsOf = (source: Source) => [
    ...(ties.get(source.anchor) ?? []).map((tie) => {
      const { cell, value, places, claim } = tie;
      const named = claim.named ? `The line has ${describePlace(claim.named)}` : "";
      return {
        cells: formatCell(cell),
        label: labelOf(snapshot, cell) ?? "",
        value: valueText(value),
        source: places.length > 0 ? describePlaces(places) + describeFactor(factorOf(tie)) : named,
        standing: STANDING_NAMES[standingOf(snapshot, tie)],
      };
    }),
    ...heldColumns(source).map((column) => ({
      cells: formatArea(column.area),
      label: column.then.heading,
      value: "",
      source: describeColumn(column, column.difference()),
      standing: STANDING_NAMES[column.difference() ? "changed" : "tied"],
    })),
  ];
  const sources = sourcesOf(snapshot).filter(({ block }) => block && areas.overlaps(block.area));
  const pages = groupBy(sources, ({ origin }) => JSON.stringify([origin.sha256, origin.page, origin.sheet]));
  return [...pages.values()].map((own) => {
    const { file, sha256, page, sheet, unit } = own[0].origin;
    return { file, sha256, page, sheet, unit, ties: own.flatMap(rowsOf) };
  });
}
