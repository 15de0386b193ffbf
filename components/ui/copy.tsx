'use client';

import { Check, Copy } from 'lucide-react';
import { use, useEffect, useState } from 'react';
import { FrameContext } from '@/components/shell/frame';
import { withKubeconfig } from '@/lib/report/commands';
import { isReadOnly } from '@/lib/text/shell';
import { printable } from '@/lib/text/words';

const CONFIRMATION_MS = 2000;

interface Props {
  text: () => string;
  label: string;
  isIconOnly?: boolean;
}

export function CopyButton({ text, label, isIconOnly }: Props) {
  const [isCopied, setCopied] = useState(false);
  useEffect(() => {
    const timer = isCopied ? setTimeout(() => setCopied(false), CONFIRMATION_MS) : undefined;
    return () => clearTimeout(timer);
  }, [isCopied]);

  async function copy() {
    try {
      await navigator.clipboard.writeText(text());
      setCopied(true);
    } catch {
      // A page served over plain HTTP from another host has no clipboard.
      window.prompt('Copy this:', text());
    }
  }

  const Icon = isCopied ? Check : Copy;
  const look = isIconOnly ? 'grid size-6 shrink-0 place-items-center rounded text-muted hover:bg-line' : 'control';
  return (
    <button type="button" onClick={copy} title={label} className={`relative ${look}`}>
      <Icon className="size-3.5" />
      <span className={isIconOnly ? 'sr-only' : undefined}>{label}</span>
      <span className="sr-only" aria-live="polite">
        {isCopied && ' (copied)'}
      </span>
    </button>
  );
}

export function Snippet({ text, label, caution }: { text: string; label: string; caution?: string }) {
  return (
    <div className="flex items-start gap-1 rounded bg-sunken py-0.5 pr-0.5 pl-2">
      <div className="min-w-0 flex-1 py-1">
        {caution && <p className="text-[0.6875rem] leading-4 font-medium text-degraded">{caution}</p>}
        <pre className="whitespace-pre-wrap">{printable(text)}</pre>
      </div>
      <CopyButton text={() => text} label={label} isIconOnly />
    </div>
  );
}

export function Command({ command }: { command: string }) {
  const text = withKubeconfig(command, use(FrameContext)?.kubeconfig);
  return <Snippet text={text} label="Copy command" caution={isReadOnly(command) ? undefined : 'Makes a change'} />;
}
