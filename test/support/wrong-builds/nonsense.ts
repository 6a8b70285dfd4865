/** These read their quoted arguments as codes or addresses. */
const TAKES_CODES = /\b(?:TEXT|DATEDIF|INDIRECT|CELL|CONVERT)\(/i;
const TO_CYRILLIC = { upper: 0x410 - 0x41, lower: 0x430 - 0x61 };

/** Letter for letter and in the same order, so that keys still match and sorted lists stay sorted. */
const nonsense = (text) =>
  text.replace(/[a-z]/gi, (letter) =>
    String.fromCharCode(letter.charCodeAt(0) + TO_CYRILLIC[letter < "a" ? "upper" : "lower"]),
  );

function cellInNonsense(cell) {
  const { value, formula } = cell;
  return {
    ...cell,
    ...(typeof value === "string" && { value: nonsense(value) }),
    ...(formula && !TAKES_CODES.test(formula) && { formula: formula.replace(/"[^"]*"/g, nonsense) }),
  };
}

const mapValues = (map, change) => new Map([...map].map(([key, value]) => [key, change(value)]));

/** The workbook with no word that any lexicon knows, in a cell or in a formula. Sheets and names keep theirs. */
export const inNonsense = (snapshot) => ({
  ...snapshot,
  sheets: snapshot.sheets.map((sheet) => ({
    ...sheet,
    rows: mapValues(sheet.rows, (row) => mapValues(row, cellInNonsense)),
  })),
});

/** A request keeps its addresses and the letters that are part of a figure, such as the k of 45k. */
const requestInNonsense = (words) => words.replace(/(?<![\w!])[a-z]+(?![\w!])/gi, nonsense);

export const workInNonsense = (work) => ({
  ...work,
  before: inNonsense(work.before),
  after: inNonsense(work.after),
  asked: work.asked && { ...work.asked, words: requestInNonsense(work.asked.words) },
});
