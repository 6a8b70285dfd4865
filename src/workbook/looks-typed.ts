import { parseDate, parseTime, parseValue } from "numfmt";

/** What Excel would make of this text if it were typed, when that is anything but text. */
export function looksTyped(
  text: string,
): "a formula" | "a number" | "a date" | "TRUE or FALSE" | "an error" | undefined {
  if (text.startsWith("=")) return "a formula";
  if (/^#(N\/A|[A-Z/0]+[!?])$/i.test(text)) return "an error";
  const parsed = parseValue(text);
  if (!parsed) return undefined;
  if (typeof parsed.value === "boolean") return "TRUE or FALSE";
  return parseDate(text) || parseTime(text) ? "a date" : "a number";
}
