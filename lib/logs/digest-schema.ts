import * as z from 'zod';
import type { LogDigest } from './digest';

const time = z.string().refine((text) => !Number.isNaN(Date.parse(text)), 'is not a time');
const text = z.string();
const texts = z.array(text);

export const digestSchema: z.ZodType<LogDigest> = z.looseObject({
  readAt: time,
  entries: z.number(),
  cursor: text.optional(),
  from: time.optional(),
  until: time.optional(),
  isCut: z.boolean().optional(),
  skippedMs: z.number().optional(),
  signatures: z.array(
    z.looseObject({
      key: text,
      level: z.enum(['info', 'warning', 'error', 'fatal']),
      message: text,
      trace: texts,
      count: z.number(),
      first: time.optional(),
      last: time.optional(),
      longestPause: z.number(),
      position: z.number(),
      resource: text.optional(),
      resources: z.array(z.object({ name: text, kind: text.optional(), count: z.number() })),
    }),
  ),
  election: z
    .looseObject({
      state: z.enum(['waiting', 'leading']),
      lock: text.optional(),
      at: time.optional(),
      peers: text.optional(),
    })
    .optional(),
  tail: texts,
});
