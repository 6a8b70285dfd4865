import { makeStyles, tokens } from "@fluentui/react-components";

// A page is white in every theme, so its marks have fixed colours. Solid and dashed tell them apart without colour.
export const useExcerptStyles = makeStyles({
  frame: {
    maxHeight: "min(150px, 25vh)",
    border: `1px solid ${tokens.colorNeutralStroke2}`,
    borderRadius: tokens.borderRadiusMedium,
    backgroundColor: "white",
    color: "#242424",
    forcedColorAdjust: "none",
  },
  taken: { outline: "2px solid #bc4b09", backgroundColor: "rgb(255 214 0 / 35%)" },
  named: { outline: "2px dashed #107c41" },
});
