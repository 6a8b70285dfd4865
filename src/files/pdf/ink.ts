import { OPS } from "pdfjs-dist/legacy/build/pdf.mjs";
import { LIMITS, UnreadableFile } from "../xlsx/limits.ts";
import { applied, areaOf, common, composed, holds, IDENTITY, type Matrix, transformed } from "./geometry.ts";
import type { Box } from "./page.ts";
import { type Paint, visibleAmong } from "./visibility.ts";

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
  /** Covered, clipped, too small, or in the colour of its background. */
  readonly hidden: Glyph[];
  /** Around each line or shape. */
  readonly shapes: Box[];
  readonly pictures: Box[];
  /** A run of text starts and never ends, or the reverse. pdf.js reads on past damage without saying so. */
  readonly isDamaged: boolean;
}

export interface Operations {
  readonly fnArray: readonly number[];
  // biome-ignore lint/suspicious/noExplicitAny: pdf.js does not type them, and each operation has its own.
  readonly argsArray: readonly any[];
}

type Shown = number | { readonly unicode: string; readonly width: number; readonly isSpace: boolean };

/** What only the library knows of a page. */
export interface Resources {
  /** The size of a font's unit of width. */
  unitOf(font: string): number;
  /** Whether a layer is turned on. */
  isShown(layer: unknown): boolean;
}

const UNIT_SQUARE = { left: 0, top: 0, right: 1, bottom: 1 };
const FILLS = new Set([OPS.fill, OPS.eoFill, OPS.fillStroke, OPS.eoFillStroke, OPS.closeFillStroke]);
const WHITE = "#ffffff";
/** In square points. A drawing is seldom scaled so that one unit is this large, but for an image. */
const LEAST_IMAGE = 16;
const LEAST_PICTURE = 2500;
/** In the font's size. Up to this, the spacing of a run's letters is a style and parts no words. */
const TRACKING = 0.35;
/** In points. A large sheet that is fitted to one page has letters of one or two. */
const LEAST_SIZE = 0.8;
const LEAST_OPACITY = 0.05;
/** PDF's ways to draw text, which repeat from 4 with clipping added. */
const MODE = { fill: 0, none: 3 };

const boxOf = ([x0 = 0, y0 = 0, x1 = 0, y1 = 0]: readonly number[], matrix: Matrix): Box =>
  transformed({ left: x0, top: y0, right: x1, bottom: y1 }, matrix);

/** A path lists each step's kind and then its point: here a move, three lines, and an end. */
function isUprightRectangle(path: ArrayLike<number> | null, [a, b, c, d]: Matrix): boolean {
  if (!path || ![13, 15, 16].includes(path.length) || Math.abs(a * b) + Math.abs(c * d) > 1e-6) return false;
  const [, x0, y0, , x1, y1, , x2, y2, , x3, y3] = Array.from(path);
  return (x0 === x1 && y1 === y2 && x2 === x3 && y3 === y0) || (y0 === y1 && x1 === x2 && y2 === y3 && x3 === x0);
}

/** Images are not among the operations, so that none is decoded. */
export function inkOf(operations: Operations, page: Box, toPage: Matrix, { unitOf, isShown }: Resources): Ink {
  const count = (wanted: number) => operations.fnArray.filter((operation) => operation === wanted).length;
  const isDamaged = count(OPS.beginText) !== count(OPS.endText);
  const ink: Ink = { glyphs: [], invisible: [], hidden: [], shapes: [], pictures: [], isDamaged };
  const backdrops: Paint[] = [];
  const letters: (Paint & { glyph: Glyph })[] = [];
  const start = {
    ...{ matrix: toPage, clip: page, font: "", size: 0, mode: 0 },
    ...{ letterSpacing: 0, wordSpacing: 0, stretch: 1, leading: 0, rise: 0 },
    ...{ color: "#000000" as string | undefined, opacity: 1, groupOpacity: 1 },
    // With any of these, what is painted may not look as its colour and its box say.
    ...{ isBlended: false, isMasked: false, isInexact: false },
  };
  let state = { ...start };
  const saved: (typeof state)[] = [];
  const layers: boolean[] = [];
  let [line, advance, isClipping, order, drawn] = [IDENTITY, 0, false, 0, 0];
  const startLine = (matrix: Matrix) => ([line, advance] = [matrix, 0]);
  const move = (x: number, y: number) => startLine(composed(line, [1, 0, 0, 1, x, y]));
  const save = () => saved.push({ ...state });
  const restore = () => (state = saved.pop() ?? state);
  const isPlain = () => state.opacity * state.groupOpacity === 1 && !state.isBlended && !state.isMasked;

  function transform(matrix: Matrix | null) {
    state.matrix = composed(state.matrix, matrix ?? IDENTITY);
    const box = common(transformed(UNIT_SQUARE, state.matrix), state.clip);
    if (areaOf(box) >= LEAST_IMAGE) backdrops.push({ box, order });
    if (areaOf(box) >= LEAST_PICTURE) ink.pictures.push(box);
  }

  function path(paint: number, steps: ArrayLike<number> | null, bounds: readonly number[] | null) {
    const box = bounds && common(boxOf(bounds, state.matrix), state.clip);
    const isExact = !state.isInexact && isUprightRectangle(steps, state.matrix);
    if (box && isClipping) Object.assign(state, { clip: box, isInexact: !isExact });
    isClipping = false;
    if (!box || paint === OPS.endPath || layers.includes(false)) return;
    if (!FILLS.has(paint) || state.color !== WHITE) ink.shapes.push(box);
    if (FILLS.has(paint) && areaOf(box) > 0)
      backdrops.push({ box, order, color: isExact && isPlain() ? state.color : undefined });
  }

  function show(run: readonly Shown[]) {
    const { font, size, stretch, rise, letterSpacing, wordSpacing, clip } = state;
    const [base, mode] = [composed(state.matrix, line), state.mode % 4];
    const tracking = run.length > 3 && letterSpacing / size < TRACKING ? letterSpacing / size : 0;
    const isFaint = mode === MODE.fill && state.opacity * state.groupOpacity < LEAST_OPACITY;
    const color = mode === MODE.fill && !state.isBlended ? state.color : undefined;
    for (const shown of run) {
      if (typeof shown === "number") {
        advance -= (shown / 1000) * size * stretch;
        continue;
      }
      if (++drawn > LIMITS.pageCharacters)
        throw new UnreadableFile(
          `it has more than ${LIMITS.pageCharacters.toLocaleString("en-US")} characters. Print it over several pages, and attach that.`,
        );
      const width = shown.width * unitOf(font);
      const matrix = composed(base, [size * stretch, 0, 0, size, advance, rise]);
      advance += (width * size + letterSpacing + (shown.isSpace ? wordSpacing : 0)) * stretch;
      const glyph = { text: shown.unicode, matrix, width: width + tracking, font };
      const box = transformed({ left: width / 4, top: 0.15, right: (3 * width) / 4, bottom: 0.55 }, matrix);
      const isOutside = !holds(clip, ...applied(matrix, width / 2, 0.3));
      const isTiny = Math.hypot(matrix[2], matrix[3]) * Math.max(1, unitOf(font) * shown.width) < LEAST_SIZE;
      if (isOutside || isTiny || layers.includes(false)) ink.hidden.push(glyph);
      else if (mode === MODE.none || isFaint) ink.invisible.push(glyph);
      else letters.push({ glyph, box, order, color });
    }
  }

  const setFont = ([font, size]: [string, number]) => Object.assign(state, { font, size });
  const handlers: Record<number, (args: Operations["argsArray"][number]) => unknown> = {
    [OPS.save]: save,
    [OPS.restore]: restore,
    [OPS.transform]: transform,
    [OPS.paintFormXObjectBegin]([matrix, bounds]) {
      save();
      transform(matrix);
      if (bounds) state.clip = common(state.clip, boxOf(bounds, state.matrix));
    },
    [OPS.paintFormXObjectEnd]: restore,
    [OPS.beginGroup]([{ smask }]) {
      save();
      // A mask's own drawing is not on the page.
      Object.assign(state, { groupOpacity: smask ? 0 : state.groupOpacity * state.opacity, opacity: 1 });
      state.isInexact ||= state.isBlended || state.isMasked;
    },
    [OPS.endGroup]: restore,
    [OPS.beginMarkedContent]: () => layers.push(true),
    [OPS.beginMarkedContentProps]: ([tag, layer]) => layers.push(tag !== "OC" || isShown(layer)),
    [OPS.endMarkedContent]: () => layers.pop(),
    // A form's filled fields, and typed comments.
    [OPS.beginAnnotation]: ([, , placing, matrix]) =>
      (state = { ...start, matrix: composed(composed(toPage, placing), matrix) }),
    [OPS.clip]: () => (isClipping = true),
    [OPS.eoClip]: () => (isClipping = true),
    [OPS.constructPath]: ([paint, [steps], bounds]) => path(paint, steps, bounds),
    [OPS.shadingFill]: () => backdrops.push({ box: state.clip, order }),
    [OPS.setFillRGBColor]: ([color]) => (state.color = color),
    [OPS.setFillColorN]: () => (state.color = undefined),
    [OPS.setFillTransparent]: () => (state.color = undefined),
    [OPS.setGState]: ([settings]) => {
      for (const [key, value] of settings) {
        if (key === "Font") setFont(value);
        if (key === "ca") state.opacity = value;
        if (key === "BM") state.isBlended = value !== "source-over";
        if (key === "SMask") state.isMasked = Boolean(value);
      }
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
  for (const operation of operations.fnArray) {
    handlers[operation]?.(operations.argsArray[order]);
    order++;
  }
  const isVisible = visibleAmong(backdrops);
  for (const letter of letters) (isVisible(letter) ? ink.glyphs : ink.hidden).push(letter.glyph);
  return ink;
}
