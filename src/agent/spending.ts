import { costOf, formatDollars } from "./cost.ts";
import { Halt } from "./halt.ts";
import type { Transcript } from "./transcript.ts";

/** A check on what has been spent from now on, by every thread. So each Continue may spend the cap afresh. */
export function spendingCheck(transcript: Transcript, capOf: () => number | undefined): () => void {
  const start = transcript.entries.get().length;
  let warned = false;
  return () => {
    const cap = capOf();
    if (cap === undefined) return;
    const { dollars, unpricedRequests } = costOf(transcript.entries.get().slice(start));
    if (dollars >= cap)
      throw new Halt(`The run has spent ${formatDollars(dollars)}, which reaches the cap of ${formatDollars(cap)}.`);
    if (unpricedRequests === 0 || warned) return;
    warned = true;
    transcript.add("notice", {
      tone: "warning",
      text: "The endpoint gives no price for this model, so the spending cap cannot count its requests.",
    });
  };
}
