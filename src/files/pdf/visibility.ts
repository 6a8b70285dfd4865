import Flatbush from "flatbush";
import type { Box } from "./page.ts";

/** Something painted at a point in the order of drawing. */
export interface Paint {
  readonly box: Box;
  readonly order: number;
  /** As #rrggbb, if it is of one colour, and for a backdrop only if that fills the box and lets nothing through. */
  readonly color?: string;
}

const PAPER = "#ffffff";
/** Of 255, in each of red, green and blue. The palest grey that is set as text differs from white by about 40. */
const LEAST_CONTRAST = 12;

const isAlike = (a: string, b: string): boolean =>
  [1, 3, 5].every((at) => {
    const [first = 0, second = 0] = [a, b].map((color) => Number.parseInt(color.slice(at, at + 2), 16));
    return Math.abs(first - second) < LEAST_CONTRAST;
  });

/** A test of whether a letter shows: not if it is painted over, or has the colour of what is behind it. In doubt it does. */
export function visibleAmong(backdrops: readonly Paint[]): (letter: Paint) => boolean {
  const index = backdrops.length > 0 ? new Flatbush(backdrops.length) : undefined;
  for (const { box } of backdrops) index?.add(box.left, box.top, box.right, box.bottom);
  index?.finish();
  return ({ box, order, color }) => {
    const near = (index?.search(box.left, box.top, box.right, box.bottom) ?? [])
      .sort((a, b) => a - b)
      .map((at) => backdrops[at] as Paint);
    const spans = ({ box: { left, top, right, bottom } }: Paint) =>
      left <= box.left && box.right <= right && top <= box.top && box.bottom <= bottom;
    if (near.some((other) => other.order > order && other.color && spans(other))) return false;
    const behind = near.findLast((other) => other.order < order);
    const ground = behind ? spans(behind) && behind.color : PAPER;
    return !(color && ground && isAlike(color, ground));
  };
}
