import { mergeClasses } from "@fluentui/react-components";
import { ChevronLeft16Regular, ChevronRight16Regular } from "@fluentui/react-icons";
import { useMemo, useState } from "react";
import { IconButton } from "../parts/icon-button.tsx";
import { useSharedStyles } from "../styles.ts";

/** One page of an axis: that of the selected line, until the user turns to another. */
export function usePage(
  lines: readonly number[],
  size: number,
  selected: number | undefined,
  nameOf: (line: number) => string,
) {
  const [turned, setTurned] = useState<{ page: number; selected?: number }>();
  const pages = Math.ceil(lines.length / size);
  const selectedIndex = lines.findLastIndex((line) => line <= (selected ?? 0));
  const home = Math.floor(Math.max(0, selectedIndex) / size);
  const page = Math.min(turned && turned.selected === selected ? turned.page : home, pages - 1);
  const shown = useMemo(() => lines.slice(page * size, (page + 1) * size), [lines, page, size]);
  const span = `${nameOf(shown[0] ?? 0)} to ${nameOf(shown.at(-1) ?? 0)}. The last is ${nameOf(lines.at(-1) ?? 0)}`;
  return { shown, pager: { span, page, pages, onTurn: (to: number) => setTurned({ page: to, selected }) } };
}

interface Props {
  name: "rows" | "columns";
  /** Those in view, and the last of all, as the sheet names them. */
  span: string;
  page: number;
  pages: number;
  onTurn: (page: number) => void;
}

/** Says which part of a large sheet is drawn. */
export function Pager({ name, span, page, pages, onTurn }: Props) {
  const shared = useSharedStyles();
  if (pages <= 1) return null;
  return (
    <div className={shared.row}>
      <span className={mergeClasses(shared.muted, shared.grow)}>
        Showing {name} {span}
      </span>
      <IconButton
        label={`Earlier ${name}`}
        icon={<ChevronLeft16Regular />}
        disabledFocusable={page === 0}
        onClick={() => onTurn(page - 1)}
      />
      <IconButton
        label={`Later ${name}`}
        icon={<ChevronRight16Regular />}
        disabledFocusable={page === pages - 1}
        onClick={() => onTurn(page + 1)}
      />
    </div>
  );
}
