import { memoize } from "es-toolkit";
import type { Font } from "../analysis/font-metrics.ts";
import type { Surface } from "./surface.ts";

const { createCanvas, GlobalFonts } = await import("@napi-rs/canvas");
const { createRequire } = await import("node:module");

const SCRIPTS = ["latin", "latin-ext", "cyrillic", "cyrillic-ext", "greek", "vietnamese"];
/** Skia falls back only to the families that it is given, so these name what each system has for other scripts. */
const SYSTEM_FAMILIES = [
  ...["Segoe UI", "Segoe UI Symbol", "Microsoft YaHei", "Malgun Gothic", "Nirmala UI", "Leelawadee UI"],
  ...["Arial Unicode MS", "PingFang SC", "Apple SD Gothic Neo", "Apple Symbols"],
  ...["DejaVu Sans", "Noto Sans CJK SC", "Noto Sans Arabic", "Noto Sans Devanagari", "Noto Sans Thai"],
].filter((family) => GlobalFonts.has(family));

const register = memoize((face: string) =>
  GlobalFonts.registerFromPath(createRequire(import.meta.url).resolve(`@fontsource/carlito/files/${face}.woff2`), face),
);

/** Registers each file as a family of its own, since files that share a name replace one another. */
function carlito({ bold, italic }: Font): string[] {
  return SCRIPTS.map((script) => {
    const face = `carlito-${script}-${bold ? 700 : 400}-${italic ? "italic" : "normal"}`;
    register(face);
    return face;
  });
}

export function nodeSurface(width: number, height: number): Surface {
  const canvas = createCanvas(width, height);
  return {
    pen: canvas.getContext("2d"),
    canvas: canvas as unknown as HTMLCanvasElement,
    fallbacks: (font) => [...carlito(font), ...SYSTEM_FAMILIES].map((family) => `"${family}"`).join(", "),
    png: async () => (await canvas.encode("png")).toString("base64"),
  };
}
