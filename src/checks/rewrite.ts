import { isRange, parseA1Ref, type RangeA1, stringifyA1Ref, tokenize } from "@borgar/fx";
import { type Area, type CellAddress, parseArea, sameName } from "../formula/address.ts";
import { covers } from "../formula/rect.ts";

/** The formula with every reference to exactly `area` changed. Undefined if it reaches the area by a name. */
export function withReference(
  formula: string,
  home: CellAddress,
  area: Area,
  change: Partial<RangeA1>,
): string | undefined {
  const rewritten = tokenize(formula)
    .map((token) => {
      const named = isRange(token) ? parseArea(token.value.replaceAll("$", ""), home.sheet) : undefined;
      const isSame = named && sameName(named.sheet, area.sheet) && covers(named, area) && covers(area, named);
      const parsed = isSame ? parseA1Ref(token.value) : undefined;
      if (!parsed || !("range" in parsed)) return token.value;
      return stringifyA1Ref({ ...parsed, range: { ...parsed.range, ...change } });
    })
    .join("");
  return rewritten === formula ? undefined : rewritten;
}

/** The formula with the argument at `index`, the last, set in its call of a function. Undefined unless there is one call. */
export function withLastArgument(formula: string, name: string, index: number, argument: string): string | undefined {
  const tokens = tokenize(formula).map(({ value }) => value);
  const isName = (token: string) => token.toUpperCase() === name;
  const start = tokens.findIndex(isName);
  if (start < 0 || start !== tokens.findLastIndex(isName)) return undefined;
  const commas: number[] = [];
  let [end, depth] = [start, 0];
  do {
    const token = tokens[++end] ?? ")";
    depth += Number(token === "(" || token === "{") - Number(token === ")" || token === "}");
    if (token === "," && depth === 1) commas.push(end);
  } while (depth > 0);
  return [...tokens.slice(0, commas[index - 1] ?? end), ",", argument, ...tokens.slice(end)].join("");
}
