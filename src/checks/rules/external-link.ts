import type { Rule } from "../fault.ts";

export const externalLink: Rule = {
  name: "external-link",
  *find(scan) {
    const areas = scan.graph.blocks().filter(({ refers }) => refers.unresolved.some(({ kind }) => kind === "external"));
    const message =
      "These formulas read other workbooks, and show whatever those held when the links were last updated.";
    if (areas.length > 0) yield { severity: "note", areas, message };
  },
};
