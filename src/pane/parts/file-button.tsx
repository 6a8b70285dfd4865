import { Button } from "@fluentui/react-components";
import { type ReactElement, useRef } from "react";
import { IconButton } from "./icon-button.tsx";

interface Props {
  label: string;
  /** Stands in for the label. */
  icon?: ReactElement;
  /** File endings, or "folder". */
  accept: string;
  onPick: (files: File[]) => void;
}

export function FileButton({ label, icon, accept, onPick }: Props) {
  const input = useRef<HTMLInputElement>(null);
  const browse = () => input.current?.click();
  return (
    <>
      {icon ? (
        <IconButton label={label} icon={icon} onClick={browse} />
      ) : (
        <Button size="small" onClick={browse}>
          {label}
        </Button>
      )}
      <input
        ref={input}
        type="file"
        hidden
        multiple
        {...(accept === "folder" ? { webkitdirectory: "" } : { accept })}
        onChange={({ currentTarget }) => {
          const files = [...(currentTarget.files ?? [])];
          // Otherwise picking the same file again would raise no event.
          currentTarget.value = "";
          if (files.length > 0) onPick(files);
        }}
      />
    </>
  );
}
