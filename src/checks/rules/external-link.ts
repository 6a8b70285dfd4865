import { defineRule } from "../rule.ts";

export const externalLink = defineRule({
  name: "external-link",
  needs: "values",
  *find(scan) {
    const areas = scan.graph.blocks().filter(({ refers }) => refers.unresolved.some(({ kind }) => kind === "external"));
    const message =
      "These formulas read other workbooks, and show whatever those held when the links were last updated.";
    if (areas.length > 0) yield { severity: "note", areas, message };
  },
});
