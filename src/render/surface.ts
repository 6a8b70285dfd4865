import type { Font } from "../analysis/font-metrics.ts";

/** The part of the Canvas 2D API that browsers and @napi-rs/canvas have in common, and that we draw with. */
export interface Pen
  extends Pick<
    CanvasRenderingContext2D,
    "save" | "restore" | "scale" | "translate" | "beginPath" | "rect" | "fillRect" | "fillText" | "font"
  > {
  fillStyle: unknown;
  clip(): void;
  drawImage(canvas: unknown, x: number, y: number, width: number, height: number): void;
  measureText(text: string): { readonly width: number };
}

export interface Surface {
  readonly pen: Pen;
  /** In Node, an object that passes for one. */
  readonly canvas: HTMLCanvasElement;
  /** The CSS families to try when the cell's own is missing, or lacks a character. */
  fallbacks(font: Font): string;
  /** In base64. */
  png(): Promise<string>;
}

function browserSurface(width: number, height: number): Surface {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const pen = canvas.getContext("2d");
  if (!pen) throw new Error("The browser has no canvas to draw on. Close other tabs or panes and try again.");
  return {
    pen,
    canvas,
    fallbacks: () => "Calibri, Carlito, sans-serif",
    png: async () => canvas.toDataURL("image/png").replace(/^.*,/, ""),
  };
}

export async function createSurface(width: number, height: number): Promise<Surface> {
  // Vite's site build makes this condition false, and so leaves out the native module. Plain Node has no `env`.
  if (import.meta.env?.SSR ?? true) return (await import("./node-surface.ts")).nodeSurface(width, height);
  return browserSurface(width, height);
}
