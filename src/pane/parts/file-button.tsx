import { Button } from "@fluentui/react-components";
import { useRef } from "react";

interface Props {
  label: string;
  /** File endings, or "folder". */
  accept: string;
  onPick: (files: File[]) => void;
}

export function FileButton({ label, accept, onPick }: Props) {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <Button size="small" onClick={() => input.current?.click()}>
        {label}
      </Button>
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
