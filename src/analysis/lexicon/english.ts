const patterns = {
  // What a row or column holds

  total: /\b(?:sub-?)?totals?\b|\bsum\b/i,
  /** Worked out from the rows above it. */
  result:
    /\b(?:net|gross|profit|ebitda|ebit|ebt|income|closing|ending|end of|eop|balance|cash|cashflows?|surplus|margin)\b/i,
  oftenCalculated:
    /\b(?:total|net|profit|margin|contribution|revenue|tax|interest|payment|depreciation|equity|loan|value|average|commission|fees?|costs?)\b/i,
  /** A figure that is there only to be read. */
  note: /\b(?:memo|note|of which|thereof|for (?:information|comparison)|reference|info|benchmark|peer|industry|comparable|prior|previous|last year|actuals?|reported|audited|historic(?:al)?|guidance|consensus|quoted|control|per (?:the )?(?:bank|statement|ledger|invoice|accounts|source)|not (?:yet )?(?:used|wired|linked|modelled)|unused|later|future use|placeholder|version|tb[cd])\b/i,
  /** A bound that a result is compared with. */
  limit: /\b(?:target|hurdle|required|expected|minimum|maximum|min|max|limit|covenant|threshold)\b/i,
  /** Listed among items, but not one of them. */
  memo: /\b(?:of which|memo|thereof|including|incl|excluded|note)\b/i,
  /** A price, quantity or rate that amounts are worked out from. */
  driver:
    /^%|\b(?:price|volume|quantity|qty|headcount|ftes?|number of|growth|index|factor|flag)\b|\b(?:rate|days|margin)\W*$|^units\b/i,
  /** A driver or a ratio, which no total takes in. */
  notAnItem:
    /%|\b(?:price|units?|volume|rate|quantity|headcount|ftes?|days|number|per|growth|margin|index|factor|flag|ratio|average|check|budget|cumulative|variance|terminal)\b/i,
  /** A column that has no meaningful total. */
  notAdditive: /%|\b(?:price|rate|per|each|unit cost|id|no|code|year|age|margin|ratio|growth|average)\b/i,
  /** The heading of a column whose digits name things. */
  identifier:
    /^(?:release|build|firmware|part|section|clause|wbs|(?:gl[ _])?account|acct)(?:[ _](?:no|number))?\W*$|^(?!.*\b(?:per|by)\b)(?:.*[ _])?(?:ver|version|id|sku|code|zip)\W*$/i,
  dateHeading: /dat(?:e|um)|\b(?:day|month|period|due|posted)\b/i,
  /** Lines that exist only to be used by others. */
  helper: /\b(?:factor|indexation|(?:inflation|price|cost|growth) index|flag)\b/i,
  assumed: /\b(?:assum\w+|input|opening|initial|starting|base|current|override)\b/i,
  /** The title of a list of inputs. */
  assumptions: /\b(?:assumptions?|inputs?|drivers|parameters)\b/i,
  /** Things that are counted or chosen, for which a tenth more means nothing. */
  counted:
    /\b(?:years?|yrs?|months?|periods?|quarters?|term|tenor|life|horizon|case|scenario|switch|toggle|flag|option|choice|selector|id|no|code|breaker)\b/i,
  choice: /case|scenario|option/i,
  rate: /%|\b(?:rate|growth|margin|inflation|share|yield|churn|discount)\b/i,
  ratio: /%|\b(?:per|margin|ratio|share|growth|cover|multiple)\b/i,
  /** Makes an assumption of a label that would be an aside, as in "Hurdle rate". */
  appliedRate: /\brate\b/i,
  /** Charges that a model often has more than one of. */
  severalKinds: /interest|tax|fee/i,
  /** A total that says it covers only part of its list. */
  partial: /\b(?:quarter|half|q[1-4]|h[12]|ytd|to date|(?:first|last|top) \w+|excl\w*)\b/i,
  /** A label that says which part of a list it takes. */
  selective: /\b(?:first|last|top|ytd|to date|excl\w*|before|except|only|initial|explicit)\b|\d ?(?:[-–]|to) ?\w*\d/i,
  /** A label that names a span, which may be the whole of a list or a part of it. */
  span: /\d|\b(?:half|quarter|one|two|three|four|five|ten)\b/i,
  excluding: /before|pre-|excl/i,

  // Financial statements

  revenue: /^(?:total |net )?(?:revenues?|sales|turnover)$/i,
  cost: /^(?:less:? |total )*(?:cost of|cogs|opex|operating (?:costs|expenses)|(?:costs|expenses)$)/i,
  gross: /^gross (?:profit|margin|income)\W*$/i,
  beforeDepreciation: /^(?:adjusted )?ebitda\b/i,
  beforeInterest: /^(?:ebit|operating (?:profit|income))\b/i,
  beforeTax: /^(?:[ep]bt|pre-?tax(?: income| profit)?|(?:profit|income|earnings) before (?:income )?tax\w*)\b/i,
  afterTax: /^(?:net (?:profit|income|earnings)|(?:profit|income|earnings) after tax\w*|n?o?pat)\b/i,
  /** A line that may raise a profit, though it is named after a charge. */
  credit:
    /\b(?:income|received|earned|benefit|credit|refund|shield|saving|deferred|capitali[sz]ed|net|add|other)\b|\/|^interest\W*$/i,
  /** What an operating profit is stated before, and so may add back. */
  belowTheLine:
    /\b(?:depreciation|amorti[sz]ation|interest|tax|restructuring|exceptional|one.?(?:off|time)|non.?recurring|(?:stock|share).based)/i,
  /** Marked as what a total takes off. */
  deduction: /^(?:less\b(?! than)|minus\b|\(\s*[-–]\s*\))/i,
  /** What leaves a balance that is carried forward. */
  outflow: /\b(?:repa(?:y|id)\w*|pay ?down|sweep|sold|withdraw\w*)\b/i,
  movement: /\b(?:change|increase|decrease|movement|net|gain|loss|adjust|nwc|working capital)|[Δ∆]/i,
  closing: /\b(?:clos(?:e|ing)|end(?:ing)?|eop|c\/f)\b/i,
  totalSources: /^total sources\b/i,
  totalUses: /^total uses\b/i,
  charge: /\b(?:tax(?:es|ation)?|interest|depreciation|amorti[sz]ation|costs?|expenses?|capex|cogs|opex)\b/i,
  opening: /\b(?:open|begin|bop\b)/i,
  balance: /\b(?:clos|end|balance|c\/f|eop|cumulative|retained)/i,
  stock: /\b(?:debt|loan|revolver|pp&?e|assets?|cash|equity|capital|customers|subscribers|headcount)\b/i,
  flow: /\b(?:revenues?|sales|costs?|cogs|expenses?|opex|ebitda|ebit|profit|income)\b/i,
  /** What cannot be less than nothing. */
  holding: /\b(?:cash|inventor(?:y|ies)|stock|debt|loan|revolver|notes|principal|pp&?e|book value|reserve)\b/i,
  /** The whole label names a holding at the end of a period, and not a movement in it. */
  heldAtEnd:
    /^(?:(?:closing|ending|outstanding|remaining) )?(?:cash|inventory|(?:net )?book value|net (?:pp&?e|fixed assets|block)|(?:cash|loan|debt) balance|cash (?:and|&) (?:cash )?equivalents)\W*$/i,
  /** A line that is carried forward, and may rightly be below zero. */
  eitherSign: /\b(?:net (?!book|pp)|cumulative|accumulated|retained|deficit|overdraft|change|flows?\b|cashflows?\b)/i,
  /** What is earned or charged on the balance that a period opens with. */
  accrues: /\b(?:interest|depreciation|amorti|fee|yield|return|churn|dividend|repay)/i,
  /** Rightly reads an earlier period. */
  looksBack:
    /\b(?:open|begin|start|prior|prev|last|lag|b\/f|bop|brought|growth|change|increase|decrease|movement|paid|payment|collect|receipt|receivable|payable|arrears)|[Δ∆]/i,
  /** Rightly reads a later period. */
  looksAhead:
    /\b(?:next|forward|following|exit|terminal|ntm|lead|advance|current portion|inventory|purchases|production|reserve|dsra|target)/i,
  totalAssets: /^total assets\b/i,
  totalClaims:
    /^total (?:liabilities\b.*\b(?:equity|capital|net worth|net assets|funds)|(?:\S+ )?(?:equity|capital|net worth)\b.*\bliabilities|l ?(?:&|and|\+) ?e)\b/i,
  funding: /^(?:total )?(?:sources|uses)\b/i,
  plug: /\bplug\b|\bfudge|\bbalancing (?:figure|item|amount|adj)|\bto balance\b/i,
  switch: /circ|switch|toggle|breaker|on\/off/i,
  /** The loops that modellers make on purpose. */
  customaryLoop: /interest|fee|idc|revolver|sweep|financ|bonus|gross.?up|dsra/i,

  // Checks

  check:
    /\b(?:checks?|chk|checksum|reconciliation|reconciles?|proof|tie[- ]?out|balanced|imbalance|out of balance|in balance)\b|balances?\s*\?|\b(?:must|should) (?:be|equal|=) (?:0|zero|nil)\b/i,
  /** The whole label is about a payment, a bill or an arrival. */
  cheque:
    /^(?:checks?[\s-]*(?:#|no|number|amount|date|size|(?:in|out)(?: date| time)?)|(?:average|avg|pay|outstanding)\.? checks?(?: size| amount)?)\W*(?:\(.*\))?$/i,
  /** As often a payment as a test. */
  mayBeCheque:
    /\b(?:equity|average|avg|pay|outstanding)\.? checks?\b|\bchecks?\s*(?:#|no\b|number|date|size|(?:in|out|amount)$)/i,
  pass: /^\W*(?:ok(?:ay)?|all (?:ok|good|checks pass\w*)|pass(?:e[ds])?|balance[ds]|in balance|good|match(?:e[ds])?|true|yes|correct|agrees?|ties?|reconcile[ds])\W*$|^[✓✔]/i,
  fail: /error|fail|check|mismatch|imbalance|unbalanced|out of|not |[✗✘]/i,
  /** A pass, and nothing that could be an answer to a question. */
  verdict: /^\W*(?:ok|pass(?:ed)?|balanced|reconciled|agrees|[✓✔])\W*$/i,
  /** Copied from a source, to be compared with a result. */
  control: /\bas (?:reported|filed|published)\b/i,
  error: /^\W*error\b/i,
  endsInCheck: /check\W*$/i,
  difference: /difference|variance|imbalance|check/i,

  // Periods and units

  periods: /^$|\b(?:year|period|month|quarter|week|fy)s?\b/i,
  years: /\b(?:years?|yrs?)\b/i,
  months: /\bmonths?\b/i,
  /** A rate that builds up with time, and so has a period. A tax on each month's sales has none. */
  compounding: /\b(?:interest|growth|inflation|escalat\w+|increase|return|yield|coupon|apr|churn|depreciation)\b/i,
  yearly: /\b(?:annual|yearly|per (?:year|annum)|p\.?a|apr)\b/i,
  /** As in `"Year "0` or `0"A"`. */
  periodFormat: /^"(?:year|yr|y|fy|month|period|quarter|q|week) ?"|^[0#]+"[AEF]"/i,
  actual: /\d\s?A\b|\b(?:[Aa]ctual|ACTUAL|[Hh]istoric).*\d|\d.*\b(?:[Aa]ctual|ACTUAL|[Hh]istoric)/,
  /** As in "2027E" or "Forecast 2027". */
  estimate: /\d\s?[EFPB]\b|\b(?:[Ff]orecast|FORECAST|[Pp]roject(?:ed|ions?)|[Ee]stimate)/,
  month:
    /\b(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|(?:nov|dec)(?:ember)?)(?![a-z])/i,
  /** Captures the last two digits of the year. */
  fiscalYear: /^(?:actual|forecast|budget|\s)*(?:fy|cy)?\s*(?:20)?(\d\d)\s*[aefbp]?$/i,
  /** With # for its number or month. */
  periodHeading: /^(?:(?:year|month|week|period|quarter|fy|[yqhm])? ?#[ef]?\W*)+$/i,
  dated: /\b(?:19|20)\d\d\b|\bFY ?\d/i,
  /** "Per year" and "year 1", which do not make a label a count of years. */
  perPeriod:
    /(?:\b(?:per|a|each|first|base)[ -]|\/ ?)(?:year|yr|month|quarter|period)\b|\b(?:year|month|quarter)[ -]?\d+/i,
  unit: /\b(?:usd|eur|gbp|jpy|chf|cad|aud|cny|inr|[kmg]wh?p?|k|m|mm|mn|bn|x|in|of|per|p\.?a|pct|bps|000s?|thousands?|millions?|units?|days?|months?|years?|yrs?|hours?|hrs?|flag|factor|index|date|ratio|switch|sq ?(?:ft|m))\b/i,
  thousands: /thousand|(?:^|[^\d,.])000s?\b|(?:[$€£]|usd|eur|gbp|\bin|\() ?k\b|\bk(?:usd|eur|gbp|[$€£])/i,
  millions: /million|(?:[$€£₦]|usd|eur|gbp|\bin|\() ?m[mn]?\b|\bm(?:usd|eur|gbp|[$€£])/i,
  placeholder: /^(?:[^\p{L}]*|n[./]?[am]\.?|nil|tb[acd]|yes|no|ok)$/iu,

  // Parts of a label

  /** Says nothing of what a label is about. */
  filler:
    /^(?:the|and|per|for|from|with|rate|rates|growth|annual|annually|monthly|yearly|year|years|month|months|day|days|share|percent|percentage|pct|ratio|assumption|increase|usd|eur|gbp|total|average|amount|unit|units)$/,
  /** Cut from a word before it is compared with another. */
  ending: /(?<=^tax).*|(?:ies|s|y)$/,
  /** All that follows what a label is about, as in "Interest rate on the loan". */
  qualifier: /(?:\s(?:of|on|per|as|for|in|to)\s|[,(%]).*/is,
  exclusion: /(?:before|pre|excluding|ex)[ -].*/i,

  // Key outputs

  netIncome: /\bnet (?:income|profit|earnings|loss|result)|profit (?:after tax|for the)|\bn?pat\b/i,
  irr: /\b[xm]?irr\b|internal rate of return/i,
  npv: /\bx?npv\b|net present value/i,
  valuation: /(?:enterprise|equity|firm) value|(?:value|price) per share|share price|\bvaluation\b/i,
  multiple: /\bmoic\b|\bmom\b|(?:equity|money|cash) multiple|multiple o[nf]|^multiple$/i,
  ebitda: /\bebitda\b/i,
  closingCash:
    /(?:closing|ending|final) cash|cash.*\b(?:end|closing|c\/f)\b|^cash(?: balance| (?:and|&) (?:cash )?equivalents)?$/i,
  metric: /\b(?:dscr|llcr|wacc|lcoe|eps|roi|roe|payback|runway)\b|break-?even|cost of (?:equity|capital)|cash.on.cash/i,
  cashFlow: /free cash ?flow|\bfcf[ef]?\b|\bcfads\b|\bnoi\b|net operating income|net cash ?flow|net debt/i,
  operatingResult: /\bebit\b|operating (?:profit|income)|^profit$|\bsurplus\b|grand total|(?:monthly|annual) payment/i,
  topLine: /^(?:total |net )?(?:revenues?|sales|turnover)$|gross profit|\bloan(?: amount)?$/i,
  bottomLine: /\b(?:total|net|closing|ending|profit)\b/i,
  /** A line about a measure, which is not the measure. */
  aboutMeasure:
    /margin|growth|%\s*of|\b(?:less|add|plus|portion|factor|opening|beginning|change in|target|hurdle|flag)\b|\bb\/f\b|\/\s*ebit/i,
  outputHeading: /^(?:key )?(?:outputs?|results?)\b/i,
  summarySheet: /summary|dashboard|output|result|return|overview|kpi/i,
};

export const english = { patterns };
