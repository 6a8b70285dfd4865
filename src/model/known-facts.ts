import { isUndefined, omitBy } from "es-toolkit";
import { factsOf } from "./catalog.ts";
import type { ModelChoice } from "./choice.ts";
import type { ModelFacts } from "./model.ts";

/** Short, because a model's first request waits for its facts. */
const FIRST_WAIT_MS = 5000;

/** What an endpoint has said of a model. A look-up that fails takes nothing away, and is made again. */
export class KnownFacts {
  private facts: ModelFacts;
  private first?: Promise<void>;
  private isComplete = false;

  constructor(private readonly choice: ModelChoice) {
    this.facts = { id: choice.model };
  }

  async get(): Promise<ModelFacts> {
    this.first ??= this.lookUp(AbortSignal.timeout(FIRST_WAIT_MS));
    await this.first;
    return this.facts;
  }

  /** Asks again if the last look-up failed or was given up. */
  async complete(signal: AbortSignal): Promise<void> {
    if (!this.isComplete) await this.lookUp(signal);
  }

  /** The next `get` asks afresh. */
  outdate(): void {
    this.first = undefined;
  }

  private async lookUp(signal: AbortSignal): Promise<void> {
    const { facts, isComplete } = await factsOf(this.choice, signal);
    this.facts = { ...this.facts, ...omitBy(facts, isUndefined) };
    this.isComplete = isComplete;
  }
}
