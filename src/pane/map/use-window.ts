import { useMemo, useState } from "react";

/** One page of an axis: that of the selected line, until the user turns to another. */
export function useWindow(
  lines: readonly number[],
  size: number,
  selected: number | undefined,
  nameOf: (line: number) => string,
) {
  const [turned, setTurned] = useState<{ page: number; selected?: number }>();
  const pages = Math.ceil(lines.length / size);
  const home = Math.floor(
    Math.max(
      0,
      lines.findLastIndex((line) => line <= (selected ?? 0)),
    ) / size,
  );
  const page = Math.min(turned && turned.selected === selected ? turned.page : home, pages - 1);
  const shown = useMemo(() => lines.slice(page * size, (page + 1) * size), [lines, page, size]);
  const span = `${nameOf(shown[0] ?? 0)} to ${nameOf(shown.at(-1) ?? 0)}. The last is ${nameOf(lines.at(-1) ?? 0)}`;
  return { shown, pager: { span, page, pages, onTurn: (to: number) => setTurned({ page: to, selected }) } };
}
