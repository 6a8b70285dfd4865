import { quoteSheet } from "../../formula/address.ts";
import { refuse } from "../errors.ts";
import { joinSections } from "../header-codes.ts";
import { BREAKS, changePage, FOOTERS, HEADERS, type PageChange, shiftBreaks } from "../page.ts";
import { requireSheet } from "../resolve.ts";
import { patched, sameData } from "../same-data.ts";
import { changeSheet, type EditKind, none, same, sheetOrEmpty } from "./kind.ts";

/** Settings that it does not name stay as they are. */
export interface SetPage {
  readonly kind: "set_page";
  readonly sheet: string;
  readonly change: PageChange;
}

const LONGEST_HEADER = 255;
const MOST_BREAKS = 1023;

export const SET_PAGE: EditKind<SetPage> = {
  isLocal: true,
  passesProtection: true,
  effect: () => "none",
  apply: (snapshot, { sheet, change }) =>
    changeSheet(snapshot, sheet, (old) => patched(old, { page: changePage(old.page, change) })),
  opposite: none,
  shift: (edit, shift) => [{ ...edit, change: shiftBreaks(edit.change, shift) }],
  mapFormulas: same,
  validate(before, { sheet, change }, { isProposal }) {
    if (!isProposal) return;
    const page = changePage(requireSheet(before, sheet).page, change);
    for (const [what, keys] of Object.entries({ header: HEADERS, footer: FOOTERS })) {
      const excess = joinSections(keys.map((key) => page?.[key])).length - LONGEST_HEADER;
      if (excess > 0 && keys.some((key) => change[key]))
        refuse(`The ${what} of ${quoteSheet(sheet)} is longer than Excel allows. Shorten it by ${excess} characters.`);
    }
    if (Object.values(BREAKS).some((key) => (change[key]?.length ?? 0) > MOST_BREAKS))
      refuse(`A sheet takes at most ${MOST_BREAKS.toLocaleString("en-US")} page breaks each way. Give fewer.`);
  },
  differences(snapshot, { sheet, change }) {
    const { page } = sheetOrEmpty(snapshot, sheet);
    // Excel always names a paper, so any is taken to be the printer's.
    const wanted = changePage(page, { ...change, paper: change.paper ?? page?.paper });
    return sameData(page, wanted) ? [] : [`the page setup of ${quoteSheet(sheet)}`];
  },
};
