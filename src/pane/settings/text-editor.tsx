import { Textarea } from "@fluentui/react-components";
import { useSharedStyles } from "../styles.ts";

interface Props {
  label: string;
  value: string;
  onChange: (value: string) => void;
}

/** For a Markdown file. */
export function TextEditor({ label, value, onChange }: Props) {
  const textarea = { className: useSharedStyles().mono, style: { maxHeight: "none" } };
  return (
    <Textarea
      aria-label={label}
      size="small"
      rows={12}
      resize="vertical"
      spellCheck={false}
      textarea={textarea}
      value={value}
      onChange={(_, data) => onChange(data.value)}
    />
  );
}
