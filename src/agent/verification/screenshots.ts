import { raceSignal } from "race-signal";
import { messageOf, someOf } from "../../base/wording.ts";
import { type Area, formatArea } from "../../formula/address.ts";
import { legibleTiles } from "../../render/legible.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import type { Picture } from "../../workbook/workbook.ts";
import type { Run } from "../run.ts";
import type { NetChange } from "./work.ts";

const MOST_SCREENSHOTS = 16;

export interface Screenshots {
  readonly pictures: readonly Picture[];
  /** Areas that could not be drawn, which the model gets as text. */
  readonly undrawn: readonly Area[];
  readonly notChecked: readonly string[];
}

/** Every section gets a screenshot before any gets a second. */
export async function takeScreenshots(
  { workbook, signal }: Run,
  now: Snapshot,
  sections: readonly Area[],
  _change: NetChange,
): Promise<Screenshots> {
  const tiles = sections.flatMap((section) => legibleTiles(now, section).map((area, rank) => ({ area, rank })));
  const chosen = new Set(tiles.toSorted((a, b) => a.rank - b.rank).slice(0, MOST_SCREENSHOTS));
  const left = tiles.filter((tile) => !chosen.has(tile)).map(({ area }) => formatArea(area));
  const notChecked =
    left.length > 0 ? [`Not screenshotted, beyond the first ${MOST_SCREENSHOTS}: ${someOf(left, 6)}.`] : [];
  const pictures: Picture[] = [];
  const undrawn: Area[] = [];
  for (const { area } of tiles.filter((tile) => chosen.has(tile))) {
    try {
      pictures.push(await raceSignal(workbook.screenshot(area, signal), signal));
    } catch (error) {
      signal.throwIfAborted();
      undrawn.push(area);
      notChecked.push(
        `${formatArea(area)} could not be screenshotted, so its displayed text was read instead. ${messageOf(error)}`,
      );
    }
  }
  return { pictures, undrawn, notChecked };
}
