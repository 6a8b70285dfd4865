import { raceSignal } from "race-signal";
import lookPrompt from "../../../playbooks/verification/look.md?raw";
import { displayedText } from "../../analysis/displayed-text.ts";
import { messageOf, someOf } from "../../base/wording.ts";
import { type Area, formatArea } from "../../formula/address.ts";
import { legibleTiles } from "../../render/legible.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import type { Picture } from "../../workbook/workbook.ts";
import { entriesOf } from "../entries.ts";
import { runLoop } from "../loop.ts";
import type { Agent, Run } from "../run.ts";

const MOST_SCREENSHOTS = 16;
const TURNS_TO_LOOK = 8;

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

/** Has the main model read the screenshots, and fix what it sees. False if it could only be given their text. */
export async function look(
  run: Run,
  agent: Agent,
  now: Snapshot,
  { pictures, undrawn }: Screenshots,
  facts: string,
): Promise<boolean> {
  const { transcript } = run;
  const areas = pictures.map(({ area }) => area);
  const asText = (shown: readonly Area[]) => shown.map((area) => displayedText(now, area));
  const ask = async (parts: readonly string[], attached?: readonly Picture[]) => {
    const briefing = transcript.add("briefing", {
      text: [...parts, lookPrompt.trim()].join("\n\n"),
      pictures: attached,
    });
    await runLoop(run, agent, TURNS_TO_LOOK);
    const thread = transcript.thread(agent.thread);
    return entriesOf(thread.slice(thread.indexOf(briefing)), "reply");
  };
  const opening = `[Crossfoot] Verification has begun.\n\n${facts}`;
  if ((await agent.model.facts()).vision === false) {
    await ask([opening, ...asText([...areas, ...undrawn])]);
    return false;
  }
  const captions = areas.length > 0 ? [`The screenshots show, in order: ${areas.map(formatArea).join(", ")}.`] : [];
  const replies = await ask([opening, ...captions, ...asText(undrawn)], pictures);
  if (areas.length === 0 || !replies.some(({ imagesDropped }) => imagesDropped)) return true;
  await ask(["[Crossfoot] The screenshots could not be sent to you. This is what they show.", ...asText(areas)]);
  return false;
}
