import type { JsonObject } from "../base/json.ts";
import { messageOf } from "../base/wording.ts";
import type { SendEntry } from "./entries.ts";
import type { Run } from "./run.ts";
import type { ExternalTool, Outcome } from "./tool.ts";

/** The first card, and one more if the tool turns out to have changed. */
const MOST_CARDS = 2;

const MAY_HAVE_ARRIVED = "Stopped before it answered. The call may have reached it.";

/** Undefined once the card is approved. */
async function refusalOf({ permits, transcript, signal }: Run, card: SendEntry): Promise<Outcome | undefined> {
  const { toolId, server } = card.recipient;
  const approved = (by: "user" | "allowance") =>
    void transcript.update(card, { status: "sending", approval: { by, at: Date.now() } });
  if (permits.allowed.get().includes(toolId)) return approved("allowance");
  const asking = permits.ask(card.id, signal);
  transcript.update(card, { status: "waiting" });
  const consent = await asking.catch((error) => {
    transcript.update(card, { status: "stopped" });
    throw error;
  });
  if (consent.kind === "allow") permits.setAllowed(toolId, true);
  if (consent.kind !== "deny") return approved("user");
  const reason = consent.reason?.trim() || undefined;
  transcript.update(card, { status: "denied", detail: reason });
  const why = reason ? `The reason: ${reason}` : "Do not send it another way.";
  return { status: "refused", text: `Denied, so nothing was sent to ${server}. ${why}` };
}

/** The only way to a connector's tool. Until the card is approved, its server hears nothing. */
export async function sendOut(run: Run, tool: ExternalTool, input: JsonObject, call: string): Promise<Outcome> {
  const { transcript, signal } = run;
  for (let cards = 0; cards < MOST_CARDS; cards++) {
    const recipient = tool.recipient();
    const card = transcript.add("send", { call, recipient, input, status: "queued" });
    const refusal = await refusalOf(run, card);
    if (refusal) return refusal;
    // Stored first, so that after a reload the run does not send it again.
    await run.checkpoint();
    try {
      const outcome = await tool.send(input, recipient, signal);
      const attached = outcome?.attachments?.map(({ name }) => name);
      transcript.update(card, { status: outcome ? "sent" : "changed", attached });
      if (outcome) return outcome;
    } catch (error) {
      transcript.update(card, { status: "failed", detail: signal.aborted ? MAY_HAVE_ARRIVED : messageOf(error) });
      if (signal.aborted) return { status: "stopped", text: MAY_HAVE_ARRIVED };
      throw error;
    }
  }
  throw new Error(`${tool.recipient().server} keeps changing what it says of this tool, so nothing was sent.`);
}
