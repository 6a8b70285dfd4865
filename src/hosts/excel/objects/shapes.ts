import { someOf } from "../../../base/wording.ts";
import { WHOLE_SHEET } from "../../../formula/rect.ts";
import type { Unread } from "../../../workbook/snapshot.ts";
import { unlessRefused } from "../failure.ts";
import type { SheetOutline } from "../outline.ts";
import type { Queries } from "../queries.ts";

function queueShapeNames({ shapes }: Excel.Worksheet): () => string[] {
  shapes.load("items/name");
  return () => shapes.items.map(({ name }) => name);
}

/** Shapes are only noticed: a reader hears of them, and so does the card of a deletion that may take one. */
export async function noticeShapes(
  questions: Queries,
  { id, name, objects }: SheetOutline["settings"],
): Promise<Unread[]> {
  const all = await unlessRefused(questions.ask(id, queueShapeNames, "shapes"));
  const names = all?.filter((shape) => !objects.some((chart) => chart.name === shape));
  if (names?.length === 0) return [];
  const reason = names ? `its shapes and pictures (${someOf(names)})` : "any shapes and pictures";
  return [{ area: { sheet: name, ...WHOLE_SHEET }, reason, what: "shapes" }];
}
