'use client';

import { setParams } from '@/components/live/url-state';
import { Shape, STATUS_WORDS } from '@/components/ui/status';
import type { Card } from '@/lib/pages/overview';
import { SIGNAL_TITLES, WORST_FIRST } from '@/lib/report/status';
import { present, unique } from '@/lib/text/collections';
import { type Filters, keepsCard } from './filters';

function Choice({ name, value = '', options }: { name: string; value?: string; options: [string, string][] }) {
  return (
    <select
      aria-label={`Filter by ${name}`}
      value={value}
      onChange={({ currentTarget }) => setParams({ [name]: currentTarget.value })}
      className={`control max-w-36 truncate ${value && 'border-accent bg-accent-soft'}`}
    >
      <option value="">Any {name}</option>
      {options.map(([key, label]) => (
        <option key={key} value={key}>
          {label}
        </option>
      ))}
    </select>
  );
}

export function FilterBar({ cards, filters }: { cards: Card[]; filters: Filters }) {
  const namespaces = unique([...cards.map(({ namespace }) => namespace), filters.namespace].filter(present)).sort();
  return (
    <div className="flex flex-wrap gap-1.5">
      {WORST_FIRST.map((status) => (
        <button
          key={status}
          type="button"
          aria-pressed={filters.status === status}
          onClick={() => setParams({ status: filters.status === status ? undefined : status })}
          className="control"
        >
          <Shape status={status} />
          {STATUS_WORDS[status]}{' '}
          <span className="font-semibold tabular-nums">
            {cards.filter((card) => keepsCard({ ...filters, status }, card)).length}
          </span>
        </button>
      ))}
      <Choice name="signal" value={filters.signal} options={Object.entries(SIGNAL_TITLES)} />
      <Choice name="namespace" value={filters.namespace} options={namespaces.map((name) => [name, name])} />
    </div>
  );
}
