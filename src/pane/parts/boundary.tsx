import { Button } from "@fluentui/react-components";
import type { ReactNode } from "react";
import { ErrorBoundary, type FallbackProps } from "react-error-boundary";
import { messageOf } from "../../base/wording.ts";
import { Callout } from "./callout.tsx";

interface Props {
  /** What is inside, as in "This step". */
  name: string;
  /** What it is drawn from. When this changes, drawing is tried again. */
  source?: unknown;
  children: ReactNode;
}

/** Keeps a crash to the part that had it. */
export function Boundary({ name, source, children }: Props) {
  const fallback = ({ error, resetErrorBoundary }: FallbackProps) => (
    <Callout
      tone="error"
      action={
        <Button size="small" onClick={resetErrorBoundary}>
          Retry
        </Button>
      }
    >
      {name} could not be drawn ({messageOf(error)}). If Retry does not help, reopen the pane.
    </Callout>
  );
  return (
    <ErrorBoundary fallbackRender={fallback} resetKeys={[source]}>
      {children}
    </ErrorBoundary>
  );
}
