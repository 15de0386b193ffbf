'use client';

import { type ReactNode, useEffect, useRef } from 'react';

/** A small panel beneath a button. Escape, or a click elsewhere, closes it. */
export function Menu({ label, children }: { label: ReactNode; children: ReactNode }) {
  const menu = useRef<HTMLDetailsElement>(null);
  useEffect(() => {
    const dismiss = (event: Event) => {
      const isEscape = event instanceof KeyboardEvent && event.key === 'Escape';
      const isOutside = event.type === 'click' && !menu.current?.contains(event.target as Node);
      if (!menu.current?.open || !(isEscape || isOutside)) return;
      menu.current.open = false;
      if (isEscape) menu.current.querySelector('summary')?.focus();
    };
    const listening = new AbortController();
    for (const type of ['click', 'keydown']) document.addEventListener(type, dismiss, listening);
    return () => listening.abort();
  }, []);
  return (
    <details ref={menu} className="sm:relative">
      <summary className="control list-none">{label}</summary>
      <div className="panel absolute right-3 z-20 mt-1 w-72 p-1 shadow-lg sm:right-0">{children}</div>
    </details>
  );
}
