import { uniq } from "es-toolkit";
import lookPrompt from "../../../playbooks/verification/look.md?raw";
import summaryPrompt from "../../../playbooks/verification/summary.md?raw";
import { displayedText } from "../../analysis/displayed-text.ts";
import { type Area, formatArea, quoteSheet } from "../../formula/address.ts";
import { TOKENS_PER_IMAGE, tokensOf } from "../../model/tokens.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import type { Picture } from "../../workbook/workbook.ts";
import { askOnce } from "../ask-once.ts";
import { type Context, contextOf } from "../context.ts";
import type { Agent, Run } from "../run.ts";
import type { Screenshots } from "./screenshots.ts";

const TURNS_TO_LOOK = 8;
const MORE_FOLLOWS = "More follows, so write no summary yet. Reply with one line on what you saw.";
const UNSENT = "[Crossfoot] The screenshots could not be sent to you. This is what they show.";

export interface Look {
  /** False if the model could only be given the text of any of the screenshots. */
  readonly saw: boolean;
  /** Its summary of the work, if it found nothing to fix. */
  readonly draft: string;
}

/** An area as the model is shown it. */
type View = { readonly picture: Picture } | { readonly text: string };

const picturesIn = (views: readonly View[]) => views.flatMap((view) => ("picture" in view ? view.picture : []));

/** As many of the first views as the model can take at once, and at least one. */
function batchOf(views: readonly View[], { forNews, mostPictures }: Context, opening: string): View[] {
  // Beside pictures, text has a share of its own.
  let tokens = picturesIn(views).length > 0 ? 0 : tokensOf(opening + lookPrompt + summaryPrompt);
  return views.filter((view, index) => {
    tokens += "picture" in view ? TOKENS_PER_IMAGE : tokensOf(view.text);
    return index === 0 || (tokens <= forNews && picturesIn(views.slice(0, index + 1)).length <= mostPictures);
  });
}

function describe(batch: readonly View[]): string[] {
  const pictures = picturesIn(batch);
  const areas = pictures.map(({ area }) => formatArea(area));
  return [
    ...(areas.length > 0 ? [`The screenshots show, in order: ${areas.join(", ")}.`] : []),
    ...uniq(
      pictures.flatMap(({ area, omitted = [] }) => omitted.map((note) => `On ${quoteSheet(area.sheet)}: ${note}`)),
    ),
    ...batch.flatMap((view) => ("text" in view ? view.text : [])),
  ];
}

/** Has the main model read the screenshots, in batches that it can take, and either fix what it sees or draft the summary. */
export async function look(
  run: Run,
  agent: Agent,
  now: Snapshot,
  { pictures, undrawn }: Screenshots,
  facts: string,
  key: string,
): Promise<Look> {
  const asText = (area: Area): View => ({ text: displayedText(now, area) });
  const withoutPictures = (views: readonly View[]) =>
    views.map((view) => ("picture" in view ? asText(view.picture.area) : view));
  const { writes } = run.work;
  let saw = (await agent.model.facts()).vision !== false;
  let views = [...pictures.map((picture): View => ({ picture })), ...undrawn.map(asText)];
  if (!saw) views = withoutPictures(views);
  let opening = `[Crossfoot] Verification has begun.\n\n${facts}`;
  for (;;) {
    const batch = batchOf(views, await contextOf(run, agent), opening);
    const rest = views.slice(batch.length);
    const attached = picturesIn(batch);
    const closing = rest.length > 0 ? MORE_FOLLOWS : summaryPrompt.trim();
    const briefing = {
      key: `${key} ${attached.length} pictures, ${views.length} to ${rest.length} views left`,
      text: [opening, ...describe(batch), lookPrompt.trim(), closing].join("\n\n"),
      pictures: attached,
    };
    const { text: draft, replies } = await askOnce(run, agent, briefing, TURNS_TO_LOOK);
    const isRead = attached.length === 0 || (replies[0] !== undefined && !replies[0].imagesDropped);
    // After a fix there are new screenshots to look at.
    if (run.work.writes > writes || (isRead && rest.length === 0)) return { draft, saw: saw && isRead };
    opening = "[Crossfoot] Verification goes on.";
    if (isRead) views = rest;
    // The refusal may have shown that the model takes fewer at a time.
    else if (picturesIn(batchOf(views, await contextOf(run, agent), opening)).length >= attached.length)
      [saw, views, opening] = [false, withoutPictures(views), UNSENT];
  }
}
