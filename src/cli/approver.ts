import { createInterface } from "node:readline/promises";
import type { CardEntry, QuestionEntry, SendEntry } from "../agent/entries.ts";
import type { Consent } from "../agent/permits.ts";
import type { Chat, Decision } from "../assistant/assistant.ts";
import { describeCard, describeSendCard } from "./describe-entry.ts";
import { hasTerminal, report } from "./terminal.ts";

export type ApprovePolicy = "ask" | "all" | "none";

const NO_TERMINAL = "There is no terminal to ask at.";
const NOBODY_TO_ASK = "Nobody is here to answer. Make a sensible assumption, and state it.";

/** Undefined if the user ends the input. Ctrl+C stops the run. */
export async function prompt(chat: Pick<Chat, "stop">, question: string): Promise<string | undefined> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const closed = new Promise<undefined>((resolve) => terminal.once("close", () => resolve(undefined)));
  terminal.once("SIGINT", () => {
    chat.stop();
    terminal.close();
  });
  const answer = await Promise.race([terminal.question(question).catch(() => undefined), closed]);
  terminal.close();
  return answer?.trim();
}

async function askDecision(chat: Chat, card: CardEntry): Promise<Decision> {
  report(describeCard(card));
  const answer = (await prompt(chat, "Approve? [y]es, [a]ll, [n]o, or a reason to deny: ")) ?? "";
  if (/^y(es)?$/i.test(answer)) return { kind: "approve" };
  if (/^a(ll)?$/i.test(answer)) return { kind: "approve-all" };
  return { kind: "deny", reason: /^no?$/i.test(answer) ? undefined : answer };
}

export function denial(policy: ApprovePolicy, { warnings }: CardEntry, whyNotAsked: string): Decision {
  if (policy === "none") return { kind: "deny", reason: "--approve none denies every change." };
  const remedy =
    warnings.length > 0
      ? `It needs its own approval, which --approve all does not give. ${warnings.join(" ")}`
      : "--approve all allows changes.";
  return { kind: "deny", reason: `${whyNotAsked} ${remedy}` };
}

async function askConsent(chat: Chat, card: SendEntry): Promise<Consent> {
  report(describeSendCard(card));
  const answer = (await prompt(chat, "Send? [y]es, [a]llow this tool from now on, [n]o, or a reason to deny: ")) ?? "";
  if (/^y(es)?$/i.test(answer)) return { kind: "send" };
  if (/^a(llow)?$/i.test(answer)) return { kind: "allow" };
  return { kind: "deny", reason: /^no?$/i.test(answer) ? undefined : answer };
}

function withoutConsent(policy: ApprovePolicy, { recipient }: SendEntry): Consent {
  const why = policy === "none" ? "--approve none asks nothing." : NO_TERMINAL;
  const remedy = recipient.changedParameters
    ? "The server has changed how it describes the tool, so it must be allowed again."
    : "A connector's tool needs its own approval, which --allow-tool gives and --approve all does not.";
  return { kind: "deny", reason: `${why} ${remedy}` };
}

async function askAnswer(chat: Chat, { question, options }: QuestionEntry): Promise<string> {
  report([question, ...options.map((option, index) => `  ${index + 1}. ${option}`)].join("\n"));
  const answer = await prompt(chat, "Your answer: ");
  return options[Number(answer) - 1] ?? (answer || NOBODY_TO_ASK);
}

/** Answers the conversation's cards and questions: by the policy, or at the terminal if there is one. */
export function answerCards(chat: Chat, policy: ApprovePolicy, canAsk = hasTerminal()): void {
  const answered = new Set<string>();
  const asks = canAsk && policy !== "none";
  chat.setApproveAll(policy === "all");
  if (!canAsk) chat.setUnattended();
  chat.entries.listen(async () => {
    const open = chat.entries
      .get()
      .find((entry) => "status" in entry && entry.status === "waiting" && !answered.has(entry.id));
    // A person should see the consequences before being asked.
    if (!open || (asks && open.kind === "card" && open.effect?.state === "working")) return;
    answered.add(open.id);
    if (open.kind === "card")
      chat.decide(open.id, asks ? await askDecision(chat, open) : denial(policy, open, NO_TERMINAL));
    if (open.kind === "send")
      chat.permits.decide(open.id, asks ? await askConsent(chat, open) : withoutConsent(policy, open));
    if (open.kind === "question") chat.answer(open.id, canAsk ? await askAnswer(chat, open) : NOBODY_TO_ASK);
  });
}
