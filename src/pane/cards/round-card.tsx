import { ProgressBar } from "@fluentui/react-components";
import type { RoundEntry } from "../../agent/entries.ts";
import { counted } from "../../base/wording.ts";
import { STAGE_NAMES } from "../chat/status.ts";
import { Subagents } from "../chat/subagents.tsx";
import type { MarkKind } from "../parts/mark.tsx";
import { Pictures } from "../parts/pictures.tsx";
import { CellLinks } from "../prose/cell-links.tsx";
import { useSharedStyles } from "../styles.ts";
import { CardFrame } from "./card-frame.tsx";
import { Points } from "./points.tsx";

const STEPS: readonly RoundEntry["stage"][] = ["checking", "looking", "reviewing"];

/** Only the summary gives a verdict, so a round never shows as passed. */
function standingOf({ stage, problems, outdated }: RoundEntry): { mark: MarkKind; subtitle: string } {
  const step = STEPS.indexOf(stage);
  if (step >= 0) return { mark: "working", subtitle: `Step ${step + 1} of ${STEPS.length}: ${STAGE_NAMES[stage]}` };
  if (outdated) return { mark: "warning", subtitle: "The workbook changed meanwhile" };
  if (problems.length > 0) return { mark: "warning", subtitle: `Found ${counted(problems.length, "problem")}` };
  return stage === "interrupted"
    ? { mark: "stopped", subtitle: "Interrupted" }
    : { mark: "done", subtitle: "Finished" };
}

export function RoundCard({ entry }: { entry: RoundEntry }) {
  const shared = useSharedStyles();
  const step = STEPS.indexOf(entry.stage);
  return (
    <CardFrame entryId={entry.id} title={`Verification, round ${entry.round}`} {...standingOf(entry)}>
      {step >= 0 && <ProgressBar value={step + 0.5} max={STEPS.length} aria-label="Verification" />}
      {entry.pictures.length === 0 && entry.sections.length > 0 && (
        <p className={shared.muted}>
          <CellLinks addresses={entry.sections} />
        </p>
      )}
      <Pictures pictures={entry.pictures} />
      <Subagents parent={entry.id} />
      <Points title="Problems" mark="warning" points={entry.problems} />
    </CardFrame>
  );
}
