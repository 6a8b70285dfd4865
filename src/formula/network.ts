import { isWhitespace, type Token, tokenize, tokenTypes } from "@borgar/fx";

/** Functions that reach beyond the workbook as they calculate, in Excel or in another program that opens its files. */
export const NETWORK_FUNCTIONS: ReadonlySet<string> = new Set(
  `WEBSERVICE IMAGE RTD DDE CALL REGISTER REGISTER.ID EVALUATE EXEC SQL.REQUEST STOCKHISTORY TRANSLATE DETECTLANGUAGE COPILOT PY
  IMPORTTEXT IMPORTCSV IMPORTDATA IMPORTFEED IMPORTHTML IMPORTRANGE IMPORTXML GOOGLEFINANCE GOOGLETRANSLATE
  CUBEKPIMEMBER CUBEMEMBER CUBEMEMBERPROPERTY CUBERANKEDMEMBER CUBESET CUBEVALUE`.split(/\s+/),
);

/** One way in which a formula leads out of the workbook. */
export type Outlet =
  | { readonly kind: "function"; readonly name: string }
  | { readonly kind: "link" | "dde" }
  /** `file` is the other workbook, with its path, in lowercase. */
  | { readonly kind: "file"; readonly file: string };

/** Every outlet needs one of these in its text, so most formulas are never tokenised. */
const POSSIBLE = new RegExp(`[|[\\\\]|[/.].*!|HYPERLINK|INDIRECT|${[...NETWORK_FUNCTIONS].join("|")}`, "is");
const PATH = /^"\s*'?(\\\\|\/\/|(?!https?:|mailto:)[a-z][a-z-]+:)/i;
const OTHER_FILE = /\[.*\]|\\|:\/\//s;

/** Without its sheet, and without the prefixes that files put before newer functions. */
export const bareName = (text: string): string =>
  text
    .replace(/^.*!/s, "")
    .replace(/^(_xl[a-z]+\.|COM\.MICROSOFT\.)+/i, "")
    .toUpperCase();

export const significantTokens = (formula: string): Token[] =>
  tokenize(formula).filter((token) => !isWhitespace(token));

/** Text, a quoted prefix, a plain prefix, or a table's column, whichever comes first. fx splits a path at its colon. */
const PREFIXES = /"(?:[^"]|"")*"|'((?:[^']|'')*)'(?=\s*!)|((?:\[[^[\]]*\])?[\p{L}\p{N}_.\\:]*)!|\[(?:'.|[^[\]'])*\]/gsu;

function filesIn(formula: string): Outlet[] {
  return [...formula.matchAll(PREFIXES)].flatMap(([, quoted, plain]): Outlet[] => {
    const file = (quoted ?? plain ?? "").replace(/\][^\]]*$/, "]").toLowerCase();
    return /[[\\/]|\.(xl[a-z]{1,2}|csv|ods)$/.test(file) ? [{ kind: "file", file }] : [];
  });
}

function outletAt(tokens: readonly Token[], index: number): Outlet | undefined {
  const [token, next, argument, after] = tokens.slice(index, index + 4);
  if (!token || token.type === tokenTypes.STRING) return undefined;
  if (token.type === tokenTypes.UNKNOWN && token.value.includes("|")) return { kind: "dde" };
  // A function can be passed by its bare name, as in MAP(A1:A9,WEBSERVICE), so a call is not required.
  const name = next?.value === "!" ? "" : bareName(token.value);
  if (NETWORK_FUNCTIONS.has(name)) return { kind: "function", name };
  if (name === "INDIRECT") {
    const path = tokens.find(
      ({ type, value }) => type === tokenTypes.STRING && OTHER_FILE.test(value) && !/^"R\[?-?\d*\]?C/i.test(value),
    );
    return path && { kind: "file", file: path.value.slice(1, -1).toLowerCase() };
  }
  if (name !== "HYPERLINK") return undefined;
  const isLiteral = next?.value === "(" && argument?.type === tokenTypes.STRING && /^[,)]$/.test(after?.value ?? "");
  return isLiteral && !PATH.test(argument.value) ? undefined : { kind: "link" };
}

export function outletsOf(formula: string): Outlet[] {
  if (!POSSIBLE.test(formula)) return [];
  const tokens = significantTokens(formula);
  return [...filesIn(formula), ...tokens.flatMap((_, index) => outletAt(tokens, index) ?? [])];
}
