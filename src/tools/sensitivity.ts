import { z } from "zod";
import type { Assignment } from "../analysis/saved/sensitivities.ts";
import { areaOf, type CellAddress, cornerOf, formatArea, formatCell } from "../formula/address.ts";
import { sizeOf } from "../formula/rect.ts";
import { refuse } from "../workbook/errors.ts";
import { resolveArea } from "../workbook/resolve.ts";
import type { Snapshot } from "../workbook/snapshot.ts";

const MOST_CASES = 400;

export const sensitivityInput = z.object({
  output: z.string(),
  down_input: z.string(),
  down_values: z.array(z.number()),
  across_input: z.string().optional(),
  across_values: z.array(z.number()).optional(),
});

interface Axis {
  readonly cell: CellAddress;
  readonly values: readonly number[];
}

export interface Sensitivity {
  readonly output: CellAddress;
  readonly down: Axis;
  readonly across?: Axis;
}

function resolveCell(snapshot: Snapshot, text: string): CellAddress {
  const area = resolveArea(snapshot, text);
  if (sizeOf(area) > 1) refuse(`${formatArea(area)} is a range. Give one cell.`);
  return cornerOf(area);
}

export function resolveSensitivity(snapshot: Snapshot, given: z.infer<typeof sensitivityInput>): Sensitivity {
  const axis = (side: string, input: string | undefined, values: readonly number[] = []): Axis => {
    if (!input || values.length === 0) refuse(`Give both ${side}_input and ${side}_values.`);
    return { cell: resolveCell(snapshot, input), values };
  };
  const down = axis("down", given.down_input, given.down_values);
  const isTwoWay = given.across_input || given.across_values?.length;
  const across = isTwoWay ? axis("across", given.across_input, given.across_values) : undefined;
  if (across && formatCell(across.cell) === formatCell(down.cell))
    refuse(`${formatCell(down.cell)} is both inputs. Give two different cells, or leave across out.`);
  if (down.values.length * (across?.values.length ?? 1) > MOST_CASES)
    refuse(`A sensitivity has at most ${MOST_CASES} results. Give fewer values.`);
  return { output: resolveCell(snapshot, given.output), down, across };
}

/** In reading order. */
export function casesOf({ down, across }: Sensitivity): Assignment[][] {
  const assignments = ({ cell, values }: Axis) => values.map((value) => ({ area: areaOf(cell), value }));
  return assignments(down).flatMap((first) =>
    across ? assignments(across).map((second) => [first, second]) : [[first]],
  );
}
