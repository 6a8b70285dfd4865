import type { Box } from "./page.ts";

/** As in PDF: x' = ax + cy + e, y' = bx + dy + f. */
export type Matrix = readonly [number, number, number, number, number, number];
export type Extent = Pick<Box, "left" | "right">;

export const IDENTITY: Matrix = [1, 0, 0, 1, 0, 0];

export const applied = ([a, b, c, d, e, f]: Matrix, x: number, y: number): [number, number] => [
  a * x + c * y + e,
  b * x + d * y + f,
];

/** `inner`, then `outer`. */
export function composed(outer: Matrix, [a, b, c, d, e, f]: Matrix): Matrix {
  const [p, q, r, s] = outer;
  return [p * a + r * b, q * a + s * b, p * c + r * d, q * c + s * d, ...applied(outer, e, f)];
}

export function transformed({ left, top, right, bottom }: Box, matrix: Matrix): Box {
  const corners = [left, right].flatMap((x) => [top, bottom].map((y) => applied(matrix, x, y)));
  const [xs, ys] = [corners.map(([x]) => x), corners.map(([, y]) => y)];
  return { left: Math.min(...xs), top: Math.min(...ys), right: Math.max(...xs), bottom: Math.max(...ys) };
}

/** By quarter turns clockwise. */
export function turning(turns: number): Matrix {
  const [cos, sin] = [Math.cos((turns * Math.PI) / 2), Math.sin((turns * Math.PI) / 2)];
  return [cos, sin, -sin, cos, 0, 0];
}

export const widthOf = ({ left, right }: Extent): number => right - left;
export const middleOf = ({ left, right }: Extent): number => (left + right) / 2;
export const areaOf = (box: Box): number => Math.max(0, widthOf(box)) * Math.max(0, box.bottom - box.top);

/** From side to side. Below zero, it is the gap between them. */
export const overlap = (a: Extent, b: Extent): number => Math.min(a.right, b.right) - Math.max(a.left, b.left);

export const common = (a: Box, b: Box): Box => ({
  left: Math.max(a.left, b.left),
  top: Math.max(a.top, b.top),
  right: Math.min(a.right, b.right),
  bottom: Math.min(a.bottom, b.bottom),
});

export const holds = (box: Box, x: number, y: number): boolean =>
  box.left <= x && x <= box.right && box.top <= y && y <= box.bottom;
