import { notFound } from "../refusal.ts";

/** Items are found by id or, in any case, by name. */
export class Collection {
  constructor(readonly list: () => { id?: string; name?: string }[]) {}

  get items() {
    return this.list();
  }

  getItemOrNullObject(key: string) {
    return this.items.find(({ id, name }) => id === key || name?.toLowerCase() === key.toLowerCase()) ?? null;
  }

  getCount() {
    return this.items.length;
  }

  getItemAt(index: number) {
    return this.items[index] ?? notFound(index);
  }

  getItem(key: string) {
    return this.getItemOrNullObject(key) ?? notFound(key);
  }
}
