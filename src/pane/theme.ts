import {
  type BrandVariants,
  createDarkTheme,
  createHighContrastTheme,
  createLightTheme,
  type Theme,
} from "@fluentui/react-components";
import { useLayoutEffect, useSyncExternalStore } from "react";

type Scheme = "light" | "dark";

const GREEN: BrandVariants = {
  10: "#03160b",
  20: "#052912",
  30: "#073618",
  40: "#094624",
  50: "#0a5325",
  60: "#0c5f32",
  70: "#0f703b",
  80: "#107c41",
  90: "#218d51",
  100: "#55b17e",
  110: "#60bd82",
  120: "#7bca9a",
  130: "#9fd5b7",
  140: "#b4e3c6",
  150: "#caead8",
  160: "#e9f6ee",
};

/** Office's own panes set their text a size smaller than Fluent does. */
const DENSE: Partial<Theme> = { fontSizeBase300: "13px", lineHeightBase300: "19px" };

/** Fluent's dark fills are near black or strongly coloured, which is too loud for a transcript full of them. */
const CALM_DARK: Partial<Theme> = {
  colorNeutralBackground3: "#1f1f1f",
  colorBrandBackground2: "#1b3626",
  colorBrandStroke2: "#2f6144",
  colorStatusWarningBackground1: "#3a2d20",
  colorStatusWarningBorder1: "#7a5733",
  colorStatusDangerBackground1: "#402426",
  colorStatusDangerBorder1: "#7d3d41",
};

const THEMES: Readonly<Record<Scheme | "contrast", Theme>> = {
  light: { ...createLightTheme(GREEN), ...DENSE },
  dark: { ...createDarkTheme(GREEN), ...DENSE, ...CALM_DARK },
  contrast: { ...createHighContrastTheme(), ...DENSE },
};

const DARK = "(prefers-color-scheme: dark)";
const FORCED_COLORS = "(forced-colors: active)";

/** Excel does not announce a change of theme, so it is read again whenever the user comes back to the pane. */
function subscribe(listener: () => void): () => void {
  const subscription = new AbortController();
  const { signal } = subscription;
  for (const query of [DARK, FORCED_COLORS]) matchMedia(query).addEventListener("change", listener, { signal });
  window.addEventListener("focus", listener, { signal });
  document.documentElement.addEventListener("pointerenter", listener, { signal });
  return () => subscription.abort();
}

/** High contrast where the system forces it, else the host's scheme, else the system's. */
export function useTheme(hostScheme?: () => Scheme | undefined): Theme {
  const name = useSyncExternalStore(subscribe, () => {
    if (matchMedia(FORCED_COLORS).matches) return "contrast";
    return hostScheme?.() ?? (matchMedia(DARK).matches ? "dark" : "light");
  });
  // Scroll bars and native pickers follow this, not Fluent's tokens.
  useLayoutEffect(() => {
    document.documentElement.style.colorScheme = name === "contrast" ? "light dark" : name;
  }, [name]);
  return THEMES[name];
}
