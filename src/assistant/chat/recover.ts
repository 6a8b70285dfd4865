import { entriesOf } from "../../agent/entries.ts";
import { unverified } from "../../agent/verification/verdict.ts";
import { afterReload } from "../storage/interrupted.ts";
import type { Streamed } from "../storage/stored-conversation.ts";
import type { Runner } from "./runner.ts";

/** Ends a run whose pane was closed or reloaded, as Stop would have ended it. */
export function recover(runner: Runner, run: string | undefined, streamed: Streamed): void {
  const { session, services } = runner;
  const id = run ?? session.transcript.latestRun;
  const transcript = session.transcript.forRun(id);
  const { entries } = transcript;
  entries.set(afterReload(entries.get(), session.gate.changes.get()));
  for (const [thread, text] of Object.entries(streamed)) {
    const subagent = entriesOf(entries.get(), "subagent").find((entry) => entry.id === thread);
    const model = subagent?.model ?? services.setup.model.get()?.model ?? "";
    transcript.add("reply", { text, withheld: false, partial: true, model }, thread);
  }
  services.inbox.setHeld(true);
  const interrupted = runner.findInterrupted(id);
  const hasSummary = entriesOf(entries.get(), "summary").some((entry) => entry.run === id && !entry.superseded);
  const verdict = unverified("The pane was closed or reloaded before these changes were verified.");
  if (interrupted?.work.writes && !hasSummary) transcript.add("summary", { text: "", verdict });
  transcript.add("notice", {
    tone: "warning",
    text: "The pane was closed or reloaded in mid-run.",
    resume: interrupted && "continue",
  });
}
