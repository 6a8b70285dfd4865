import { makeStyles, tokens, typographyStyles } from "@fluentui/react-components";

const column = { display: "flex", flexDirection: "column", minWidth: 0 } as const;

/** The layout and type that every view shares. */
export const useSharedStyles = makeStyles({
  stack: { ...column, gap: tokens.spacingVerticalS },
  tight: { ...column, gap: tokens.spacingVerticalXXS },
  row: { display: "flex", flexWrap: "wrap", alignItems: "center", gap: tokens.spacingHorizontalSNudge },
  /** A mark, with its text beside it. */
  marked: { display: "flex", gap: tokens.spacingHorizontalSNudge },
  /** A shaded box, whose edge shows only in high contrast. */
  shaded: {
    border: `1px solid ${tokens.colorTransparentStroke}`,
    borderRadius: tokens.borderRadiusMedium,
    backgroundColor: tokens.colorNeutralBackground3,
  },
  grow: { flex: "1 1 0", minWidth: 0 },
  /** A view's content, which stays a readable width when the pane is widened. */
  page: { ...column, boxSizing: "border-box", maxWidth: "760px", margin: "0 auto", padding: "12px", gap: "12px" },
  list: { margin: 0, padding: 0, listStyleType: "none" },
  /** An item of a list that is ruled like a table. */
  ruled: { padding: "8px 0", borderTop: `1px solid ${tokens.colorNeutralStroke3}` },
  title: { ...typographyStyles.subtitle2, margin: 0 },
  strong: { ...typographyStyles.body1Strong, margin: 0 },
  caption: { ...typographyStyles.caption1Strong, margin: 0, color: tokens.colorNeutralForeground2 },
  muted: { ...typographyStyles.caption1, margin: 0, color: tokens.colorNeutralForeground3 },
  small: typographyStyles.caption1,
  mono: { fontFamily: tokens.fontFamilyMonospace, fontSize: "11.5px", lineHeight: "17px", whiteSpace: "pre-wrap" },
  oneLine: { minWidth: 0, overflow: "hidden", textOverflow: "ellipsis", whiteSpace: "nowrap" },
  /** Fluent's small buttons have a minimum width that a narrow pane cannot spare. */
  compact: { minWidth: "24px" },
  spoken: {
    position: "absolute",
    width: "1px",
    height: "1px",
    overflow: "hidden",
    clipPath: "inset(50%)",
    whiteSpace: "nowrap",
    userSelect: "none",
  },
  focusable: { ":focus-visible": { outline: `2px solid ${tokens.colorStrokeFocus2}`, outlineOffset: "-2px" } },
});
