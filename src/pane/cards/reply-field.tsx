import { Input, makeStyles } from "@fluentui/react-components";
import { ArrowEnterLeft20Regular } from "@fluentui/react-icons";
import { isComposing } from "../composer/keys.ts";
import { useAssistant, useStore } from "../context.ts";
import { IconButton } from "../parts/icon-button.tsx";

const useStyles = makeStyles({ field: { paddingRight: 0 } });

interface Props {
  label: string;
  value: string;
  onChange: (value: string) => void;
  onSubmit: () => void;
}

/** A line in which the user answers a card in their own words. */
export function ReplyField({ label, value, onChange, onSubmit }: Props) {
  const isBlank = value.trim() === "";

  function submit() {
    if (isBlank) return;
    document.activeElement?.closest("article")?.focus({ preventScroll: true });
    onSubmit();
  }

  return (
    <Input
      className={useStyles().field}
      disabled={useStore(useAssistant().chat.elsewhere)}
      size="small"
      appearance="filled-darker"
      aria-label={label}
      placeholder={label}
      value={value}
      onChange={(_, data) => onChange(data.value)}
      onKeyDown={(event) => event.key === "Enter" && !isComposing(event) && submit()}
      contentAfter={
        isBlank ? undefined : <IconButton label="Submit" icon={<ArrowEnterLeft20Regular />} onClick={submit} />
      }
    />
  );
}
