'use client';

import { ArrowRight } from 'lucide-react';
import { CauseItem, CauseList } from '@/components/findings/cause-list';
import { UnlistedContext } from '@/components/findings/finding-detail';
import { CopyForChat } from '@/components/findings/share';
import { useHere } from '@/components/live/url-state';
import { useResourcePage } from '@/components/live/use-page';
import { NotKept } from '@/components/shell/banners';
import { ClusterShell } from '@/components/shell/cluster-shell';
import { OperatorLink, useFrame } from '@/components/shell/frame';
import { Disclosure, Notice, Section } from '@/components/ui/blocks';
import { Link } from '@/components/ui/link';
import { StatusText, Tag } from '@/components/ui/status';
import type { Cause } from '@/lib/pages/causes';
import type { PageQuery } from '@/lib/pages/moment';
import type { ResourceData } from '@/lib/pages/resource';
import { WHY_STATUSES } from '@/lib/report/status';
import { urls } from '@/lib/report/urls';
import type { NoAnswer, Why } from '@/lib/report/why';
import { gapInWords } from '@/lib/report/wording';
import { capitalise, count, printable } from '@/lib/text/words';
import { Conditions, Events, LogLines, Parts } from './records';

const REFUSALS: Record<NoAnswer['reason'], string> = {
  'not-found': 'Not found.',
  ambiguous: 'Not unique.',
  forbidden: 'Forbidden.',
  unread: 'Not read.',
};

function Heading({ why }: { why: Why }) {
  const { cluster } = useFrame();
  const here = useHere();
  const { resource, type, operator, state, summary, stale, loading } = why;
  const object = [resource.kind, resource.namespace, resource.name].filter(Boolean).join('/');
  return (
    <div className="space-y-2">
      <div className="flex flex-wrap items-center gap-x-3 gap-y-2">
        <h1 className="page-title">
          {resource.kind} {resource.name}
        </h1>
        <StatusText status={WHY_STATUSES[state]}>{capitalise(state)}</StatusText>
        {stale && <Tag>last known</Tag>}
        {loading && <Tag>loading</Tag>}
        <span className="ml-auto flex gap-2">
          {operator && (
            <Link href={urls.operator(cluster.id, operator, { tab: 'objects', object })} className="control">
              YAML
            </Link>
          )}
          <CopyForChat verdict={`${capitalise(state)} on ${cluster.name}: ${summary}`} path={(at) => here({ at })} />
        </span>
      </div>
      <p className="font-mono text-xs wrap-anywhere text-muted">
        {[type, resource.namespace].filter(Boolean).join(' · ')}
        {operator && (
          <>
            {' · '}
            <OperatorLink id={operator} query={{ tab: 'reconcile' }} />
          </>
        )}
      </p>
    </div>
  );
}

function Chain({ why: { chain, owns, state } }: { why: Why }) {
  const { cluster } = useFrame();
  return (
    <ol aria-label="Chain" className="flex flex-wrap items-center gap-2">
      {[...chain.entries()].map(([index, link]) => {
        const part = owns.find(({ object }) => object.kind === link.kind && object.name === link.name);
        const isAtFault = index === chain.length - 1 && state !== 'progressing';
        return (
          <li key={index} className="flex min-w-0 items-center gap-2">
            {index > 0 && <ArrowRight aria-hidden className="size-4 shrink-0 text-muted" />}
            <div
              data-status={isAtFault ? 'degraded' : 'none'}
              className={`panel min-w-0 px-2.5 py-1.5 ${isAtFault ? 'border-(--tone) bg-(--tone-soft)' : ''}`}
            >
              <p className="text-xs text-muted">{link.kind}</p>
              <p className="font-mono text-xs wrap-anywhere">
                {part?.type ? <Link href={urls.resource(cluster.id, part.type, link)}>{link.name}</Link> : link.name}
              </p>
              {part && !isAtFault && <p className="text-xs wrap-anywhere">{printable(part.detail)}</p>}
            </div>
          </li>
        );
      })}
    </ol>
  );
}

/** Where the answer says what a cause's headline does, it stands in for that headline. An open cause draws its own chain. */
function Answer({ why, line, cause }: { why: Why; line: string; cause?: Cause }) {
  return (
    <section aria-label="Answer" className="space-y-3 [&:has(details[open])>ol]:hidden">
      <h2 className="sr-only">Answer</h2>
      {cause ? (
        <CauseItem key={cause.id} cause={{ ...cause, headline: line }} />
      ) : (
        <p
          data-status={WHY_STATUSES[why.state]}
          className="panel border-l-3 border-l-(--tone) px-3 py-2 font-medium wrap-anywhere"
        >
          {printable(line)}
        </p>
      )}
      {why.chain.length > 1 && <Chain why={why} />}
    </section>
  );
}

export function ResourcePage(props: { initial: ResourceData; query: PageQuery }) {
  const { data, lost } = useResourcePage(props.initial, props.query);
  const { frame, asked, why, answer, noAnswer, causes, unlisted } = data;
  const answering = causes.rows.find(({ id }) => id === answer?.cause);
  const others = causes.rows.filter((cause) => cause !== answering);
  const subject = { title: asked.name, status: why ? WHY_STATUSES[why.state] : ('unknown' as const) };
  return (
    <ClusterShell frame={frame} lost={lost} subject={subject}>
      {why ? <Heading why={why} /> : <h1 className="page-title">{printable(`${asked.type}/${asked.name}`)}</h1>}
      {noAnswer && (
        <Notice tone="unknown" title={REFUSALS[noAnswer.reason]}>
          {printable(noAnswer.error)}
        </Notice>
      )}
      <UnlistedContext value={unlisted}>
        {why && answer && <Answer why={why} line={answer.line} cause={answering} />}
        {others.length > 0 && (
          <Section title={answering ? 'Other findings' : 'Findings'}>
            <CauseList causes={{ ...causes, rows: others }} />
          </Section>
        )}
      </UnlistedContext>
      {!why && !noAnswer && <NotKept />}
      {why && (
        <>
          <Conditions why={why} />
          <Events why={why} />
          <LogLines why={why} />
          <Parts why={why} />
        </>
      )}
      {why && why.gaps.length > 0 && (
        <Disclosure title={`${count(why.gaps.length, 'thing')} could not be read`}>
          <ul className="space-y-1 text-xs">
            {why.gaps.map((gap) => (
              <li key={`${gap.what} ${gap.state}`}>{printable(gapInWords(gap))}</li>
            ))}
          </ul>
        </Disclosure>
      )}
    </ClusterShell>
  );
}
