export type BorderLine = "hair" | "thin" | "medium" | "thick" | "double" | "dashed" | "dotted";

export interface Border {
  readonly line: BorderLine;
  /** Absent for the automatic colour. */
  readonly color?: string;
}

/** A cell's format. A key is absent where the workbook's default applies. Colours are `#RRGGBB`, in capitals. */
export interface Style {
  readonly numberFormat?: string;
  readonly fontName?: string;
  readonly fontSize?: number;
  readonly fontColor?: string;
  readonly bold?: true;
  readonly italic?: true;
  readonly underline?: "single" | "double" | "singleAccounting" | "doubleAccounting";
  readonly strikethrough?: true;
  readonly script?: "superscript" | "subscript";
  readonly fill?: string;
  /** A file's own record of a hatched or graded fill, for which `fill` stands in. A new `fill` replaces it. */
  readonly pattern?: string;
  readonly horizontal?: "left" | "center" | "right" | "fill" | "justify" | "centerAcross" | "distributed";
  readonly vertical?: "top" | "center" | "justify" | "distributed";
  readonly wrap?: true;
  readonly indent?: number;
  /** As a file gives it: 1 to 90 degrees up, 91 to 180 down, or 255 for stacked letters. */
  readonly rotation?: number;
  readonly shrink?: true;
  readonly borderTop?: Border;
  readonly borderBottom?: Border;
  readonly borderLeft?: Border;
  readonly borderRight?: Border;
  /** Can be edited while its sheet is protected. */
  readonly unlocked?: true;
}

/** The keys to set. null returns a key to its default, and the keys left out stay as they are. */
export type StyleChange = { readonly [Key in keyof Style]?: Style[Key] | null };

/** Equal for equal styles, whatever the order of their keys. */
export function styleKey(style: StyleChange | undefined): string {
  const entries = Object.entries(style ?? {}).filter(([, value]) => value !== undefined);
  const flat = entries.map(([key, value]) => [
    key,
    value && typeof value === "object" ? [value.line, value.color] : value,
  ]);
  return JSON.stringify(flat.sort(([a], [b]) => (String(a) < String(b) ? -1 : 1)));
}

export const sameStyle = (a: Style | undefined, b: Style | undefined): boolean =>
  a === b || styleKey(a) === styleKey(b);

const withPattern = (style: Style | undefined, change: StyleChange): StyleChange =>
  style?.pattern && change.fill !== undefined ? { ...change, pattern: change.pattern ?? null } : change;

export function changeStyle(style: Style | undefined, change: StyleChange): Style | undefined {
  const given = Object.entries(withPattern(style, change)).filter(([, value]) => value !== undefined);
  const kept = Object.entries({ ...style, ...Object.fromEntries(given) }).filter(([, value]) => value !== null);
  return kept.length > 0 ? Object.fromEntries(kept) : undefined;
}

/** What `style` has for each key that `change` sets: the change that reverses it. */
export function styleBefore(style: Style | undefined, change: StyleChange): StyleChange {
  const whole = withPattern(style, change);
  const keys = (Object.keys(whole) as (keyof Style)[]).filter((key) => whole[key] !== undefined);
  return Object.fromEntries(keys.map((key) => [key, style?.[key] ?? null]));
}

export const POINTS_PER_PIXEL = 0.75;
