import { tokens } from "@fluentui/react-components";
import type { Shade } from "./sheet-map.ts";

export const SHADE_COLORS: Readonly<Record<Shade, string>> = {
  text: tokens.colorNeutralStroke2,
  input: tokens.colorPaletteBlueBorderActive,
  formula: tokens.colorPaletteGreenBackground2,
  secondFormula: tokens.colorPaletteLavenderBackground2,
  thirdFormula: tokens.colorPaletteGoldBackground2,
};

export const FINDING_COLOR = tokens.colorStatusDangerForeground1;
