// Markdown would read a formula's punctuation as its own, and a table splits at `|` even inside backticks. So while the
// text is parsed, that punctuation is swapped for the 32 noncharacters that Unicode keeps for a program's own use.
const PUNCTUATION = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~";
const FIRST_MASK = 0xfdd0;
const MASK = /[\ufdd0-\ufdef]/g;

const mask = (text: string): string =>
  text.replace(/[!-/:-@[-`{-~]/g, (mark) => String.fromCharCode(FIRST_MASK + PUNCTUATION.indexOf(mark)));

export const unmask = (text: string): string =>
  text.replace(MASK, (mark) => PUNCTUATION.charAt(mark.charCodeAt(0) - FIRST_MASK));

/** A web address, to be passed over, or where a formula may start: at `=`, or at a function's name. */
const START = /(https?:\/\/[^\s|]+)|=(?: (?![_[]))?|(?<![A-Za-z\d.])(?=[A-Z][A-Z\d.]+\()/g;
const TEXT = /"(?:[^"]|"")*(?:"|$)/y;
const SHEET = /'(?:[^']|''){1,260}'!/y;
const WORD = /(?:[\p{L}\p{N}_.$!:#@%]|\\(?=\p{L}))+/uy;
const SIGNS = /[-+]*/y;
/** `*` with a space on one side only is Markdown's. */
const OPERATOR = /\*| \* | ?(?:<>|[<>]=?|[-+/^&=]) ?/y;
/** No formula has these outside its strings, so they end one whose bracket is never closed. */
const MARKDOWN = /\*\*|[`|]|\\[*_]/y;

function after(pattern: RegExp, line: string, at: number): number | undefined {
  pattern.lastIndex = at;
  return pattern.test(line) ? pattern.lastIndex : undefined;
}

function afterBrackets(line: string, start: number): number | undefined {
  if (!/[([{]/.test(line.charAt(start))) return undefined;
  let [at, depth, columns] = [start, 0, 0];
  do {
    const mark = line.charAt(at);
    if (columns === 0 && after(MARKDOWN, line, at)) break;
    if ("([{".includes(mark)) depth++;
    if (")]}".includes(mark)) depth--;
    columns += Number(mark === "[") - Number(mark === "]");
    // In a table column's name a quote is a letter, and an apostrophe escapes the next one.
    if (columns > 0) at += mark === "'" ? 2 : 1;
    else at = after(TEXT, line, at) ?? after(SHEET, line, at) ?? at + 1;
  } while (depth > 0 && at < line.length);
  return at;
}

function afterOperand(line: string, start: number): number | undefined {
  const part = (at: number) => after(WORD, line, at) ?? after(SHEET, line, at) ?? afterBrackets(line, at);
  const first = after(SIGNS, line, start) ?? start;
  let end: number | undefined;
  for (let next = part(first); next !== undefined; next = part(next)) end = next;
  return end ?? after(TEXT, line, first);
}

/** Operands with operators between them, as far as they go. The formula's parser cannot say where prose resumes. */
function afterFormula(line: string, start: number): number | undefined {
  let end: number | undefined;
  for (let next = afterOperand(line, start); next !== undefined; ) {
    end = next;
    const operand = after(OPERATOR, line, end);
    next = operand === undefined ? undefined : afterOperand(line, operand);
  }
  return end;
}

function maskLine(line: string): string {
  const isTableRow = line.trimStart().startsWith("|");
  let [masked, done] = ["", 0];
  for (const { 0: opening, 1: address, index } of line.matchAll(START)) {
    const start = index + opening.length;
    const end = address || index < done ? undefined : afterFormula(line, start);
    if (end === undefined) continue;
    let formula = line.slice(start, end);
    // What opened just before the formula is closed by Markdown, not by the formula.
    const opener = line.charAt(index - 1);
    if (opener === "`") formula = formula.split("`", 1).join();
    if (opener === "_") formula = formula.replace(/_{1,3}([.:!]?)$/, "");
    masked += line.slice(done, start) + mask(isTableRow ? formula.replaceAll("\\|", "|") : formula);
    done = start + formula.length;
  }
  return masked + line.slice(done);
}

/** Hides each formula from Markdown. `unmask` brings it back, exactly as it was written. */
export const maskFormulas = (text: string): string => text.replace(MASK, "\ufffd").replace(/^.+$/gm, maskLine);
