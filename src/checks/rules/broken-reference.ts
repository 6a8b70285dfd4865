import { brokenIn, fixFromNeighbours } from "../evidence/broken.ts";
import { defineRule, listed } from "../rule.ts";

export const brokenReference = defineRule({
  name: "broken-reference",
  needs: "values",
  isIndirect: true,
  *find(scan, { change }) {
    const used = new Set<string>();
    for (const fill of scan.fills) {
      const broken = brokenIn(fill);
      if (!broken) continue;
      for (const { text } of fill.block.refers.unresolved) used.add(text);
      // An add-in can supply a name that the workbook does not define.
      const mayBeSupplied = fill.block.refers.unresolved.every(({ kind }) => kind === "missing-name");
      const message = `This refers to ${broken}.`;
      yield {
        severity: mayBeSupplied ? "warning" : "error",
        areas: [fill.block],
        message,
        ...fixFromNeighbours(scan, fill),
      };
    }
    const names = scan.snapshot.names.filter(
      ({ name, formula, hidden }) => !hidden && !used.has(name) && formula.includes("#REF!"),
    );
    if (names.length === 0) return;
    const message = `These defined names point to deleted cells, though no formula uses them: ${listed([...new Set(names.map(({ name }) => name))])}.`;
    yield { severity: change ? "warning" : "note", areas: [], message };
  },
});
