import type { Review } from "../../agent/entries.ts";
import { useSharedStyles } from "../styles.ts";
import { Points } from "./points.tsx";

export function ReviewBody({ review: { correct, concerns, suggestions } }: { review: Review }) {
  const shared = useSharedStyles();
  return (
    <div className={shared.stack}>
      {concerns.length === 0 && <p className={shared.muted}>The Reviewer raised no concerns.</p>}
      <Points title="Concerns" mark="warning" points={concerns.filter(({ needsJudgment }) => !needsJudgment)} />
      <Points
        title="For your judgment"
        mark="judgment"
        points={concerns.filter(({ needsJudgment }) => needsJudgment)}
      />
      <Points title="Suggestions" mark="info" points={suggestions} />
      <Points title="Correct" mark="done" points={correct} />
    </div>
  );
}
