'use client';

import { CornerDownRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { Ago, useFrame } from '@/components/shell/frame';
import { Empty, Notice, Section, Table } from '@/components/ui/blocks';
import { Link } from '@/components/ui/link';
import { StatusMark } from '@/components/ui/status';
import { urls } from '@/lib/report/urls';
import type { Why } from '@/lib/report/why';
import { printable } from '@/lib/text/words';

const INDENTS = ['', 'pl-4', 'pl-8', 'pl-12'];

const LISTS = {
  events: { title: 'Warning events', none: 'No Warning event is on record.', unread: 'Events could not be read.' },
  logs: {
    title: "In the operator's log",
    none: 'No warning or error in the log names this resource.',
    unread: "The operator's log could not be read in full.",
  },
  owns: {
    title: 'What it owns',
    none: 'No workload, pod, claim or custom resource that it owns was found.',
    unread: 'Some of what it may own could not be read.',
  },
};

/** A list that tells empty from unread, and says what it leaves out. */
function List({ why, name, children }: { why: Why; name: keyof typeof LISTS; children: ReactNode }) {
  const { title, none, unread } = LISTS[name];
  const isUnread = why.unread.includes(name);
  return (
    <Section title={title}>
      {isUnread && (
        <Notice tone="unknown" title="Not read.">
          {unread}
        </Notice>
      )}
      {why[name].length > 0 ? children : !isUnread && <Empty>{none}</Empty>}
      {why.omitted[name] > 0 && <p className="text-xs text-muted">{why.omitted[name]} more are not listed.</p>}
    </Section>
  );
}

export function Conditions({ why: { conditions } }: { why: Why }) {
  return (
    <Section title="Conditions">
      {conditions.length === 0 ? (
        <Empty>Its status has no conditions.</Empty>
      ) : (
        <Table label="Conditions" columns={['Type', 'Status', 'Reason', 'Message', 'Since']}>
          {[...conditions.entries()].map(([index, { type, status, reason, message = '', since }]) => (
            <tr key={index}>
              <td className="font-medium">{type}</td>
              <td>{status}</td>
              <td>{reason}</td>
              <td className="min-w-64 wrap-anywhere">{printable(message)}</td>
              <td>
                <Ago time={since} />
              </td>
            </tr>
          ))}
        </Table>
      )}
    </Section>
  );
}

export function Events({ why }: { why: Why }) {
  return (
    <List why={why} name="events">
      <Table label="Events" columns={['Last seen', 'Times', 'Reason', 'Object', 'Message']}>
        {[...why.events.entries()].map(([index, { at, count, reason, object, message }]) => (
          <tr key={index}>
            <td>
              <Ago time={at} />
            </td>
            <td>{count}</td>
            <td className="font-medium">{reason}</td>
            <td className="min-w-48 font-mono text-xs wrap-anywhere">
              {object.kind} {object.name}
            </td>
            <td className="min-w-80 wrap-anywhere">{printable(message)}</td>
          </tr>
        ))}
      </Table>
    </List>
  );
}

export function LogLines({ why }: { why: Why }) {
  return (
    <List why={why} name="logs">
      <Table label="Log lines" columns={['Last seen', 'Times', 'Pod', 'Message']}>
        {[...why.logs.entries()].map(([index, { at, count, pod, message }]) => (
          <tr key={index}>
            <td>
              <Ago time={at} />
            </td>
            <td>{count}</td>
            <td className="min-w-48 font-mono text-xs wrap-anywhere">{pod}</td>
            <td className="min-w-80 font-mono text-xs wrap-anywhere">{printable(message)}</td>
          </tr>
        ))}
      </Table>
    </List>
  );
}

export function Parts({ why }: { why: Why }) {
  const { cluster } = useFrame();
  return (
    <List why={why} name="owns">
      <Table label="Owned objects" columns={['Object', 'State']}>
        {[...why.owns.entries()].map(([index, { object, type, depth, ready, detail }]) => (
          <tr key={index}>
            <td className="whitespace-nowrap">
              <span className={INDENTS[depth - 1] ?? INDENTS.at(-1)}>
                {depth > 1 && <CornerDownRight aria-hidden className="mr-1 inline size-3.5 text-muted" />}
                {object.kind}{' '}
                <span className="font-mono text-xs">
                  {type ? <Link href={urls.resource(cluster.id, type, object)}>{object.name}</Link> : object.name}
                </span>
              </span>
            </td>
            <td className="w-full min-w-64 wrap-anywhere">
              <StatusMark status={ready === undefined ? 'unknown' : ready ? 'healthy' : 'degraded'} />{' '}
              {printable(detail)}
            </td>
          </tr>
        ))}
      </Table>
    </List>
  );
}
