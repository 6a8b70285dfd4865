import { type Area, parseArea, sameName, splitAreas } from "../formula/address.ts";
import { LAST_COLUMN, LAST_ROW, type Rect } from "../formula/rect.ts";
import { type LineAxis, type Shift, shiftIndex } from "../formula/shift.ts";
import { patched, sameData } from "./same-data.ts";
import type { Snapshot } from "./snapshot.ts";

export const HEADERS = ["leftHeader", "centerHeader", "rightHeader"] as const;
export const FOOTERS = ["leftFooter", "centerFooter", "rightFooter"] as const;
export const SECTIONS = [...HEADERS, ...FOOTERS] as const;
export type Section = (typeof SECTIONS)[number];

export const SIDES = ["left", "right", "top", "bottom"] as const;
/** In points. */
export type Margins = Readonly<Record<(typeof SIDES)[number], number>>;

/** Excel's three choices. */
export const MARGINS = {
  normal: { left: 50.4, right: 50.4, top: 54, bottom: 54 },
  narrow: { left: 18, right: 18, top: 54, bottom: 54 },
  wide: { left: 72, right: 72, top: 72, bottom: 72 },
} as const;

/** Rounded, since programs convert them between units. */
export function marginsFrom(pointsOf: (side: keyof Margins) => number): Margins {
  const at = (side: keyof Margins) => Math.round(pointsOf(side) * 100) / 100;
  return { left: at("left"), right: at("right"), top: at("top"), bottom: at("bottom") };
}

/**
 * How a sheet prints. What is absent is as on a new sheet. Sections are in Excel's codes, where `&P` is the page
 * number and `&&` an ampersand. The print area and titles are names of the sheet, as they are in Excel.
 */
export interface PageSetup extends Partial<Readonly<Record<Section, string>>> {
  readonly landscape?: true;
  /** Its number in a file. Absent for whatever the printer holds. */
  readonly paper?: number;
  /** Absent for the normal ones. */
  readonly margins?: Margins;
  /** A percentage other than 100, or how many pages to fit, where 0 is as many as it takes. */
  readonly zoom?: number | { readonly wide: number; readonly tall: number };
  /** The rows and columns that start a page by a manual break, ascending. Never empty. */
  readonly rowBreaks?: readonly number[];
  readonly columnBreaks?: readonly number[];
}

/** Null puts a setting back as it is on a new sheet. */
export type PageChange = { readonly [Key in keyof PageSetup]?: PageSetup[Key] | null };

export const BREAKS = { rows: "rowBreaks", columns: "columnBreaks" } as const;

/** Upright, in points. */
export const PAPERS = {
  Letter: { code: 1, width: 612, height: 792 },
  Legal: { code: 5, width: 612, height: 1008 },
  Tabloid: { code: 3, width: 792, height: 1224 },
  Executive: { code: 7, width: 522, height: 756 },
  A3: { code: 8, width: 842, height: 1191 },
  A4: { code: 9, width: 595, height: 842 },
  A5: { code: 11, width: 420, height: 595 },
  B4: { code: 12, width: 709, height: 1001 },
  B5: { code: 13, width: 499, height: 709 },
} as const;

export const findPaper = (code: number | undefined) => Object.entries(PAPERS).find(([, one]) => one.code === code);

/** Without the settings that are as on a new sheet, and absent if all are. */
export function changePage(page: PageSetup | undefined, change: PageChange): PageSetup | undefined {
  const isSet = ([key, value]: [string, unknown]) =>
    Array.isArray(value)
      ? value.length > 0
      : value && !(key === "zoom" && value === 100) && !sameData(value, MARGINS.normal);
  const settings = Object.entries({ ...page, ...change }).filter(isSet);
  return settings.length > 0 ? Object.fromEntries(settings) : undefined;
}

/** A break goes with the line that it stands before. */
export function shiftBreaks<Page extends PageChange>(page: Page, shift: Shift): Page {
  const key = BREAKS[shift.axis];
  const moved = page[key]?.flatMap((line) => shiftIndex(line, shift) || []);
  return moved ? patched(page, { [key]: moved } as Partial<Page>) : page;
}

export const [PRINT_AREA, PRINT_TITLES] = ["Print_Area", "Print_Titles"];

/** In Excel's spelling, if it is one of the two. */
export const printName = (name: string): string | undefined =>
  [PRINT_AREA, PRINT_TITLES].find((own) => sameName(own, name.replace(/^_xlnm\./i, "")));

/** Undefined for a formula that is more than a list of addresses. */
export function listedAreas(formula: string): Area[] | undefined {
  const areas = splitAreas(formula.slice(1)).map((text) => parseArea(text));
  return areas.every((area) => area !== undefined) ? areas : undefined;
}

/** The ranges of a sheet's print area or titles. */
export function printRanges({ names }: Snapshot, sheet: string, name: string): Area[] {
  const defined = names.find((one) => sameName(one.name, name) && sameName(one.sheet ?? "", sheet));
  return (defined && listedAreas(defined.formula)) ?? [];
}

/** Whether the range is whole rows or whole columns. */
export function linesAxis({ top, left, bottom, right }: Rect): LineAxis | undefined {
  const [isRows, isColumns] = [left === 0 && right === LAST_COLUMN, top === 0 && bottom === LAST_ROW];
  return isRows === isColumns ? undefined : isRows ? "rows" : "columns";
}
