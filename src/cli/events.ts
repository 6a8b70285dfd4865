import { costOf } from "../agent/cost.ts";
import { type Entry, entriesOf, MAIN_THREAD } from "../agent/entries.ts";
import type { Severity } from "../checks/finding.ts";
import { formatArea } from "../formula/address.ts";

type Event = { readonly type: string } & Record<string, unknown>;

const WEIGHTS: Readonly<Record<Severity, string>> = { error: "certain", warning: "judgment", note: "suspicion" };

/** What `--json` says of an entry, once it has something to say. These shapes are a public format. */
export function eventOf(entry: Entry, all: readonly Entry[]): Event | undefined {
  const agent = entriesOf(all, "subagent").find(({ id }) => id === entry.thread)?.name ?? MAIN_THREAD;
  switch (entry.kind) {
    case "user":
      return { type: "user", text: entry.text };
    case "reply":
      return entry.withheld || entry.text === "" ? undefined : { type: "text", agent, text: entry.text };
    case "call": {
      const { call, outcome } = entry;
      return (
        outcome && {
          type: "tool",
          agent,
          name: call.name,
          arguments: call.arguments,
          status: outcome.status,
          result: outcome.text,
        }
      );
    }
    case "subagent": {
      const { name, role, task, model, ending } = entry;
      const report = entry.withheld ? undefined : entry.report;
      const cost = ending && costFields(all.filter(({ thread }) => thread === entry.id));
      return { type: "subagent", name, role, task, model, status: ending ?? "started", report, cost };
    }
    case "card": {
      const { proposer, preview, notes, warnings, cautions, effect, status, detail, approval } = entry;
      const isOpen =
        status === "queued" || status === "waiting" || status === "applying" || effect?.state === "working";
      return isOpen
        ? undefined
        : {
            type: "card",
            proposer,
            ...preview,
            notes,
            warnings,
            cautions,
            effect,
            status,
            detail,
            approvedBy: approval?.by,
          };
    }
    case "send": {
      const { recipient, input, status, detail, approval, attached } = entry;
      const { server, address, tool } = recipient;
      return status === "queued" || status === "waiting" || status === "sending"
        ? undefined
        : { type: "send", server, address, tool, arguments: input, status, detail, approvedBy: approval?.by, attached };
    }
    case "round": {
      const { round, stage, sections, examination, pictures, review, problems } = entry;
      const found = {
        sections,
        facts: examination?.findings.map((finding) => ({ ...finding, weight: WEIGHTS[finding.severity] })),
        screenshots: pictures.map(({ area }) => formatArea(area)),
        review,
        problems,
      };
      return { type: "verification", round, stage, ...(stage === "done" && found) };
    }
    case "summary": {
      const { kind, ...record } = entry.verdict;
      return { type: "summary", text: entry.text, verdict: kind, ...record };
    }
    case "plan":
      return { type: "plan", ...entry.plan, review: entry.review, reviewProblem: entry.reviewProblem };
    case "checklist":
      return { type: "checklist", steps: entry.checklist };
    case "question":
      return entry.status === "waiting"
        ? undefined
        : { type: "question", question: entry.question, answer: entry.answer };
    case "notice":
      return { type: "notice", tone: entry.tone, text: entry.text };
    case "briefing":
    case "compaction":
      return undefined;
  }
}

/** A figure that is not wholly known is null, never zero. */
export function costFields(entries: readonly Entry[]) {
  const { requests, inputTokens, cachedTokens, outputTokens, dollars, unpricedRequests, unmeteredRequests } =
    costOf(entries);
  const metered = (tokens: number) => (unmeteredRequests > 0 && unmeteredRequests === requests ? null : tokens);
  return {
    requests,
    inputTokens: metered(inputTokens),
    cachedTokens: metered(cachedTokens),
    outputTokens: metered(outputTokens),
    dollars: unpricedRequests > 0 ? null : dollars,
  };
}
