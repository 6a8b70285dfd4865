/** As in "1 cell" or "1,200 cells". */
export const counted = (count: number, noun: string, plural = `${noun}s`): string =>
  `${count.toLocaleString("en-US")} ${count === 1 ? noun : plural}`;

/** As in "Explore, Audit and Builder". */
export const withAnd = (items: readonly string[]): string => new Intl.ListFormat("en-GB").format(items);

export const capitalized = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** The facts that are present, on one line. */
export const dotted = (...facts: readonly (string | false | undefined)[]): string => facts.filter(Boolean).join(" · ");

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** The first items, and how many more there are. */
export function someOf(items: readonly string[], most = 6, separator = ", "): string {
  const shown = items.slice(0, most).join(separator);
  return items.length > most ? `${shown} and ${items.length - most} more` : shown;
}

/** Never ends in half a character, which providers refuse. */
export const firstCharacters = (text: string, most: number): string =>
  text.slice(0, most).replace(/[\uD800-\uDBFF]$/, "");
