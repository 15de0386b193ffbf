'use client';

import { ChevronDown, Clock, GitCommitHorizontal, type LucideIcon, Users } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { setParams, useParam } from '@/components/live/url-state';
import { Pager } from '@/components/ui/paging';
import { Shape, STATUS_WORDS, Tag, toneOf } from '@/components/ui/status';
import { Tooltip } from '@/components/ui/tooltip';
import type { Cause, Causes } from '@/lib/pages/causes';
import { CHANGES_LABEL } from '@/lib/report/changes';
import { printable } from '@/lib/text/words';
import { findingIn } from './cause-graph';
import { OpenCause } from './open-cause';

function Line({ icon: Icon, label, children }: { icon: LucideIcon; label: string; children: ReactNode }) {
  return (
    <span className="flex gap-2 text-xs leading-[1.125rem] text-muted">
      <Icon role="img" aria-label={label} className="h-lh w-3.5 shrink-0" />
      <span className="min-w-0 flex-1">{children}</span>
    </span>
  );
}

function Lines({ cause }: { cause: Cause }) {
  const { headline, hurt, since, changed, namespace, confidence, isSilenced, faultOf } = cause;
  const tone = toneOf(cause);
  return (
    <span className="block max-w-(--cause-width) min-w-0 flex-1 space-y-0.5">
      <span className="flex gap-2 pb-0.5">
        <span>
          <Shape status={tone} />
        </span>
        <span className="min-w-0 wrap-anywhere">
          <strong className="font-semibold">{printable(headline)}</strong>
          {confidence === 'likely' && (
            <>
              {' '}
              <Tag>likely</Tag>
            </>
          )}
          {isSilenced && (
            <>
              {' '}
              <Tag>silenced</Tag>
            </>
          )}
        </span>
      </span>
      {hurt && (
        <Line icon={Users} label="Who is hurt">
          <span className="text-ink">{printable(hurt)}</span>
          {faultOf === 'resource' && ' The cause lies with the resource.'}
        </Line>
      )}
      <Line icon={Clock} label="Since when">
        <span className="font-medium text-(--tone)">{STATUS_WORDS[tone]}</span>{' '}
        <Tooltip text={since?.time}>
          <span>{since?.span}</span>
        </Tooltip>
        {namespace && (
          <>
            {' '}
            in <span className="font-mono">{namespace}</span>
          </>
        )}
      </Line>
      {changed && (
        <Line icon={GitCommitHorizontal} label={CHANGES_LABEL}>
          <span aria-hidden="true" className="font-medium">
            {CHANGES_LABEL}.
          </span>{' '}
          {printable(changed.line)}
        </Line>
      )}
    </span>
  );
}

/** One click opens the summary, chain, fix and evidence, and puts the cause in the URL. */
export function CauseItem({ cause, operator }: { cause: Cause; operator?: string }) {
  const linked = useParam('finding');
  const isLinked = linked === cause.id || (cause.detail && findingIn(cause.detail.chain, linked)) !== undefined;
  const [isOpen, setOpen] = useState(isLinked);
  const summary = useRef<HTMLElement>(null);
  const isOpenedByHand = useRef(false);
  useEffect(() => {
    if (!isLinked || isOpenedByHand.current) return;
    setOpen(true);
    summary.current?.scrollIntoView({ block: 'nearest' });
  }, [isLinked]);

  function onToggle(open: boolean) {
    if (open === isOpen) return;
    setOpen(open);
    isOpenedByHand.current = open;
    if (open || isLinked) setParams({ finding: open ? cause.id : undefined });
  }

  return (
    <article
      aria-label={cause.headline}
      data-status={cause.isSilenced ? 'none' : toneOf(cause)}
      className="panel border-l-3 border-l-(--tone)"
    >
      <details
        open={isOpen}
        data-code={cause.code}
        className="group/cause"
        onToggle={({ target, currentTarget }) => target === currentTarget && onToggle(currentTarget.open)}
      >
        <summary ref={summary} className="flex justify-between gap-2 px-3 py-2 -outline-offset-2 hover:bg-sunken/60">
          <Lines cause={cause} />
          <ChevronDown className="h-lh w-4 shrink-0 text-muted group-open/cause:rotate-180" />
        </summary>
        {isOpen && (
          <div className="border-t border-line p-3">
            <OpenCause cause={cause} operator={operator} />
          </div>
        )}
      </details>
    </article>
  );
}

export function CauseList({ causes: { rows, paging, parameter, operator } }: { causes: Causes }) {
  return (
    <div className="space-y-2">
      {rows.map((cause) => (
        <CauseItem key={cause.id} cause={cause} operator={operator} />
      ))}
      {paging.pages > 1 && <Pager paging={paging} parameter={parameter} />}
    </div>
  );
}
