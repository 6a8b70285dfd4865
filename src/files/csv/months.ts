import { once, range } from "es-toolkit";

const LANGUAGES = "en de de-AT fr es it pt nl sv da nb pl cs tr ru uk".split(" ");

const keyOf = (name: string): string => name.toLowerCase().replace(/\.$/, "");

const months = once(() => {
  const names = new Map<string, number>([
    ["sept", 9],
    ["mrz", 3],
  ]);
  for (const language of LANGUAGES) {
    for (const month of ["long", "short"] as const) {
      // Slavic names change their ending after a day.
      for (const day of [undefined, "numeric"] as const) {
        const format = new Intl.DateTimeFormat(language, { month, day, timeZone: "UTC" });
        for (const index of range(12)) {
          const name = format.formatToParts(Date.UTC(2001, index)).find(({ type }) => type === "month")?.value ?? "";
          if (!names.has(keyOf(name))) names.set(keyOf(name), index + 1);
        }
      }
    }
  }
  return names;
});

/** From 1, for a month's number or its name in a European language. */
export const monthNumber = (text: string): number | undefined =>
  /^\d/.test(text) ? Number(text) : months().get(keyOf(text));
