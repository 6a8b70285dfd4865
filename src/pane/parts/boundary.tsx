import { Button } from "@fluentui/react-components";
import { Component, type ReactNode } from "react";
import { messageOf } from "../../base/errors.ts";
import { Callout } from "./callout.tsx";

interface Props {
  /** What is inside, as in "This step". */
  name: string;
  /** What it is drawn from. When this changes, drawing is tried again. */
  source?: unknown;
  children: ReactNode;
}

interface State {
  source?: unknown;
  problem?: string;
}

/** Keeps a crash to the part that had it. */
export class Boundary extends Component<Props, State> {
  override state: State = {};

  static getDerivedStateFromError = (error: unknown): State => ({ problem: messageOf(error) });

  static getDerivedStateFromProps = ({ source }: Props, state: State): State | null =>
    source === state.source ? null : { source, problem: undefined };

  override render() {
    if (this.state.problem === undefined) return this.props.children;
    const reload = (
      <Button size="small" onClick={() => this.setState({ problem: undefined })}>
        Retry
      </Button>
    );
    return (
      <Callout tone="error" action={reload}>
        {this.props.name} could not be drawn ({this.state.problem}). If Retry does not help, reopen the pane.
      </Callout>
    );
  }
}
