import Flatbush from "flatbush";
import { overlaps, type Rect } from "../../formula/rect.ts";

const WORTH_A_TREE = 24;

/** Finds the items whose rectangles overlap another. */
export class RectIndex<Item> {
  private tree: Flatbush | undefined;

  constructor(
    readonly items: readonly Item[],
    private readonly rectOf: (item: Item) => Rect,
  ) {}

  search(rect: Rect): Item[] {
    if (this.items.length < WORTH_A_TREE) return this.items.filter((item) => overlaps(this.rectOf(item), rect));
    this.tree ??= this.plant();
    const found: Item[] = [];
    for (const index of this.tree.search(rect.left, rect.top, rect.right, rect.bottom)) {
      const item = this.items[index];
      if (item !== undefined) found.push(item);
    }
    return found;
  }

  /** An item that overlaps the rectangle and passes the test. */
  find(rect: Rect, test: (item: Item) => boolean): Item | undefined {
    if (this.items.length >= WORTH_A_TREE) return this.search(rect).find(test);
    return this.items.find((item) => overlaps(this.rectOf(item), rect) && test(item));
  }

  private plant(): Flatbush {
    const tree = new Flatbush(this.items.length, 8, Int32Array);
    for (const item of this.items) {
      const { left, top, right, bottom } = this.rectOf(item);
      tree.add(left, top, right, bottom);
    }
    tree.finish();
    return tree;
  }
}
