import { someOf } from "../../base/wording.ts";
import { defineRule } from "../rule.ts";

const MOST_NAMED = 6;

export const readBack = defineRule({
  name: "read-back",
  needs: "change",
  *find(_, { change: { mismatches } }) {
    const message = `${someOf(mismatches, MOST_NAMED)} read back differently from what was written.`;
    if (mismatches.length > 0) yield { severity: "note", areas: [], message };
  },
});
