'use client';

import { useState } from 'react';
import type { Card } from '@/lib/pages/overview';
import type { Range } from '@/lib/pages/ranges';
import { urls } from '@/lib/report/urls';
import { OperatorCard } from './card';

interface Props {
  cards: Card[];
  shown: Card[];
  cluster: string;
  at?: string;
  range: Range;
}

/** The cards that were there keep their places, with what they now say. New ones go to the end. */
function inHeldOrder(held: Card[], cards: Card[], shown: Card[]): Card[] {
  const current = new Map(cards.map((card) => [card.id, card]));
  const placed = new Set(held.map(({ id }) => id));
  const kept = held.flatMap(({ id }) => current.get(id) ?? []);
  return [...kept, ...shown.filter(({ id }) => !placed.has(id))];
}

/** Worst first, except while the pointer is over it: a card must not slip away between aim and click. */
export function CardGrid({ cards, shown, cluster, at, range }: Props) {
  const [held, setHeld] = useState<Card[]>();
  return (
    <ul
      onPointerMove={() => held || setHeld(shown)}
      onPointerLeave={() => setHeld(undefined)}
      className="grid grid-cols-[repeat(auto-fill,minmax(min(20rem,100%),1fr))] gap-2"
    >
      {(held ? inHeldOrder(held, cards, shown) : shown).map((card) => (
        <OperatorCard key={card.id} card={card} range={range} href={urls.operator(cluster, card.id, { at })} />
      ))}
    </ul>
  );
}
