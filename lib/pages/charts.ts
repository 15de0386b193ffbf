import type { Status } from '@/lib/report/schema';
import type { RestartEvent, Span, Timeline } from '@/lib/report/timeline';
import { groupBy, sortBy, sum, unique } from '@/lib/text/collections';
import { SECOND, toMs } from '@/lib/text/time';
import type { PageQuery, Source } from './moment';
import { fittingRange, isRange, type Range, spanOf } from './ranges';

/** In milliseconds, as charts take them. */
export interface Stretch {
  from: number;
  to: number;
}

export interface Axis extends Stretch {
  range: Range;
  /** Drawn shaded: nothing is known of these, which is not the same as zero. */
  unobserved: Stretch[];
}

export interface Chart {
  axis: Axis;
  timeline: Timeline;
}

const inMs = ({ from, to }: Span): Stretch => ({ from: toMs(from), to: toMs(to) });

/** What is left of a stretch once the holes, which are in order, are cut out of it. */
function without(stretch: Stretch, holes: Stretch[]): Stretch[] {
  const pieces: Stretch[] = [];
  let from = stretch.from;
  for (const hole of holes) {
    pieces.push({ from, to: Math.min(hole.from, stretch.to) });
    from = Math.max(from, hole.to);
  }
  return [...pieces, { from, to: stretch.to }].filter((piece) => piece.from < piece.to);
}

/** History is written a moment after the report, which leaves no real gap. */
const RECORDING_LAG_MS = 5 * SECOND;

export function axisOf(timeline: Timeline, range: Range): Axis {
  const whole = inMs(timeline);
  const holes = without(whole, timeline.observed.map(inMs));
  return { ...whole, range, unobserved: holes.filter(({ from }) => whole.to - from > RECORDING_LAG_MS) };
}

export function chartOf(source: Source, to: string, { range: asked }: PageQuery, operator?: string): Chart {
  const widest = isRange(asked) ? asked : '24h';
  const whole = source.timeline(spanOf(widest, to), operator);
  const range = isRange(asked) ? asked : fittingRange([...(whole.backfilled ?? []), ...whole.observed], to);
  const timeline = range === widest ? whole : source.timeline(spanOf(range, to), operator);
  return { timeline, axis: axisOf(timeline, range) };
}

/** Restarts are also known for the time that Prometheus covers, though statuses and leaders are not. */
export function restartAxis({ axis, timeline: { backfilled = [] } }: Chart): Axis {
  return { ...axis, unobserved: axis.unobserved.flatMap((hole) => without(hole, backfilled.map(inMs))) };
}

/** Restarts in equal slices of time, oldest first. Null where nobody was watching. */
export function restartCounts(axis: Axis, restarts: RestartEvent[], slices: number): (number | null)[] {
  const width = (axis.to - axis.from) / slices;
  const bySlice = groupBy(restarts, ({ at }) => Math.min(Math.floor((toMs(at) - axis.from) / width), slices - 1));
  return Array.from({ length: slices }, (_, index) => {
    const seen = bySlice.get(index);
    if (seen) return sum(seen.map(({ count }) => count));
    const from = axis.from + index * width;
    return without({ from, to: from + width }, axis.unobserved).length > 0 ? 0 : null;
  });
}

const BARS = 60;
const MAX_LISTED = 50;

export function restartChart(chart: Chart) {
  const axis = restartAxis(chart);
  const { restarts, rollouts } = chart.timeline;
  const hasHelpers = unique(restarts.map(({ workload }) => workload)).length > 1;
  const byContainer = groupBy(restarts, ({ workload, container }) =>
    hasHelpers ? `${container} (${workload})` : container,
  );
  const kills = restarts.filter(({ reason }) => reason === 'OOMKilled');
  return {
    axis,
    series: sortBy(byContainer, ([name]) => name).map(([name, own]) => ({
      name,
      counts: restartCounts(axis, own, BARS),
    })),
    oomKills: restartCounts(axis, kills, BARS),
    rollouts: rollouts.map(({ at, workload, images }) => ({ at, workload, images })),
    total: sum(restarts.map(({ count }) => count)),
    latest: restarts.slice(-MAX_LISTED).reverse(),
  };
}

export type RestartChart = ReturnType<typeof restartChart>;
export type Segment<T> = Stretch & { value: T };

/** Each change holds until the next, but only for as long as somebody was watching. */
export function segmentsOf<T>(axis: Axis, changes: { at: string; value: T | undefined }[]): Segment<T>[] {
  return changes.flatMap(({ at, value }, index) => {
    const stretch = { from: Math.max(toMs(at), axis.from), to: toMs(changes[index + 1]?.at) || axis.to };
    return value === undefined ? [] : without(stretch, axis.unobserved).map((piece) => ({ ...piece, value }));
  });
}

export function statusStrip(axis: Axis, statuses: Timeline['statuses']): Segment<Status>[] {
  return segmentsOf(
    axis,
    statuses.map(({ at, status }) => ({ at, value: status === 'gone' ? undefined : status })),
  );
}

const MAX_HOLDERS = 12;

/** For each lock, a lane for each of its latest holders. */
export function leaderLanes({ axis, timeline }: Chart) {
  return [...groupBy(timeline.leaders, ({ lock }) => lock)].map(([lock, changes]) => {
    const terms = segmentsOf(
      axis,
      changes.map(({ at, holder }) => ({ at, value: holder })),
    );
    const lanes = [...groupBy(terms, ({ value }) => value)].map(([holder, segments]) => ({ holder, segments }));
    return { lock, lanes: lanes.slice(-MAX_HOLDERS) };
  });
}

const MAX_RANKED = 8;

export function mostRestarted({ restarts }: Timeline) {
  const totals = [...groupBy(restarts, ({ operator }) => operator)].map(([operator, own]) => ({
    operator,
    restarts: sum(own.map(({ count }) => count)),
    oomKills: sum(own.filter(({ reason }) => reason === 'OOMKilled').map(({ count }) => count)),
  }));
  return sortBy(
    totals,
    (total) => -total.restarts,
    (total) => total.operator,
  ).slice(0, MAX_RANKED);
}
