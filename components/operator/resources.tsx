'use client';

import { ArrowDown, ArrowUp } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { useHere } from '@/components/live/url-state';
import { Ago, useFrame } from '@/components/shell/frame';
import { Empty, Facts, Table, UNREAD_WORDS, Unread } from '@/components/ui/blocks';
import { Link } from '@/components/ui/link';
import { Pager } from '@/components/ui/paging';
import { StatusText, type Tone } from '@/components/ui/status';
import type { Details } from '@/lib/pages/operator';
import { urls } from '@/lib/report/urls';
import { capitalise, printable } from '@/lib/text/words';

type Tab = Details['reconcile'];
type State = Tab['rows'][number]['state'];

const RESOURCE_STATES: Record<State, [Tone, string]> = {
  ok: ['healthy', 'OK'],
  paused: ['info', 'Paused'],
  progressing: ['unknown', 'Progressing'],
  unknown: ['unknown', 'Unknown'],
  failing: ['degraded', 'Failing'],
  behind: ['degraded', 'Behind'],
  deleting: ['degraded', 'Deleting'],
  untouched: ['degraded', 'Never touched'],
  ignored: ['degraded', 'Ignored'],
};

function Filter({ name, chosen = '', options }: Tab['filters'][number]) {
  const [router, here] = [useRouter(), useHere()];
  return (
    <select
      aria-label={`Filter by ${name}`}
      value={chosen}
      onChange={({ currentTarget }) =>
        router.push(here({ [name]: currentTarget.value, page: undefined }), { scroll: false })
      }
      className={`control max-w-48 truncate ${chosen && 'border-accent bg-accent-soft'}`}
    >
      <option value="">Any {name}</option>
      {options.map(({ value, count }) => (
        <option key={value} value={value}>
          {(name === 'state' && RESOURCE_STATES[value as State]?.[1]) || value} ({count})
        </option>
      ))}
    </select>
  );
}

function SortLink({ column, sort }: { column: Tab['sort']['column']; sort: Tab['sort'] }) {
  const here = useHere();
  const isChosen = column === sort.column;
  const [Arrow, order] = sort.isDescending ? [ArrowDown, 'descending'] : [ArrowUp, 'ascending'];
  const next = isChosen && !sort.isDescending ? `-${column}` : column;
  return (
    <Link href={here({ sort: next, page: undefined })} scroll={false} className="inline-block py-1 hover:text-ink">
      {capitalise(column)} {isChosen && <Arrow role="img" aria-label={order} className="inline size-3" />}
    </Link>
  );
}

export function Resources({ scope: { namespaces, source }, kinds, rows, total, filters, sort, paging }: Tab) {
  const { cluster } = useFrame();
  const watched = Array.isArray(namespaces) ? namespaces.join(', ') : 'Every namespace';
  const facts = {
    Watches: namespaces === 'unknown' ? 'Not known' : `${watched}, going by ${source}`,
    Kinds: kinds
      .map(({ kind, count, unread }) => `${kind} (${unread ? UNREAD_WORDS[unread.state].toLowerCase() : count})`)
      .join(', '),
  };
  const unread = kinds.find((kind) => kind.unread)?.unread;
  const columns = (['kind', 'namespace', 'name', 'state', undefined, 'since'] as const).map((column) =>
    column ? <SortLink key={column} column={column} sort={sort} /> : 'Detail',
  );
  return (
    <>
      <Facts facts={facts} />
      {unread && <Unread what="some of its kinds" why={unread} />}
      {total === 0 && !unread && <Empty>It has no custom resources.</Empty>}
      {total > 0 && (
        <div className="flex flex-wrap gap-1.5">
          {filters.map((filter) => (
            <Filter key={filter.name} {...filter} />
          ))}
        </div>
      )}
      {total > 0 && rows.length === 0 && <Empty>No resource matches these filters.</Empty>}
      {rows.length > 0 && (
        <>
          <Table label="Custom resources" columns={columns}>
            {rows.map(({ type, kind, namespace, name, state, detail, since }) => (
              <tr key={`${type}/${namespace}/${name}`}>
                <td>{kind}</td>
                <td className="font-mono text-xs">{namespace}</td>
                <td className="font-mono text-xs">
                  <Link href={urls.resource(cluster.id, type, { namespace, name })}>{name}</Link>
                </td>
                <td>
                  <StatusText status={RESOURCE_STATES[state][0]}>{RESOURCE_STATES[state][1]}</StatusText>
                </td>
                <td className="min-w-64 wrap-anywhere">{printable(detail)}</td>
                <td>
                  <Ago time={since} />
                </td>
              </tr>
            ))}
          </Table>
          <Pager paging={paging} />
        </>
      )}
    </>
  );
}
