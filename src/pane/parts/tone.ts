import { makeStyles, tokens } from "@fluentui/react-components";

export type Tone = "info" | "success" | "warning" | "error";

export const useToneInk = makeStyles<Tone>({
  info: { color: tokens.colorNeutralForeground3 },
  success: { color: tokens.colorBrandForeground1 },
  warning: { color: tokens.colorStatusWarningForeground1 },
  error: { color: tokens.colorStatusDangerForeground1 },
});

export const useToneEdge = makeStyles<Tone>({
  info: { border: `1px solid ${tokens.colorTransparentStroke}` },
  success: { border: `1px solid ${tokens.colorBrandStroke2}` },
  warning: { border: `1px solid ${tokens.colorStatusWarningBorder1}` },
  error: { border: `1px solid ${tokens.colorStatusDangerBorder1}` },
});

export const useToneFill = makeStyles<Tone>({
  info: { backgroundColor: tokens.colorNeutralBackground3 },
  success: { backgroundColor: tokens.colorBrandBackground2 },
  warning: { backgroundColor: tokens.colorStatusWarningBackground1 },
  error: { backgroundColor: tokens.colorStatusDangerBackground1 },
});
