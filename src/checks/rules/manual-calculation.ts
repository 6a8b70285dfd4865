import { defineRule } from "../rule.ts";

export const manualCalculation = defineRule({
  name: "manual-calculation",
  needs: "values",
  *find({ snapshot, fills }) {
    const { mode } = snapshot.calculation;
    if (mode === "manual") {
      const message =
        "Calculation is manual, so the values shown, and the findings that rest on them, may be out of date.";
      yield { severity: "note", areas: [], message };
    }
    const tables = fills
      .filter(({ formula }) => formula.pattern.startsWith("=TABLE("))
      .map(({ block }) => block.fills ?? block);
    if (mode === "automaticExceptTables" && tables.length > 0) {
      yield {
        severity: "note",
        areas: tables,
        message: "Data tables are calculated only on request, so these may be out of date.",
      };
    }
  },
});
