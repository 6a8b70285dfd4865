import { escapeRegExp } from "es-toolkit";

export const hasWildcards = (text: string): boolean => /[*?]|~~/.test(text);

/** Tests text against `*`, `?` and the escape `~`, ignoring case. */
export function wildcardTest(pattern: string): (value: unknown) => boolean {
  const segments = [""];
  for (const [token] of pattern.matchAll(/~[*?~]|./gsu)) {
    if (token === "*") segments.push("");
    else {
      const literal = escapeRegExp(token.replace(/^~(?=.)/, ""));
      segments[segments.length - 1] += token === "?" ? "." : literal;
    }
  }
  const [first, ...others] = segments;
  const last = others.pop();
  // A lookahead never backtracks, so many stars cannot take exponential time.
  const middle = others.map((segment, index) => `(?=(.*?${segment}))(?:\\${index + 1})`).join("");
  const expression = new RegExp(`^${first}${middle}${last === undefined ? "" : `.*${last}`}$`, "isu");
  return (value) => typeof value === "string" && expression.test(value);
}
