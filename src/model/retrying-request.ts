import { delay } from "es-toolkit";
import { idleMsFor } from "./access.ts";
import { adaptationFor } from "./adaptations.ts";
import { causeOf } from "./advice.ts";
import type { ModelChoice } from "./choice.ts";
import { capWithin, type Dialect, dialectFor } from "./dialect.ts";
import { type Api, ROUTES } from "./endpoint.ts";
import { Fault, type FaultKind } from "./fault.ts";
import { countImages, historyFor, unreadOf, withUniqueIds } from "./history.ts";
import type { ModelFacts, ModelRequest, Reply, Usage } from "./model.ts";
import { checkFits, checkWhole, countIn, withCause } from "./overflow.ts";
import type { Answer, Listener, Prompt, Protocol } from "./protocol.ts";
import { type RetryPolicy, waitBeforeRetry } from "./retry.ts";
import { portableTools } from "./schema.ts";
import { promptTokens, replyTokens } from "./tokens.ts";
import { exchange } from "./transport.ts";
import { addUsage, readUsage } from "./usage.ts";

/** Each loads its SDK when it is first used. */
const PROTOCOLS: Readonly<Record<Api, () => Promise<Protocol>>> = {
  chat: async () => (await import("./openai.ts")).askChat,
  responses: async () => (await import("./openai.ts")).askResponses,
  anthropic: async () => (await import("./anthropic/reply.ts")).askAnthropic,
  ollama: async () => (await import("./ollama.ts")).askOllama,
};

export const isEmpty = ({ text, calls }: Pick<Reply, "text" | "calls">): boolean => !text.trim() && calls.length === 0;

/** One request, through as many attempts as it is worth. */
export class RetryingRequest {
  /** Rewordings worth remembering, if a reply follows to prove them. */
  readonly learned: Partial<Dialect> = {};
  /** Of all the attempts. */
  usage: Usage | undefined;
  /** Our estimate of the prompt. */
  tokens = 0;
  private latestUsage: Usage | undefined;
  private readonly changes: Partial<Dialect> = {};
  private readonly warnings: string[] = [];
  private readonly retries = new Map<FaultKind, number>();
  private hasDraft = false;
  private attempts = 0;

  constructor(
    private readonly request: ModelRequest,
    private readonly choice: ModelChoice,
    private readonly facts: ModelFacts,
    private readonly policy: RetryPolicy,
  ) {}

  async answer(learned: Partial<Dialect>): Promise<Reply> {
    const { system, messages } = this.request;
    const tools = portableTools(this.request.tools);
    let mayRepeatEmpty = this.policy.retries > 0;
    for (;;) {
      const known = { ...dialectFor(this.choice, this.facts), ...learned, ...this.changes };
      const prompt = { system, tools, messages: historyFor(messages, known) };
      this.tokens = promptTokens(prompt);
      const dialect = { ...known, cap: capWithin(known, this.tokens) };
      const result = await this.attempt(prompt, dialect).catch((error) => {
        if (error instanceof Fault && !this.request.signal.aborted) return withCause(error, this.latestUsage, dialect);
        throw error;
      });
      if (result instanceof Fault) await this.recover(result, prompt, dialect);
      else if (mayRepeatEmpty && isEmpty(result)) {
        // Usually a passing fault of the provider's. A second empty reply is the model having nothing to add.
        mayRepeatEmpty = false;
        await this.announce("The reply was empty", 0);
      } else return this.replyOf(result, prompt, dialect);
    }
  }

  /** Asks once. Throws a Fault unless the prompt and the reply both arrive whole. */
  private async attempt(prompt: Prompt, dialect: Dialect): Promise<Answer> {
    const { choice: endpoint, usage: earlier } = this;
    this.attempts++;
    this.latestUsage = undefined;
    checkFits(this.tokens, dialect.context);
    const listener: Listener = {
      onText: (text) => this.show(text),
      // Some servers report a running total in every chunk.
      onUsage: (usage) => {
        this.latestUsage = readUsage(usage, this.facts.price);
        this.usage = addUsage(earlier, this.latestUsage);
      },
    };
    const ask = await PROTOCOLS[dialect.api]().catch(() => {
      throw new Fault("unreachable", "Crossfoot could not load its own model client");
    });
    const idleMs = this.policy.idleMs ?? idleMsFor(endpoint);
    const call = { endpoint, route: ROUTES[dialect.api], signal: this.request.signal, idleMs };
    const answer = await exchange(call, (line) => ask(prompt, dialect, line, listener));
    checkWhole(prompt, this.latestUsage, dialect);
    return answer;
  }

  private replyOf(answer: Answer, sent: Prompt, dialect: Dialect): Reply {
    const { messages } = this.request;
    const { usage, warnings, tokens } = this;
    const images = countImages(sent.messages);
    if (images > 0) Object.assign(this.learned, { hasSeen: true });
    return {
      text: answer.text,
      calls: withUniqueIds(answer.calls, messages),
      ...(answer.reasoning && { reasoning: { madeBy: dialect.maker, data: answer.reasoning } }),
      ...(usage
        ? { usage }
        : { estimate: { inputTokens: tokens, cachedTokens: 0, outputTokens: replyTokens(answer) } }),
      promptTokens: countIn(this.latestUsage) ?? tokens,
      imagesDropped: images < countImages(dialect.images ? unreadOf(messages) : messages),
      ...(warnings.length > 0 && { warnings }),
    };
  }

  private async recover(fault: Fault, { messages }: Prompt, dialect: Dialect): Promise<void> {
    const adaptation = adaptationFor({ fault, dialect, messages, tokens: this.tokens });
    if (adaptation) {
      const { change, reason, once, warns } = adaptation;
      Object.assign(this.changes, change);
      if (!once) Object.assign(this.learned, change);
      // A later concession takes the place of an earlier one.
      if (warns) this.warnings[0] = `${reason}.`;
      return this.announce(reason, 0);
    }
    const made = this.retries.get(fault.kind) ?? 0;
    this.retries.set(fault.kind, made + 1);
    const waitMs = waitBeforeRetry(fault, made, this.policy);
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
