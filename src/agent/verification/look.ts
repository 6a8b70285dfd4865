import { uniq } from "es-toolkit";
import lookPrompt from "../../../playbooks/verification/look.md?raw";
import summaryPrompt from "../../../playbooks/verification/summary.md?raw";
import { displayedText } from "../../analysis/displayed-text.ts";
import { type Area, formatArea } from "../../formula/address.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import type { Picture } from "../../workbook/workbook.ts";
import { askOnce } from "../ask-once.ts";
import type { Agent, Run } from "../run.ts";
import type { Screenshots } from "./screenshots.ts";

const TURNS_TO_LOOK = 8;

export interface Look {
  /** False if the model could only be given the screenshots' text. */
  readonly saw: boolean;
  /** Its summary of the work, if it found nothing to fix. */
  readonly draft: string;
}

/** Has the main model read the screenshots, and either fix what it sees or draft the summary. */
export async function look(
  run: Run,
  agent: Agent,
  now: Snapshot,
  { pictures, undrawn }: Screenshots,
  facts: string,
  key: string,
): Promise<Look> {
  const areas = pictures.map(({ area }) => area);
  const asText = (shown: readonly Area[]) => shown.map((area) => displayedText(now, area));
  const ask = async (parts: readonly string[], attached?: readonly Picture[]) => {
    const text = [...parts, lookPrompt.trim(), summaryPrompt.trim()].join("\n\n");
    const briefing = { key: `${key} ${attached ? "pictures" : "text"}`, text, pictures: attached };
    const { text: draft, replies } = await askOnce(run, agent, briefing, TURNS_TO_LOOK);
    return { draft, saw: attached !== undefined && !replies.some(({ imagesDropped }) => imagesDropped) };
  };
  const opening = `[Crossfoot] Verification has begun.\n\n${facts}`;
  if ((await agent.model.facts()).vision === false) return ask([opening, ...asText([...areas, ...undrawn])]);
  const captions = areas.length > 0 ? [`The screenshots show, in order: ${areas.map(formatArea).join(", ")}.`] : [];
  const omitted = uniq(pictures.flatMap((picture) => picture.omitted ?? []));
  const first = await ask([opening, ...captions, ...omitted, ...asText(undrawn)], pictures);
  if (first.saw || areas.length === 0) return { ...first, saw: true };
  return ask(["[Crossfoot] The screenshots could not be sent to you. This is what they show.", ...asText(areas)]);
}
