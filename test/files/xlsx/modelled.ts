import { inOrder } from "../../support/arbitrary-edits.ts";

/** The errors that a file holds as no result. */
const NEWER_ERROR = /^#(SPILL|CALC)!/;
/** Ids and sources are a host's own, and a mode may change where it makes no difference. */
const UNMODELLED = ["id", "source", "partial", "mode", "uncalculated"];

function plain(key, item) {
  if (item instanceof Map) return Object.fromEntries(item);
  if (key === "value" && NEWER_ERROR.test(item?.error)) return null;
  const isUnmodelled = UNMODELLED.includes(key) && !["array", "data-table"].includes(item);
  return isUnmodelled ? undefined : item;
}

/** What a file has to give back of a snapshot, as plain data. */
export const modelled = (snapshot) => ({
  ...JSON.parse(JSON.stringify(inOrder(snapshot), plain)),
  calculation: snapshot.calculation,
});
