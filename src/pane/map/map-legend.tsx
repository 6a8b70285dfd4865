import { makeStyles, mergeClasses, tokens } from "@fluentui/react-components";
import { useSharedStyles } from "../styles.ts";
import { FINDING_COLOR, SHADE_COLORS } from "./shades.ts";
import { FORMULA_SHADES } from "./sheet-map.ts";

const KEYS = [
  { name: "Input", swatches: [{ background: SHADE_COLORS.input }] },
  { name: "Formula patterns", swatches: FORMULA_SHADES.map((shade) => ({ background: SHADE_COLORS[shade] })) },
  { name: "Text", swatches: [{ background: SHADE_COLORS.text }] },
  { name: "Finding", swatches: [{ border: `2px solid ${FINDING_COLOR}` }] },
];

const useStyles = makeStyles({
  root: { gap: "2px 8px" },
  key: { gap: tokens.spacingHorizontalXXS },
  swatch: { boxSizing: "border-box", width: "8px", height: "10px", forcedColorAdjust: "none" },
});

export function MapLegend() {
  const styles = useStyles();
  const shared = useSharedStyles();
  return (
    <div className={mergeClasses(shared.row, shared.muted, styles.root)} aria-hidden>
      {KEYS.map(({ name, swatches }) => (
        <span key={name} className={mergeClasses(shared.row, styles.key)}>
          {swatches.map((swatch, index) => (
            <span key={index} className={styles.swatch} style={swatch} />
          ))}
          {name}
        </span>
      ))}
    </div>
  );
}
