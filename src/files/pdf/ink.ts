import { OPS } from "pdfjs-dist/legacy/build/pdf.mjs";
import { applied, areaOf, common, composed, holds, IDENTITY, type Matrix, transformed } from "./geometry.ts";
import type { Box } from "./page.ts";

// pdf.js's own text has no place for each word, joins close columns, and includes what cannot be seen. So this follows
// its list of drawing operations, as its canvas does.

export interface Glyph {
  readonly text: string;
  /** From a square of the font's size, at the glyph's origin, to the page. */
  readonly matrix: Matrix;
  /** In the font's size. */
  readonly width: number;
  readonly font: string;
}

/** What a page shows. */
export interface Ink {
  readonly glyphs: Glyph[];
  /** Not drawn: what character recognition lays over a scan. */
  readonly invisible: Glyph[];
  /** Around each line or shape. */
  readonly shapes: Box[];
  readonly pictures: Box[];
}

export interface Operations {
  readonly fnArray: readonly number[];
  // biome-ignore lint/suspicious/noExplicitAny: pdf.js does not type them, and each operation has its own.
  readonly argsArray: readonly any[];
}

type Shown = number | { readonly unicode: string; readonly width: number; readonly isSpace: boolean };

const UNIT_SQUARE = { left: 0, top: 0, right: 1, bottom: 1 };
const FILLS = new Set([OPS.fill, OPS.eoFill, OPS.fillStroke, OPS.eoFillStroke, OPS.closeFillStroke]);
const WHITE = "#ffffff";
/** In square points. No drawing is scaled so that one unit is this large, but for an image. */
const LEAST_PICTURE = 2500;
/** In the font's size. Up to this, the spacing of a run's letters is a style and parts no words. */
const TRACKING = 0.35;

const boxOf = ([x0 = 0, y0 = 0, x1 = 0, y1 = 0]: readonly number[], matrix: Matrix): Box =>
  transformed({ left: x0, top: y0, right: x1, bottom: y1 }, matrix);

/** `unitOf` gives the size of a font's unit of width. Images are not among the operations, so that none is decoded. */
export function inkOf(operations: Operations, page: Box, toPage: Matrix, unitOf: (font: string) => number): Ink {
  const ink: Ink = { glyphs: [], invisible: [], shapes: [], pictures: [] };
  const backdrops: Box[] = [];
  const start = {
    ...{ matrix: toPage, clip: page, color: "", font: "", size: 0, mode: 0 },
    ...{ letterSpacing: 0, wordSpacing: 0, stretch: 1, leading: 0, rise: 0 },
  };
  let state = { ...start };
  const saved: (typeof state)[] = [];
  let [line, advance, isClipping] = [IDENTITY, 0, false];
  const startLine = (matrix: Matrix) => ([line, advance] = [matrix, 0]);
  const move = (x: number, y: number) => startLine(composed(line, [1, 0, 0, 1, x, y]));
  const restore = () => (state = saved.pop() ?? state);

  function transform(matrix: Matrix | null) {
    state.matrix = composed(state.matrix, matrix ?? IDENTITY);
    const box = common(transformed(UNIT_SQUARE, state.matrix), state.clip);
    if (areaOf(box) < LEAST_PICTURE) return;
    ink.pictures.push(box);
    backdrops.push(box);
  }

  function path(paint: number, bounds: readonly number[] | null) {
    const box = bounds && common(boxOf(bounds, state.matrix), state.clip);
    if (box && isClipping) state.clip = box;
    isClipping = false;
    if (!box || paint === OPS.endPath || (FILLS.has(paint) && state.color === WHITE)) return;
    ink.shapes.push(box);
    if (FILLS.has(paint)) backdrops.push(box);
  }

  function show(run: readonly Shown[]) {
    const { font, size, stretch, rise, letterSpacing, wordSpacing, mode, color, clip } = state;
    const base = composed(state.matrix, line);
    const tracking = run.length > 3 && letterSpacing / size < TRACKING ? letterSpacing / size : 0;
    for (const shown of run) {
      if (typeof shown === "number") {
        advance -= (shown / 1000) * size * stretch;
        continue;
      }
      const width = shown.width * unitOf(font);
      const matrix = composed(base, [size * stretch, 0, 0, size, advance, rise]);
      advance += (width * size + letterSpacing + (shown.isSpace ? wordSpacing : 0)) * stretch;
      const [x, y] = applied(matrix, width / 2, 0.3);
      if (!holds(clip, x, y)) continue;
      if (mode === 0 && color === WHITE && !backdrops.findLast((box) => holds(box, x, y))) continue;
      (mode === 3 ? ink.invisible : ink.glyphs).push({ text: shown.unicode, matrix, width: width + tracking, font });
    }
  }

  const setFont = ([font, size]: [string, number]) => Object.assign(state, { font, size });
  const handlers: Record<number, (args: Operations["argsArray"][number]) => unknown> = {
    [OPS.save]: () => saved.push({ ...state }),
    [OPS.restore]: restore,
    [OPS.transform]: transform,
    [OPS.paintFormXObjectBegin]([matrix, bounds]) {
      saved.push({ ...state });
      transform(matrix);
      if (bounds) state.clip = common(state.clip, boxOf(bounds, state.matrix));
    },
    [OPS.paintFormXObjectEnd]: restore,
    // A form's filled fields, and typed comments.
    [OPS.beginAnnotation]: ([, , placing, matrix]) =>
      (state = { ...start, matrix: composed(composed(toPage, placing), matrix) }),
    [OPS.clip]: () => (isClipping = true),
    [OPS.eoClip]: () => (isClipping = true),
    [OPS.constructPath]: ([paint, , bounds]) => path(paint, bounds),
    [OPS.shadingFill]: () => backdrops.push(state.clip),
    [OPS.setFillRGBColor]: ([color]) => (state.color = color),
    [OPS.setFillColorN]: () => (state.color = ""),
    [OPS.setGState]: ([settings]) => {
      for (const [key, value] of settings) if (key === "Font") setFont(value);
    },
    [OPS.setFont]: setFont,
    [OPS.setTextRenderingMode]: ([mode]) => (state.mode = mode),
    [OPS.setCharSpacing]: ([spacing]) => (state.letterSpacing = spacing),
    [OPS.setWordSpacing]: ([spacing]) => (state.wordSpacing = spacing),
    [OPS.setHScale]: ([percent]) => (state.stretch = percent / 100),
    [OPS.setLeading]: ([leading]) => (state.leading = leading),
    [OPS.setTextRise]: ([rise]) => (state.rise = rise),
    [OPS.beginText]: () => startLine(IDENTITY),
    [OPS.setTextMatrix]: ([matrix]) => startLine(matrix),
    [OPS.moveText]: ([x, y]) => move(x, y),
    [OPS.setLeadingMoveText]([x, y]) {
      state.leading = -y;
      move(x, y);
    },
    [OPS.nextLine]: () => move(0, -state.leading),
    [OPS.showText]: ([run]) => show(run),
  };
  for (const [index, operation] of operations.fnArray.entries()) handlers[operation]?.(operations.argsArray[index]);
  return ink;
}
