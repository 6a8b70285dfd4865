import { type MouseEvent, useCallback, useLayoutEffect, useRef, useState } from "react";

/** Within this many pixels of the end counts as being at the end. */
const SLACK = 8;

const isAtEnd = ({ scrollHeight, scrollTop, clientHeight }: HTMLElement) =>
  scrollHeight - scrollTop - clientHeight <= SLACK;

/**
 * Keeps a scroller at its end as it grows, until the reader scrolls up or expands something.
 * use-stick-to-bottom ignores a scroll that comes while the content grows, and a scroller that shrinks.
 */
export function useFollowing() {
  const scroller = useRef<HTMLDivElement>(null);
  const content = useRef<HTMLDivElement>(null);
  const following = useRef(true);
  const lastTop = useRef(0);
  const [isBehind, setBehind] = useState(false);

  const settle = useCallback(() => {
    const element = scroller.current;
    if (!element) return;
    // Growth also leaves the end behind, but only the reader moves upwards away from it.
    if (isAtEnd(element)) following.current = true;
    else if (element.scrollTop < lastTop.current) following.current = false;
    if (following.current) element.scrollTop = element.scrollHeight;
    lastTop.current = element.scrollTop;
    setBehind(!following.current);
  }, []);

  useLayoutEffect(() => {
    const observer = new ResizeObserver(settle);
    for (const { current } of [scroller, content]) if (current) observer.observe(current);
    return () => observer.disconnect();
  }, [settle]);

  const follow = useCallback(() => {
    following.current = true;
    lastTop.current = 0;
    settle();
  }, [settle]);

  function onClickCapture({ target }: MouseEvent) {
    if (target instanceof Element && target.closest("[aria-expanded=false]")) following.current = false;
  }

  return { scrollerProps: { ref: scroller, onScroll: settle, onClickCapture }, content, isBehind, follow };
}
