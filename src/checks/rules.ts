import { blankReference } from "./rules/blank-reference.ts";
import { blankTotal } from "./rules/blank-total.ts";
import { brokenReference } from "./rules/broken-reference.ts";
import { changedAssertion } from "./rules/changed-assertion.ts";
import { circularity } from "./rules/circularity.ts";
import { clockTime } from "./rules/clock-time.ts";
import { convention } from "./rules/convention.ts";
import { crossfoot } from "./rules/crossfoot.ts";
import { deadBranch } from "./rules/dead-branch.ts";
import { deadInput } from "./rules/dead-input/dead-input.ts";
import { mixedCurrency } from "./rules/direction/mixed-currency.ts";
import { wrongWay } from "./rules/direction/wrong-way.ts";
import { doubleCount } from "./rules/double-count.ts";
import { driftedReference } from "./rules/drifted-reference.ts";
import { duplicateInput } from "./rules/duplicate-input.ts";
import { embeddedConstant } from "./rules/embedded-constant.ts";
import { errorValue } from "./rules/error-value.ts";
import { partialChart } from "./rules/extent/partial-chart.ts";
import { wrongRange } from "./rules/extent/wrong-range.ts";
import { externalLink } from "./rules/external-link.ts";
import { failingCheck } from "./rules/failing-check.ts";
import { flippedCheck } from "./rules/flipped-check.ts";
import { flippedSign } from "./rules/flipped-sign.ts";
import { forcedCheck } from "./rules/forced-check/forced-check.ts";
import { fragileCheck } from "./rules/fragile-check.ts";
import { fragileFormula } from "./rules/fragile-formula.ts";
import { ignoredLine } from "./rules/growth/ignored-line.ts";
import { repeatedPeriod } from "./rules/growth/repeated-period.ts";
import { skippedPeriod } from "./rules/growth/skipped-period.ts";
import { staleTotal } from "./rules/growth/stale-total.ts";
import { hiddenContent } from "./rules/hidden-content.ts";
import { inconsistentFormula } from "./rules/inconsistent-formula.ts";
import { lostAnchor } from "./rules/lost-anchor.ts";
import { lostCell } from "./rules/lost-cell.ts";
import { lostFormula } from "./rules/lost-formula.ts";
import { manualCalculation } from "./rules/manual-calculation.ts";
import { maskedError } from "./rules/masked-error.ts";
import { dirtyData } from "./rules/matching/dirty-data.ts";
import { duplicateKey } from "./rules/matching/duplicate-key.ts";
import { misalignedRange } from "./rules/matching/misaligned-range.ts";
import { missedLookup } from "./rules/matching/missed-lookup.ts";
import { partialBreakdown } from "./rules/matching/partial-breakdown.ts";
import { slippedAxis } from "./rules/matching/slipped-axis.ts";
import { staleCopy } from "./rules/matching/stale-copy.ts";
import { wrongSource } from "./rules/matching/wrong-source.ts";
import { misappliedRate } from "./rules/misapplied-rate.ts";
import { misleadingFormat } from "./rules/misleading-format.ts";
import { missingFormula } from "./rules/missing-formula.ts";
import { negativeBalance } from "./rules/negative-balance.ts";
import { numberAsText } from "./rules/number-as-text.ts";
import { outOfBalance } from "./rules/out-of-balance.ts";
import { outdatedSnapshot } from "./rules/outdated-snapshot.ts";
import { partialRepair } from "./rules/partial-repair.ts";
import { partialSensitivity } from "./rules/partial-sensitivity.ts";
import { periodCount } from "./rules/period-count.ts";
import { periodOffset } from "./rules/period-offset.ts";
import { plug } from "./rules/plug.ts";
import { readBack } from "./rules/read-back.ts";
import { damagedRecords } from "./rules/records/damaged-records.ts";
import { oddEntry } from "./rules/records/odd-entry.ts";
import { unaskedChange } from "./rules/request/unasked-change.ts";
import { unlikeRequest } from "./rules/request/unlike-request.ts";
import { brokenRoll } from "./rules/schedule/broken-roll.ts";
import { lostCarry } from "./rules/schedule/lost-carry.ts";
import { unfinishedSchedule } from "./rules/schedule/unfinished-schedule.ts";
import { shortRange } from "./rules/short-range/short-range.ts";
import { slippedArithmetic } from "./rules/slipped-arithmetic.ts";
import { splitPrint } from "./rules/split-print.ts";
import { staleResult } from "./rules/stale-result.ts";
import { tooWide } from "./rules/too-wide.ts";
import { pastedTotal } from "./rules/typed-result/pasted-total.ts";
import { pastedValue } from "./rules/typed-result/pasted-value.ts";
import { typedNumber } from "./rules/typed-result/typed-number.ts";
import { mixedUnits } from "./rules/units/mixed-units.ts";
import { unresponsiveOutput } from "./rules/unresponsive-output.ts";
import { unsortedLookup } from "./rules/unsorted-lookup.ts";
import { unsoundTotal } from "./rules/unsound-total.ts";
import { vacuousCheck } from "./rules/vacuous-check/vacuous-check.ts";
import { volatileFunction } from "./rules/volatile-function.ts";
import { wrongDivisor } from "./rules/wrong-divisor.ts";
import { wrongScale } from "./rules/wrong-scale.ts";
import { brokenTie, misreadSource, notInSource } from "./ties/rules.ts";
import { unfootedImport } from "./ties/unfooted-import.ts";
import { unsourcedNumber } from "./ties/unsourced-number.ts";

/** A cell goes to the first rule that finds it, so causes come before their symptoms and the specific before the general. */
export const RULES = [
  notInSource,
  misreadSource,
  brokenTie,
  unfootedImport,
  unsourcedNumber,
  maskedError,
  brokenReference,
  numberAsText,
  plug,
  lostAnchor,
  doubleCount,
  shortRange,
  flippedSign,
  periodOffset,
  inconsistentFormula,
  typedNumber,
  pastedTotal,
  driftedReference,
  missingFormula,
  periodCount,
  wrongScale,
  mixedCurrency,
  dirtyData,
  duplicateKey,
  unsortedLookup,
  circularity,
  errorValue,
  crossfoot,
  failingCheck,
  vacuousCheck,
  outOfBalance,
  staleResult,
  outdatedSnapshot,
  partialSensitivity,
  negativeBalance,
  duplicateInput,
  lostCell,
  misappliedRate,
  embeddedConstant,
  blankReference,
  hiddenContent,
  manualCalculation,
  volatileFunction,
  externalLink,
  convention,
  changedAssertion,
  readBack,
  blankTotal,
  tooWide,
  pastedValue,
  lostFormula,
  deadInput,
  fragileCheck,
  fragileFormula,
  unresponsiveOutput,
  misalignedRange,
  wrongSource,
  missedLookup,
  partialBreakdown,
  unsoundTotal,
  slippedArithmetic,
  ignoredLine,
  repeatedPeriod,
  damagedRecords,
  oddEntry,
  unlikeRequest,
  forcedCheck,
  wrongDivisor,
  wrongRange,
  partialChart,
  splitPrint,
  staleCopy,
  clockTime,
  unfinishedSchedule,
  lostCarry,
  brokenRoll,
  wrongWay,
  deadBranch,
  mixedUnits,
  staleTotal,
  skippedPeriod,
  slippedAxis,
  misleadingFormat,
  flippedCheck,
  unaskedChange,
  partialRepair,
] as const;

export type RuleName = (typeof RULES)[number]["name"];
