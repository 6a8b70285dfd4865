import type { Rule } from "./fault.ts";
import { blankReference } from "./rules/blank-reference.ts";
import { brokenReference } from "./rules/broken-reference.ts";
import { circularity } from "./rules/circularity.ts";
import { convention } from "./rules/convention.ts";
import { crossfoot } from "./rules/crossfoot.ts";
import { doubleCount } from "./rules/double-count.ts";
import { embeddedConstant } from "./rules/embedded-constant.ts";
import { errorValue } from "./rules/error-value.ts";
import { externalLink } from "./rules/external-link.ts";
import { failingCheck } from "./rules/failing-check.ts";
import { flippedSign } from "./rules/flipped-sign.ts";
import { hiddenContent } from "./rules/hidden-content.ts";
import { inconsistentFormula } from "./rules/inconsistent-formula.ts";
import { lostAnchor } from "./rules/lost-anchor.ts";
import { manualCalculation } from "./rules/manual-calculation.ts";
import { maskedError } from "./rules/masked-error.ts";
import { numberAsText } from "./rules/number-as-text.ts";
import { pastedTotal } from "./rules/pasted-total.ts";
import { periodOffset } from "./rules/period-offset.ts";
import { plug } from "./rules/plug.ts";
import { shortRange } from "./rules/short-range.ts";
import { typedNumber } from "./rules/typed-number.ts";
import { unsortedLookup } from "./rules/unsorted-lookup.ts";
import { vacuousCheck } from "./rules/vacuous-check.ts";
import { volatileFunction } from "./rules/volatile-function.ts";
import { wrongScale } from "./rules/wrong-scale.ts";

/** A cell goes to the first rule that finds it, so causes come before their symptoms and the specific before the general. */
export const RULES: readonly Rule[] = [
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
  wrongScale,
  unsortedLookup,
  circularity,
  errorValue,
  crossfoot,
  failingCheck,
  vacuousCheck,
  embeddedConstant,
  blankReference,
  hiddenContent,
  manualCalculation,
  volatileFunction,
  externalLink,
  convention,
];
