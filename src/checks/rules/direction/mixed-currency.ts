import { memoize, uniqBy } from "es-toolkit";
import type { Fill, Scan } from "../../../analysis/structure/scan.ts";
import { membersAt } from "../../../analysis/structure/sums.ts";
import { formatPosition } from "../../../formula/address.ts";
import { defineRule, warnings } from "../../rule.ts";
import { currenciesIn } from "./currencies.ts";

/** Without the locale in `[$€-407]` and `[$-409]`, and the signs that only pad, as in `_€`. */
const currencyShownBy = memoize(
  (format: string) => currenciesIn(format.replace(/\[\$([^\]-]*)[^\]]*\]/g, " $1 ").replace(/[_*]./g, ""))[0],
);

function mixed(scan: Scan, { first }: Fill): string | undefined {
  const amounts = [...(membersAt(scan, first)?.values() ?? [])].flatMap(({ cell }) => {
    const currency = scan.number(cell) && currencyShownBy(scan.cell(cell)?.style?.numberFormat ?? "");
    return currency ? { cell, currency } : [];
  });
  const [one, other] = uniqBy(amounts, ({ currency }) => currency).map(
    ({ cell, currency }) => `${currency} (${formatPosition(cell)})`,
  );
  return other && `This puts together amounts that are shown in ${one} and in ${other}, with no rate between them.`;
}

/**
 * A total of amounts whose formats show different currencies.
 *
 *     Paris    €100
 *     Boston   $200
 *     Total    =SUM(B1:B2)    found. =B1*B5+B2 is left.
 */
export const mixedCurrency = defineRule({
  name: "mixed-currency",
  needs: "values",
  find: (scan) => warnings(scan.fills, (fill) => mixed(scan, fill)),
});
