import { atom } from "nanostores";
import { raceSignal } from "race-signal";

/** `allow` also covers that tool's later calls in this conversation. */
export type Consent = { readonly kind: "send" | "allow" } | { readonly kind: "deny"; readonly reason?: string };

/** The user's answers to connectors' cards. They are kept apart from `Approvals`, so Approve all cannot reach them. */
export class Permits {
  /** The ids of the tools that need not ask. */
  readonly allowed = atom<readonly string[]>([]);
  private open?: { readonly id: string; readonly settle: (consent: Consent) => void };

  ask(id: string, signal: AbortSignal): Promise<Consent> {
    const consent = new Promise<Consent>((settle) => {
      this.open = { id, settle };
    });
    return raceSignal(consent, signal);
  }

  decide(id: string, consent: Consent): void {
    if (this.open?.id === id) this.open.settle(consent);
  }

  setAllowed(toolId: string, isAllowed: boolean): void {
    const others = this.allowed.get().filter((other) => other !== toolId);
    this.allowed.set(isAllowed ? [...others, toolId] : others);
  }
}
