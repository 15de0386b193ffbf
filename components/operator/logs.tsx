'use client';

import { setParams, useParam, useTypedParam } from '@/components/live/url-state';
import { Ago } from '@/components/shell/frame';
import { Disclosure, Empty, Section, Table, Unread } from '@/components/ui/blocks';
import { StatusText } from '@/components/ui/status';
import type { Details } from '@/lib/pages/operator';
import { formatDuration, formatTime } from '@/lib/text/time';
import { capitalise, count, listOf, printable } from '@/lib/text/words';
import { Proxied, TextPane } from './proxied';

type Log = Details['logs'][number];

const TAIL_LINES = 1000;

const holds = (text: string, search: string) => text.toLowerCase().includes(search.toLowerCase());

function Marked({ text, search }: { text: string; search: string }) {
  const start = search ? text.toLowerCase().indexOf(search.toLowerCase()) : -1;
  if (start < 0) return text;
  return (
    <>
      {text.slice(0, start)}
      <mark className="rounded-xs bg-degraded text-surface">{text.slice(start, start + search.length)}</mark>
      {text.slice(start + search.length)}
    </>
  );
}

function Signatures({ log, search }: { log: Log; search: string }) {
  if (log.unread) return <Unread what="this log" why={log.unread} />;
  if (log.signatures.length === 0)
    return <Empty>No error or warning in {count(log.entries, 'entry', 'entries')}.</Empty>;
  const shown = log.signatures.filter(({ message }) => holds(message, search));
  if (shown.length === 0) return <Empty>No error or warning matches. The raw lines may.</Empty>;
  return (
    <Table label={`Errors and warnings of ${log.key}`} columns={['State', 'Times', 'Latest message', 'First', 'Last']}>
      {shown.map(({ key, state, level, count: times, message, resources, trace, first, last }) => (
        <tr key={key}>
          <td className="text-xs">
            <StatusText status={state === 'ongoing' ? 'degraded' : 'none'}>
              {capitalise(state)} {level}
            </StatusText>
          </td>
          <td className="text-right">{times.toLocaleString('en-US')}</td>
          <td className="w-full min-w-80">
            <code>
              <Marked text={printable(message)} search={search} />
            </code>
            {resources.length > 0 && <p className="text-xs text-muted">About {listOf(resources)}</p>}
            {trace.length > 0 && (
              <Disclosure title="Stack trace">
                <pre className="verbatim">{printable(trace.join('\n'))}</pre>
              </Disclosure>
            )}
          </td>
          <td className="text-xs text-muted">
            <Ago time={first} />
          </td>
          <td className="text-xs text-muted">
            <Ago time={last} />
          </td>
        </tr>
      ))}
    </Table>
  );
}

function RawLines({ log: { path, container, previous }, search }: { log: Log; search: string }) {
  const query = { container, previous: previous ? 'true' : undefined, tailLines: String(TAIL_LINES) };
  return (
    <Proxied title={`At most the last ${count(TAIL_LINES, 'line')}, with secrets masked`} path={path} query={query}>
      {(text) => {
        const lines = [...printable(text.replaceAll('\r', '')).split('\n').entries()].filter(
          ([, line]) => line && holds(line, search),
        );
        if (lines.length === 0) return <Empty>{search ? 'No line matches.' : 'The log is empty.'}</Empty>;
        return (
          <TextPane label="Raw lines">
            {lines.map(([number, line]) => (
              <span key={number} className="block pl-6 -indent-6">
                <Marked text={line} search={search} />
              </span>
            ))}
          </TextPane>
        );
      }}
    </Proxied>
  );
}

export function Logs({ logs }: { logs: Details['logs'] }) {
  const [search, setSearch] = useTypedParam('q');
  const raw = useParam('log');
  if (logs.length === 0)
    return <Empty>No container of this operator was seen to run, so there is no log to read.</Empty>;
  return (
    <>
      <input
        type="search"
        aria-label="Search the logs"
        placeholder="Search the logs"
        value={search}
        onChange={({ currentTarget }) => setSearch(currentTarget.value)}
        className="control w-full max-w-sm"
      />
      {logs.map((log) => (
        <Section
          key={log.key}
          title={`${log.pod}, container ${log.container}${log.previous ? ', previous run' : ''}`}
          aside={
            <p className="flex items-center gap-3 text-xs text-muted">
              {log.readAt && (
                <span>
                  Read <Ago time={log.readAt} />
                  {log.from && `, from ${formatTime(log.from)} on`}
                  {log.skippedMs ? `, with ${formatDuration(log.skippedMs)} missing` : ''}
                </span>
              )}
              <button
                type="button"
                aria-pressed={raw === log.key}
                onClick={() => setParams({ log: raw === log.key ? undefined : log.key })}
                className="control text-ink"
              >
                Raw lines
              </button>
            </p>
          }
        >
          {raw === log.key ? <RawLines log={log} search={search} /> : <Signatures log={log} search={search} />}
        </Section>
      ))}
    </>
  );
}
