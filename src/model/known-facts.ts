import { isUndefined, omitBy } from "es-toolkit";
import { factsOf } from "./catalog.ts";
import type { ModelChoice, ProviderId, StatedFacts } from "./choice.ts";
import { OLLAMA_CONTEXT } from "./local-servers.ts";
import type { ModelFacts } from "./model.ts";

/** Short, because a model's first request waits for its facts. */
const FIRST_WAIT_MS = 5000;

/** What an endpoint and the user have said of a model. A look-up that fails takes nothing away, and is made again. */
export class KnownFacts {
  /** As chosen, or the local server that a custom endpoint has turned out to be. */
  provider: ProviderId;
  private facts: ModelFacts;
  private first?: Promise<void>;
  private isComplete = false;

  constructor(private readonly choice: ModelChoice & StatedFacts) {
    this.provider = choice.provider;
    this.facts = { id: choice.model };
  }

  async get(): Promise<ModelFacts> {
    this.first ??= this.lookUp(AbortSignal.timeout(FIRST_WAIT_MS));
    await this.first;
    const { price, contextTokens: stated } = this.choice;
    const { mostContextTokens = Infinity, ...listed } = this.facts;
    // A size that the user chose is not raised.
    const sized = stated ? { ...listed, contextTokens: Math.min(stated, mostContextTokens) } : this.facts;
    return { ...(this.provider === "ollama" && { contextTokens: OLLAMA_CONTEXT }), ...sized, ...(price && { price }) };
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
    const { provider, facts, isComplete } = await factsOf({ ...this.choice, provider: this.provider }, signal);
    this.provider = provider;
    this.facts = { ...this.facts, ...omitBy(facts, isUndefined) };
    this.isComplete = isComplete;
  }
}
