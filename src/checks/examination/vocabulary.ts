// What labels say about a figure's role. These words only ever decide a fact's weight, and they are English.

/** A figure that is there only to be read. */
export const NOTE =
  /\b(?:memo|note|of which|thereof|for (?:information|comparison)|reference|info|benchmark|peer|industry|comparable|prior|previous|last year|actuals?|reported|audited|historic(?:al)?|guidance|consensus|quoted|control|per (?:the )?(?:bank|statement|ledger|invoice|accounts|source)|not (?:yet )?(?:used|wired|linked|modelled)|unused|later|future use|placeholder|version|tb[cd])\b/i;

const LIMIT = /\b(?:target|hurdle|required|expected|minimum|maximum|min|max|limit|covenant|threshold)\b/i;

/** A figure that is rightly typed, whatever result it is named after. */
export const ASIDE = new RegExp(`${NOTE.source}|${LIMIT.source}`, "i");

/** A driver or a ratio, which no total takes in. */
export const NOT_AN_ITEM =
  /%|\b(?:price|units?|volume|rate|quantity|headcount|ftes?|days|number|per|growth|margin|index|factor|flag|ratio|average|check|budget|cumulative|variance|terminal)\b/i;

/** Lines that exist only to be used by others. */
export const HELPER = /\b(?:factor|indexation|(?:inflation|price|cost|growth) index|flag)\b/i;

/** A label that says which part of a list it takes. */
export const SELECTIVE =
  /\b(?:first|last|top|ytd|to date|excl\w*|before|except|only|initial|explicit)\b|\d ?(?:[-–]|to) ?\w*\d/i;

/** A label that names a span, which may be the whole of a list or a part of it. */
export const SPAN = /\d|\b(?:half|quarter|one|two|three|four|five|ten)\b/i;

export const ASSUMED = /\b(?:assum\w+|input|opening|initial|starting|base|current|override)\b/i;

/** Things that are counted or chosen, for which a tenth more means nothing. */
export const COUNTED =
  /\b(?:years?|yrs?|months?|periods?|quarters?|term|tenor|life|horizon|case|scenario|switch|toggle|flag|option|choice|selector|id|no|code|breaker)\b/i;

/** "Per year" names a rate, and "year 1" a period. */
export const withoutPeriods = (label: string): string =>
  label.replace(
    /(?:\b(?:per|a|each|first|base)[ -]|\/ ?)(?:year|yr|month|quarter|period)\b|\b(?:year|month|quarter)[ -]?\d+/gi,
    "",
  );

const FILLER =
  /^(?:the|and|per|for|from|with|rate|rates|growth|annual|annually|monthly|yearly|year|years|month|months|day|days|share|percent|percentage|pct|ratio|assumption|increase|usd|eur|gbp|total|average|amount|unit|units)$/;

/** The words that say what a label is about, cut short enough to match across their endings. */
export const stemsOf = (label: string): string[] =>
  (label.toLowerCase().match(/\p{L}{3,}/gu) ?? [])
    .filter((word) => !FILLER.test(word))
    .map((word) => (word.startsWith("tax") ? "tax" : word.replace(/(?:ies|s|y)$/, "").slice(0, 5)));

/** A heading without its number or month, so that periods compare equal. */
export const periodShape = (heading: string): string =>
  heading.replace(/\d+|\b(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)[a-z]*/gi, "#");
