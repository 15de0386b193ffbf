'use client';

import { ChevronDown, CornerDownRight } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { setParams, useParam } from '@/components/live/url-state';
import { Ago } from '@/components/shell/frame';
import { Disclosure } from '@/components/ui/blocks';
import { StatusBadge, StatusMark, Tag, toneOf } from '@/components/ui/status';
import type { Finding } from '@/lib/report/schema';
import { type CauseTree, isKnownAs } from '@/lib/report/tree';
import { affectsInWords, objectInWords } from '@/lib/report/wording';
import { count, printable } from '@/lib/text/words';
import { FindingDetail } from './finding-detail';

const SYMPTOMS_SHOWN = 6;
const INDENTS = ['pl-3', 'pl-7', 'pl-11'];

/** One click opens the evidence and the fix, and puts the finding in the URL. */
function Expandable({ finding, className, children }: { finding: Finding; className: string; children: ReactNode }) {
  const isLinked = isKnownAs(finding, useParam('finding'));
  const [isOpen, setOpen] = useState(isLinked);
  const summary = useRef<HTMLElement>(null);
  useEffect(() => {
    if (!isLinked) return;
    setOpen(true);
    summary.current?.scrollIntoView({ block: 'nearest' });
  }, [isLinked]);

  function onToggle(open: boolean) {
    if (open === isOpen) return;
    setOpen(open);
    if (open || isLinked) setParams({ finding: open ? finding.id : undefined });
  }

  return (
    <details
      open={isOpen}
      data-code={finding.code}
      className="group/finding"
      onToggle={({ target, currentTarget }) => target === currentTarget && onToggle(currentTarget.open)}
    >
      <summary
        ref={summary}
        className={`flex items-start gap-2 pr-3 -outline-offset-2 hover:bg-sunken/60 ${className}`}
      >
        {children}
        <ChevronDown className="h-lh w-4 shrink-0 text-muted group-open/finding:rotate-180" />
      </summary>
      <div className="px-3 pt-1 pb-2">
        <FindingDetail finding={finding} />
      </div>
    </details>
  );
}

function Tags({ finding: { confidence, silenced } }: { finding: Finding }) {
  return (
    <>
      {confidence === 'likely' && <Tag>likely</Tag>} {silenced && <Tag>silenced</Tag>}
    </>
  );
}

export function Headline({ finding }: { finding: Finding }) {
  const { headline, operator, since, summary } = finding;
  const affects = affectsInWords(finding);
  return (
    <span className="@container block min-w-0 flex-1 space-y-1">
      <span className="flex items-start gap-x-2">
        <StatusBadge status={toneOf(finding)} />
        <span className="min-w-0">
          <strong className="font-semibold wrap-anywhere">{printable(headline)}</strong> <Tags finding={finding} />
        </span>
        <span className="hidden flex-1 truncate font-mono text-xs leading-5 text-muted @3xl:block">
          {operator ?? objectInWords(finding)}
        </span>
        {since && (
          <span className="ml-auto hidden text-xs leading-5 text-muted @sm:block">
            <Ago time={since} />
          </span>
        )}
      </span>
      <span className="block">{printable(summary)}</span>
      {affects && (
        <span className="block">
          <span className="eyebrow mr-1">Affects</span> {printable(affects)}
        </span>
      )}
    </span>
  );
}

function Symptoms({ symptoms }: Pick<CauseTree, 'symptoms'>) {
  return (
    <ul aria-label="Symptoms">
      {symptoms.map(({ finding, depth }) => (
        <li key={finding.id}>
          <Expandable finding={finding} className={`py-1 text-xs ${INDENTS[depth - 1] ?? INDENTS.at(-1)}`}>
            <CornerDownRight className="size-3.5 shrink-0 text-muted" />
            <StatusMark status={toneOf(finding)} />
            <span className="line-clamp-2 min-w-0 flex-1 text-muted group-open/finding:line-clamp-none">
              <Tags finding={finding} /> <span className="font-medium text-ink">{printable(finding.headline)}.</span>{' '}
              {printable(finding.summary)}
            </span>
          </Expandable>
        </li>
      ))}
    </ul>
  );
}

function Cause({ tree: { root, symptoms } }: { tree: CauseTree }) {
  const linked = useParam('finding');
  const rest = symptoms.slice(SYMPTOMS_SHOWN);
  const [showsAll] = useState(rest.some(({ finding }) => isKnownAs(finding, linked)));
  return (
    <article
      aria-label={root.headline}
      data-status={root.silenced ? 'none' : toneOf(root)}
      className="panel border-l-3 border-l-(--tone)"
    >
      <Expandable finding={root} className="py-2 pl-3">
        <Headline finding={root} />
      </Expandable>
      {symptoms.length > 0 && (
        <div className="border-t border-line py-1">
          <Symptoms symptoms={showsAll ? symptoms : symptoms.slice(0, SYMPTOMS_SHOWN)} />
          {rest.length > 0 && !showsAll && (
            <div className="pl-3">
              <Disclosure title={count(rest.length, 'more symptom')}>
                <Symptoms symptoms={rest} />
              </Disclosure>
            </div>
          )}
        </div>
      )}
    </article>
  );
}

export function CauseList({ trees }: { trees: CauseTree[] }) {
  return (
    <div className="space-y-2">
      {trees.map((tree) => (
        <Cause key={tree.root.id} tree={tree} />
      ))}
    </div>
  );
}
