import * as z from 'zod';
import { toMs } from '@/lib/text/time';
import { findingSchema, statusSchema } from './schema';

// All times are RFC 3339.

const span = z.object({ from: z.string(), to: z.string() });
const moment = z.object({ at: z.string(), operator: z.string() });

const episode = z
  .object({
    finding: findingSchema.describe('As it is now, or once it has ended, as it was for longest at its worst.'),
    from: z.string().describe('When it was first seen. `finding.since` says when it began.'),
    to: z.string().optional().describe('When it was last seen. Unset while it lasts.'),
    endedBy: z.string().optional().describe('Set if its end was not seen: it ended between `to` and this.'),
    isEndUnknown: z.boolean().optional().describe('It could not be checked after `to`, and may still be there.'),
    otherCauses: z.array(z.string()).optional().describe('Ids of the findings that caused it at other moments.'),
    unchecked: z.array(span).optional().describe('Stretches within it in which it could not be checked.'),
  })
  .describe('One stretch in which a finding stood, either as a fault or as a note.');

const restart = moment.extend({
  workload: z.string().describe('"Deployment/x"'),
  pod: z.string(),
  container: z.string(),
  podUid: z.string().optional(),
  count: z.number().describe("How far the container's restartCount rose. `at` is the time of the last of these."),
  total: z.number().optional().describe("The container's restartCount afterwards."),
  from: z
    .string()
    .optional()
    .describe(
      'Set where nobody watched several restarts: they came after this. If that is before the stretch that was asked for, only the last is counted.',
    ),
  reason: z.string().optional(),
  exitCode: z.number().optional(),
});

export const timelineSchema = span
  .extend({
    observed: z.array(span).describe('When somebody was watching. Time outside these is unknown, and not zero.'),
    backfilled: z.array(span).optional().describe('Further time whose restarts are known from Prometheus.'),
    restarts: z.array(restart),
    rollouts: z
      .array(moment.extend({ workload: z.string(), images: z.array(z.string()) }))
      .describe("A workload's pod template changed."),
    certificates: z
      .array(moment.extend({ where: z.string(), fingerprint: z.string(), notAfter: z.string() }))
      .describe('A certificate was replaced by this one.'),
    leaders: z
      .array(moment.extend({ lock: z.string(), holder: z.string().optional() }))
      .describe('Each holds until the next for the same lock. The first may be from before `from`.'),
    statuses: z
      .array(moment.extend({ status: z.enum([...statusSchema.options, 'gone']) }))
      .describe('Each holds until the next for the same operator. The first may be from before `from`.'),
    episodes: z.array(episode),
  })
  .describe('What happened in a stretch of time. Each list is oldest first.');

export type Span = z.infer<typeof span>;
export type Episode = z.infer<typeof episode>;
export type RestartEvent = z.infer<typeof restart>;
export type Timeline = z.infer<typeof timelineSchema>;
/** `faults` fills in only restarts and what incidents are made of. The rest takes most of the time to read. */
export type Detail = 'all' | 'faults';

/** The restarts that surely fall into a stretch of time. */
export function restartsWithin(restarts: RestartEvent[], { from, to }: Span): RestartEvent[] {
  return restarts
    .filter(({ at }) => toMs(at) >= toMs(from) && toMs(at) <= toMs(to))
    .map((restart) => (toMs(restart.from) < toMs(from) ? { ...restart, count: 1 } : restart));
}
