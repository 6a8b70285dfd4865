import { delay } from "es-toolkit";
import { adaptationFor } from "./adaptations.ts";
import { causeOf } from "./advice.ts";
import { readChat } from "./chat/reply.ts";
import { chatRequest } from "./chat/request.ts";
import type { ModelChoice } from "./choice.ts";
import { type Dialect, dialectFor } from "./dialect.ts";
import { Fault } from "./fault.ts";
import { historyFor, imagesOf, withUniqueIds } from "./history.ts";
import type { ModelFacts, ModelRequest, Reply, Usage } from "./model.ts";
import type { Listener, Protocol } from "./protocol.ts";
import { readResponses } from "./responses/reply.ts";
import { responsesRequest } from "./responses/request.ts";
import { type RetryPolicy, waitBeforeRetry } from "./retry.ts";
import { portableSchema } from "./schema.ts";
import { estimateUsage } from "./tokens.ts";
import { exchange } from "./transport.ts";
import { addUsage, readUsage } from "./usage.ts";

const PROTOCOLS: Readonly<Record<Dialect["api"], Protocol>> = {
  chat: { route: "chat/completions", request: chatRequest, read: readChat },
  responses: { route: "responses", request: responsesRequest, read: readResponses },
};

/** One request, through as many attempts as it is worth. */
export class RetryingRequest {
  /** Rewordings worth remembering, if a reply follows to prove them. */
  readonly learned: Partial<Dialect> = {};
  usage: Usage | undefined;
  private readonly changes: Partial<Dialect> = {};
  private hasDraft = false;
  private attempts = 0;
  private retries = 0;
  private readonly hasImages: boolean;

  constructor(
    private readonly request: ModelRequest,
    private readonly choice: ModelChoice,
    private readonly facts: ModelFacts,
    private readonly policy: RetryPolicy,
  ) {
    this.hasImages = request.messages.some((message) => imagesOf(message).length > 0);
  }

  async answer(learned: Partial<Dialect>): Promise<Reply> {
    let mayRepeatEmpty = this.policy.retries > 0;
    for (;;) {
      const dialect = { ...dialectFor(this.choice, this.facts), ...learned, ...this.changes };
      const result = await this.tryOnce(dialect);
      if (result instanceof Fault) await this.recover(result, dialect);
      else if (mayRepeatEmpty && !result.text.trim() && !result.calls.length) {
        // Usually a passing fault of the provider's. A second empty reply is the model having nothing to add.
        mayRepeatEmpty = false;
        await this.announce("The reply was empty", 0);
      } else {
        return {
          ...result,
          ...(this.usage ? { usage: this.usage } : { estimate: estimateUsage(this.request, result) }),
          imagesDropped: this.hasImages && !dialect.images,
        };
      }
    }
  }

  private async tryOnce(dialect: Dialect) {
    const earlier = this.usage;
    const listener = {
      onText: (text: string) => this.show(text),
      // Some servers report a running total in every chunk.
      onUsage: (usage: unknown) => {
        this.usage = addUsage(earlier, readUsage(usage, this.facts.price));
      },
    };
    this.attempts++;
    try {
      return await this.attempt(dialect, listener);
    } catch (error) {
      if (error instanceof Fault && !this.request.signal.aborted) return error;
      throw error;
    }
  }

  /** Asks once. Throws a Fault unless the reply arrives whole. */
  private async attempt(dialect: Dialect, listener: Listener): Promise<Pick<Reply, "text" | "calls" | "reasoning">> {
    const { system, messages, tools, signal } = this.request;
    const { route, request, read } = PROTOCOLS[dialect.api];
    const portable = tools.map(({ name, description, parameters }) => ({
      name,
      description,
      parameters: portableSchema(parameters),
    }));
    const body = request({ system, messages: historyFor(messages, dialect), tools: portable }, dialect);
    const events = exchange({ endpoint: this.choice, route, body, signal }, this.policy.idleMs);
    const { text, calls, reasoning } = await read(events, listener);
    return {
      text,
      calls: withUniqueIds(calls, messages),
      ...(reasoning && { reasoning: { madeBy: dialect.maker, data: reasoning } }),
    };
  }

  private async recover(fault: Fault, dialect: Dialect): Promise<void> {
    const adaptation = adaptationFor(fault, dialect, this.hasImages);
    if (adaptation) {
      Object.assign(this.changes, adaptation.change);
      if (!adaptation.once) Object.assign(this.learned, adaptation.change);
      return this.announce(adaptation.reason, 0);
    }
    const waitMs = waitBeforeRetry(fault, this.retries++, this.policy);
    if (waitMs === undefined) throw fault;
    return this.announce(causeOf(fault, this.choice), waitMs);
  }

  private show(draft: string): void {
    this.hasDraft = draft !== "";
    this.request.onText?.(draft);
  }

  private announce(reason: string, waitMs: number): Promise<void> {
    if (this.hasDraft) this.show("");
    this.request.onRetry?.({ attempt: this.attempts, waitMs, reason });
    return delay(waitMs, { signal: this.request.signal });
  }
}
