import { atom } from "nanostores";
import { raceSignal } from "race-signal";
import type { CardEntry } from "../entries.ts";

export type Decision =
  { readonly kind: "approve" } | { readonly kind: "approve-all" } | { readonly kind: "deny"; readonly reason?: string };

export type Answer =
  | { readonly kind: "approved"; readonly by: "user" | "approve-all" }
  | { readonly kind: "denied"; readonly reason?: string }
  | { readonly kind: "stale" };

/** The user's answers to cards. Only a front end calls `decide`, so nothing that a model writes can approve. */
export class Approvals {
  readonly approveAll = atom(false);
  /** A batch run, with nobody to ask. */
  isUnattended = false;
  private open?: { readonly card: CardEntry; readonly settle: (answer: Answer) => void };

  /** Answered already when Approve all covers the card. */
  covers({ warnings, cautions = [] }: CardEntry): boolean {
    return this.approveAll.get() && warnings.length === 0 && (cautions.length === 0 || this.isUnattended);
  }

  async ask(card: CardEntry, signal: AbortSignal): Promise<Answer> {
    const answer = new Promise<Answer>((settle) => {
      this.open = { card, settle };
    });
    try {
      return await raceSignal(answer, signal);
    } finally {
      this.open = undefined;
    }
  }

  decide(cardId: string, decision: Decision): void {
    if (this.open?.card.id !== cardId) return;
    if (decision.kind === "approve-all") this.approveAll.set(true);
    this.open.settle(
      decision.kind === "deny"
        ? { kind: "denied", reason: decision.reason?.trim() || undefined }
        : { kind: "approved", by: "user" },
    );
  }

  setApproveAll(on: boolean): void {
    this.approveAll.set(on);
    if (this.open && this.covers(this.open.card)) this.open.settle({ kind: "approved", by: "approve-all" });
  }

  withdraw(cardId: string): void {
    if (this.open?.card.id === cardId) this.open.settle({ kind: "stale" });
  }
}
