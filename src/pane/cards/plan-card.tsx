import type { PlanEntry } from "../../agent/entries.ts";
import { counted } from "../../base/wording.ts";
import { Subagents } from "../chat/subagents.tsx";
import { useAssistant, useStore } from "../context.ts";
import { Callout } from "../parts/callout.tsx";
import { Disclosure } from "../parts/disclosure.tsx";
import type { MarkKind } from "../parts/mark.tsx";
import { Markdown } from "../prose/markdown.tsx";
import { useSharedStyles } from "../styles.ts";
import { CardButton } from "./card-button.tsx";
import { CardFrame } from "./card-frame.tsx";
import { ReviewBody } from "./review-body.tsx";

const STATES: Readonly<Record<PlanEntry["status"], { mark: MarkKind; subtitle: string }>> = {
  open: { mark: "plan", subtitle: "Plan · nothing has been changed" },
  reviewing: { mark: "working", subtitle: "Plan · being reviewed" },
  promoted: { mark: "success", subtitle: "Plan · promoted to Work" },
  superseded: { mark: "stopped", subtitle: "Plan · replaced by a later one" },
};

const numbered = (steps: readonly string[]) =>
  steps.map((step, index) => `${index + 1}. ${step.replaceAll("\n", "\n    ")}`).join("\n");

export function PlanCard({ entry }: { entry: PlanEntry }) {
  const shared = useSharedStyles();
  const { chat } = useAssistant();
  const running = useStore(chat.running);
  const { id, plan, status, review, reviewProblem } = entry;
  const isSettled = status === "promoted" || status === "superseded";
  const hasAdvice = review && review.concerns.length + review.suggestions.length > 0;
  const body = (
    <>
      <Markdown text={plan.summary} />
      {plan.steps.length > 0 && <Markdown text={numbered(plan.steps)} />}
      <Subagents parent={id} />
      {review && <ReviewBody review={review} />}
      {reviewProblem && <Callout tone="warning">{reviewProblem}</Callout>}
    </>
  );
  return (
    <CardFrame entryId={id} title={plan.title} awaited={status === "open"} {...STATES[status]}>
      {isSettled ? <Disclosure summary={counted(plan.steps.length, "step")}>{body}</Disclosure> : body}
      {status === "open" && (
        <div className={shared.row}>
          <CardButton appearance="primary" disabled={running} onPress={() => chat.promotePlan(id)}>
            Promote to Work
          </CardButton>
          {hasAdvice && (
            <CardButton disabled={running} onPress={() => chat.revisePlan(id)}>
              Revise the plan
            </CardButton>
          )}
          {!review && (
            <CardButton disabled={running} onPress={() => chat.reviewPlan(id)}>
              Request review
            </CardButton>
          )}
        </div>
      )}
    </CardFrame>
  );
}
