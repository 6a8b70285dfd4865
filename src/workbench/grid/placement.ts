import type { Worksheet } from "@univerjs/core";
import { getViewportByCell, type IRender, SheetSkeletonManagerService } from "@univerjs/preset-sheets-core";
import type { Rect } from "../../formula/rect.ts";
import type { Box } from "../../render/frame.ts";

/** Where cells are now, in pixels within the grid's container. */
export interface Placement extends Box {
  /** Where the headings and frozen lines end, under which the cells pass as they scroll. */
  readonly shownFrom: { readonly x: number; readonly y: number };
}

/** A merge at a corner of the rectangle counts in full. */
export function placementOf(render: IRender, worksheet: Worksheet, rect: Rect): Placement | undefined {
  const skeleton = render.with(SheetSkeletonManagerService).getCurrentSkeleton();
  const viewport = getViewportByCell(rect.top, rect.left, render.scene, worksheet);
  if (!skeleton || !viewport) return undefined;
  const { startX, startY } = skeleton.getCellWithCoordByIndex(rect.top, rect.left).mergeInfo;
  const { endX, endY } = skeleton.getCellWithCoordByIndex(rect.bottom, rect.right).mergeInfo;
  const zoom = render.scene.scaleX;
  return {
    x: (startX - viewport.viewportScrollX) * zoom,
    y: (startY - viewport.viewportScrollY) * zoom,
    width: (endX - startX) * zoom,
    height: (endY - startY) * zoom,
    shownFrom: { x: viewport.left, y: viewport.top },
  };
}
