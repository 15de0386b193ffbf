import { expect, test } from 'vitest';
import { latestFirst } from './time';

test('times are ordered by their instant, whatever their precision or zone', () => {
  const times = [
    '2026-01-01T10:00:24+00:00',
    '2026-01-01T10:00:23.400Z',
    '2026-01-01T10:00:23Z',
    '2026-01-01T11:00:22+01:00',
  ];
  const moments = times.map((at) => ({ at }));
  expect(latestFirst(moments.toReversed())).toEqual(moments);
});
