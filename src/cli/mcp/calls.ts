import { isEqual } from "es-toolkit";
import pLimit from "p-limit";
import { type CardEntry, entriesOf } from "../../agent/entries.ts";
import type { Outcome } from "../../agent/tool.ts";
import type { Chat, Decision } from "../../assistant/assistant.ts";
import type { ToolCall } from "../../model/model.ts";
import { type ApprovePolicy, denial } from "../approver.ts";
import { describeHarm } from "../describe-entry.ts";

type Call = Omit<ToolCall, "id">;

export interface Attempt {
  readonly call: Call;
  /** Whether the client can put a question to its user. */
  readonly canAsk: boolean;
  /** Set when the call comes again, with the answer to a card. */
  readonly answer?: { readonly cardId: string; readonly decision: Decision };
  readonly signal: AbortSignal;
}

/** The call's outcome, or the card that the user must be asked about first. */
export type Step = { readonly outcome: Outcome } | { readonly card: CardEntry };

const CANNOT_ASK = "This client cannot ask its user, since it does not support MCP's elicitation.";

const gistOf = (card: CardEntry) => [card.preview, card.notes, card.warnings, card.cautions, describeHarm(card)];

/**
 * Runs a client's calls one at a time. To ask, a server ends the request, and the client sends it again with the
 * answer, or never does. So a call waits at its card only until another comes. If its answer arrives after that, it
 * is made afresh, and the answer holds if the card says the same.
 */
export class Calls {
  private readonly queue = pLimit(1);
  private readonly asked = new Map<string, { readonly call: Call; readonly card: CardEntry }>();
  private waiting?: { readonly card: CardEntry; readonly outcome: Promise<Outcome> };

  constructor(
    private readonly chat: Chat,
    private readonly policy: ApprovePolicy,
    private readonly perform: (call: Call) => Promise<Outcome>,
  ) {
    chat.setApproveAll(policy === "all");
  }

  take(attempt: Attempt): Promise<Step> {
    return this.queue(async () => {
      const { signal } = attempt;
      signal.throwIfAborted();
      signal.addEventListener("abort", this.chat.stop);
      return this.advance(attempt).finally(() => signal.removeEventListener("abort", this.chat.stop));
    });
  }

  /** Resolves once whatever was applied has been saved. */
  close(): Promise<void> {
    this.queue.clearQueue();
    this.chat.stop();
    return this.queue(() => this.withdraw());
  }

  private async withdraw(): Promise<void> {
    const { waiting } = this;
    this.waiting = undefined;
    if (waiting) this.chat.stop();
    await waiting?.outcome;
  }

  /** The card that this answer is to. An answer counts once, and only for the call that it was asked about. */
  private answered({ call, answer }: Attempt): CardEntry | undefined {
    const asked = answer && this.asked.get(answer.cardId);
    if (!asked || !isEqual(asked.call, call)) return undefined;
    this.asked.delete(asked.card.id);
    return asked.card;
  }

  private async advance(attempt: Attempt): Promise<Step> {
    const { chat, policy } = this;
    const { call, canAsk, answer } = attempt;
    const shown = this.answered(attempt);
    if (this.waiting?.card.id !== shown?.id) await this.withdraw();
    if (!canAsk) chat.setUnattended();
    const outcome = this.waiting?.outcome ?? this.perform(call);
    this.waiting = undefined;
    const asks = canAsk && policy !== "none";
    const card = await this.cardBefore(outcome, asks);
    if (!card) return { outcome: await outcome };
    if (!asks) chat.decide(card.id, denial(policy, card, CANNOT_ASK));
    else if (answer && shown && (answer.decision.kind === "deny" || isEqual(gistOf(shown), gistOf(card))))
      chat.decide(card.id, answer.decision);
    else {
      this.waiting = { card, outcome };
      this.asked.set(card.id, { call, card });
      return { card };
    }
    return { outcome: await outcome };
  }

  /** Undefined if the call ends with no card to answer. A person sees the consequences before being asked. */
  private cardBefore(outcome: Promise<Outcome>, needsEffect: boolean): Promise<CardEntry | undefined> {
    let stopListening = (): void => {};
    const opened = new Promise<CardEntry>((resolve) => {
      stopListening = this.chat.entries.subscribe((entries) => {
        const card = entriesOf(entries, "card").at(-1);
        if (card?.status === "waiting" && !(needsEffect && card.effect?.state === "working")) resolve(card);
      });
    });
    return Promise.race([opened, outcome.then(() => undefined)]).finally(stopListening);
  }
}
