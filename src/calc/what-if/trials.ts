import { keyOutputsIn } from "../../analysis/structure/key-outputs.ts";
import type { JobOptions } from "../../base/job.ts";
import { type CellAddress, formatCell } from "../../formula/address.ts";
import { type Copy, predictionOf } from "./copy.ts";
import { assertionsFailedBy, checksFailedBy, errorsAmong, movedIn } from "./effect.ts";
import { endsAmong } from "./outputs.ts";
import type { Trials, WhatIf } from "./questions.ts";
import { allowedBy } from "./validation.ts";

const MOST_OUTPUTS = 6;

function keyOutputsReached(copy: Copy, { cases }: WhatIf): CellAddress[] {
  const { snapshot, graph } = copy;
  const reached = graph.downstream(cases.flat().map(({ area }) => area));
  const named = keyOutputsIn(snapshot, graph, reached, MOST_OUTPUTS);
  const corners = reached.map(({ sheet, bottom, right }) => ({ sheet, row: bottom, column: right }));
  return (named.length > 0 ? named : endsAmong(copy, corners, MOST_OUTPUTS)).map(({ cell }) => cell);
}

export function runTrials(copy: Copy, question: WhatIf, { signal, onProgress }: JobOptions = {}): Trials {
  const outputs = question.outputs.length > 0 ? question.outputs : keyOutputsReached(copy, question);
  const trials = question.cases.map((assignments, index) => {
    signal?.throwIfAborted();
    onProgress?.(index / question.cases.length);
    const scenario = copy.assigned(assignments);
    const changes = movedIn(scenario);
    const refusal = copy.refusalOf(assignments);
    return {
      invalid: refusal && { cell: formatCell(refusal.cell), allowed: allowedBy(refusal.rule) },
      outputs: outputs.map((cell) => predictionOf(scenario, cell)),
      newErrors: errorsAmong(changes),
      failingChecks: [
        ...checksFailedBy(changes, (cell) => copy.checkAt(cell)),
        ...assertionsFailedBy(copy, copy.assertionsWith(assignments)),
      ],
    };
  });
  const present = copy.edited([]);
  return { outputs, present: outputs.map((cell) => predictionOf(present, cell)), trials };
}
