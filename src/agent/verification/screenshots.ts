import { uniqBy } from "es-toolkit";
import { raceSignal } from "race-signal";
import { messageOf, someOf } from "../../base/wording.ts";
import { type Area, formatArea } from "../../formula/address.ts";
import { titlesOf } from "../../render/titles.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import type { Picture } from "../../workbook/workbook.ts";
import type { Run } from "../run.ts";
import { outputViews } from "./moved-outputs.ts";
import { touchedBy } from "./sections.ts";
import { viewsOf } from "./views.ts";
import type { NetChange } from "./work.ts";

const MOST_SCREENSHOTS = 16;

export interface Screenshots {
  readonly pictures: readonly Picture[];
  /** Areas that could not be drawn, which the model gets as text. */
  readonly undrawn: readonly Area[];
  readonly notChecked: readonly string[];
}

/** What changed and the key outputs that it moved, with their labels. Every section gets one before any gets a second. */
export async function takeScreenshots(
  { workbook, work, signal }: Run,
  now: Snapshot,
  sections: readonly Area[],
  change: NetChange,
): Promise<Screenshots> {
  const touched = touchedBy(now, change);
  const changed = sections.flatMap((section) => viewsOf(now, section, touched).map((area, rank) => ({ area, rank })));
  const shown = changed.filter(({ rank }) => rank < MOST_SCREENSHOTS).map(({ area }) => area);
  const outputs = outputViews(now, work.before, change, shown).map((area) => ({ area, rank: 1 }));
  const tiles = uniqBy([...changed, ...outputs], ({ area }) => formatArea(area));
  const chosen = new Set(tiles.toSorted((a, b) => a.rank - b.rank).slice(0, MOST_SCREENSHOTS));
  const left = tiles.filter((tile) => !chosen.has(tile)).map(({ area }) => formatArea(area));
  const notChecked =
    left.length > 0 ? [`Not screenshotted, beyond the first ${MOST_SCREENSHOTS}: ${someOf(left, 6)}.`] : [];
  const pictures: Picture[] = [];
  const undrawn: Area[] = [];
  for (const { area } of tiles.filter((tile) => chosen.has(tile))) {
    try {
      pictures.push(await raceSignal(workbook.screenshot(area, signal, titlesOf(now, area)), signal));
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
