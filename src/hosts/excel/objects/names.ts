import type { SetName } from "../../../workbook/edits/workbook.ts";
import { type Link, noResult } from "../link.ts";

const namesFor = ({ workbook }: Excel.RequestContext, { sheet }: SetName) =>
  sheet === undefined ? workbook.names : workbook.worksheets.getItem(sheet).names;

export async function setName(link: Link, edit: SetName, signal: AbortSignal | undefined): Promise<void> {
  const { name, sheet, definition } = edit;
  const exists = await link.batch((context) => {
    const found = namesFor(context, edit).getItemOrNullObject(name).load("scope");
    // Asked for a name in one scope, Excel may answer with its namesake in the other.
    return () => !found.isNullObject && (found.scope === "Worksheet") === (sheet !== undefined);
  }, signal);
  await link.batch((context) => {
    const names = namesFor(context, edit);
    context.trace(`${definition ? "define" : "delete"} the name ${name}`);
    if (definition) {
      const item = exists ? names.getItem(name) : names.add(name, definition.formula);
      if (exists) item.formula = definition.formula;
      item.visible = !definition.hidden;
    } else if (exists) names.getItem(name).delete();
    return noResult;
  }, signal);
}
