/** As in "1 cell" or "1,200 cells". */
export const counted = (count: number, noun: string, plural = `${noun}s`): string =>
  `${count.toLocaleString("en-US")} ${count === 1 ? noun : plural}`;

/** As in "Explore, Audit and Builder". */
export const withAnd = (items: readonly string[]): string => new Intl.ListFormat("en-GB").format(items);

export const capitalized = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** The facts that are present, on one line. */
export const dotted = (...facts: readonly (string | false | undefined)[]): string => facts.filter(Boolean).join(" · ");
