import planModePrompt from "../../../playbooks/modes/plan.md?raw";
import workModePrompt from "../../../playbooks/modes/work.md?raw";
import type { Change } from "../../agent/change.ts";
import { type BriefingEntry, entriesOf, MAIN_THREAD } from "../../agent/entries.ts";
import { describeMemory, describeSheets } from "../../agent/orientation.ts";
import type { Session } from "../../agent/run.ts";
import type { Transcript } from "../../agent/transcript.ts";
import { oneLine } from "../../analysis/reading/notation.ts";
import { someOf } from "../../base/wording.ts";
import { formatArea } from "../../formula/address.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import type { WorkbookEvent } from "../../workbook/workbook.ts";
import { missingChanges } from "./checklist.ts";

const MOST_PLACES = 15;
const NOBODY_TO_ASK =
  " This is a batch run, and nobody can answer a question: assume sensibly, and say what you assumed.";

const told = (transcript: Transcript, topic: BriefingEntry["topic"]): string | undefined =>
  entriesOf(transcript.thread(MAIN_THREAD), "briefing").findLast((entry) => entry.topic === topic)?.text;

function tell(transcript: Transcript, topic: BriefingEntry["topic"], text: string): void {
  if (told(transcript, topic) !== text) transcript.add("briefing", { text, topic });
}

const describeMissing = (changes: readonly Change[]): string =>
  oneLine(
    `The workbook no longer has these changes as they were made: ${changes.map(({ title }) => `"${title}"`).join(", ")}. Read those cells before you rely on them.`,
  );

/** Tells the main agent what changed around it. It is all said in messages, so that the system prompt never changes. */
export class Briefer {
  private readonly edited = new Set<string>();
  private readonly remarks: string[] = [];

  notice(event: WorkbookEvent): void {
    if (event.kind !== "changed" || event.by !== "user") return;
    for (const place of event.areas?.map(formatArea) ?? ["the structure of the workbook (addresses may have moved)"])
      this.edited.add(place);
  }

  /** Something that the user did outside the conversation, as in "undid ...". */
  remark(deed: string): void {
    this.remarks.push(deed);
  }

  tellWorkbook({ transcript, skills, gate }: Session, snapshot: Snapshot, cells: string | undefined): void {
    const unattended = gate.approvals.isUnattended ? NOBODY_TO_ASK : "";
    tell(
      transcript,
      "workbook",
      `${describeSheets(snapshot)} Skills: ${skills
        .get()
        .map(({ name }) => name)
        .join(", ")}.${unattended}`,
    );
    // Once only: after that the model knows of changes from its own writes, and from the news.
    if (cells && entriesOf(transcript.entries.get(), "reply").length === 0) tell(transcript, "cells", cells);
    const memory = describeMemory(snapshot);
    if (memory !== undefined || told(transcript, "memory") !== undefined)
      tell(transcript, "memory", memory ?? "[Crossfoot] The workbook's memory is now empty.");
  }

  tellNews({ transcript, mode, gate }: Session): void {
    if (mode.get() === "plan") tell(transcript, "mode", planModePrompt.trim());
    else if (told(transcript, "mode") !== undefined || entriesOf(transcript.entries.get(), "plan").length > 0)
      tell(transcript, "mode", workModePrompt.trim());
    const deeds = this.takeDeeds();
    const hasSpoken = entriesOf(transcript.thread(MAIN_THREAD), "reply").length > 0;
    if (deeds && hasSpoken) transcript.add("briefing", { text: `[Crossfoot] Since your last turn, ${deeds}` });
    const missing = missingChanges(transcript.entries.get(), gate.changes.get());
    if (missing.length > 0) tell(transcript, "lost", `[Crossfoot] ${describeMissing(missing)}`);
    else if (told(transcript, "lost") !== undefined)
      tell(transcript, "lost", "[Crossfoot] The changes that were missing are in the workbook again.");
  }

  /** For every agent of a resumed run. `missing` are the run's changes that the workbook no longer has. */
  takeNews(missing: readonly Change[]): string | undefined {
    const deeds = this.takeDeeds();
    const news = [deeds && `While you were stopped, ${deeds}`, missing.length > 0 && describeMissing(missing)];
    return news.filter(Boolean).join(" ") || undefined;
  }

  private takeDeeds(): string | undefined {
    const edits = this.edited.size > 0 ? [`edited ${someOf([...this.edited], MOST_PLACES)}`] : [];
    const deeds = [...this.remarks.splice(0), ...edits];
    this.edited.clear();
    return deeds.length > 0 ? oneLine(`the user ${deeds.join(", and ")}.`) : undefined;
  }
}
