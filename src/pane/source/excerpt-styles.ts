import { makeStyles, tokens } from "@fluentui/react-components";

// A page is white in every theme, so its marks have fixed colours. A box and an underline tell them apart without colour.
export const useExcerptStyles = makeStyles({
  frame: {
    maxHeight: "min(150px, 25vh)",
    border: `1px solid ${tokens.colorNeutralStroke2}`,
    borderRadius: tokens.borderRadiusMedium,
    backgroundColor: "white",
    color: "#242424",
    forcedColorAdjust: "none",
  },
  taken: { outline: "1.5px solid #bc4b09", backgroundColor: "rgb(255 214 0 / 35%)" },
  named: { boxShadow: "0 2px 0 #107c41", backgroundColor: "rgb(16 124 65 / 18%)" },
});
