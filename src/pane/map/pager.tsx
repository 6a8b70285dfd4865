import { mergeClasses } from "@fluentui/react-components";
import { ChevronLeft16Regular, ChevronRight16Regular } from "@fluentui/react-icons";
import { IconButton } from "../parts/icon-button.tsx";
import { useSharedStyles } from "../styles.ts";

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
        disabled={page === 0}
        onClick={() => onTurn(page - 1)}
      />
      <IconButton
        label={`Later ${name}`}
        icon={<ChevronRight16Regular />}
        disabled={page === pages - 1}
        onClick={() => onTurn(page + 1)}
      />
    </div>
  );
}
