import * as z from 'zod';
import { findingSchema, statusSchema } from './schema';

// All times are RFC 3339.

const span = z.object({ from: z.string(), to: z.string() });
const moment = z.object({ at: z.string(), operator: z.string() });

const episode = z
  .object({ finding: findingSchema, from: z.string(), to: z.string().optional().describe('Unset while it lasts.') })
  .describe('One stretch in which a finding stood, with the last evidence that was kept of it.');

const restart = moment.extend({
  workload: z.string().describe('"Deployment/x"'),
  pod: z.string(),
  container: z.string(),
  count: z.number().describe('More than one where several fell between two readings.'),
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
