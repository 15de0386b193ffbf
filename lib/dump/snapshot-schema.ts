import * as z from 'zod';
import type { LogDigest } from '@/lib/logs/digest';
import type { Observations, ProbeResults } from '@/lib/snapshot/snapshot';

// Files written by earlier releases must keep opening: a field that is added here needs a default.

const time = z.string().refine((text) => !Number.isNaN(Date.parse(text)), 'is not a time');
const text = z.string();
const texts = z.array(text);
const totals = z.record(text, z.number());
const unreadState = z.enum(['forbidden', 'failed', 'not-collected']);

const logDigest: z.ZodType<LogDigest> = z.looseObject({
  readAt: time,
  entries: z.number(),
  cursor: text.optional(),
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

const term = z.looseObject({ at: time, holder: text });
const reply = z.looseObject({ reached: z.boolean(), status: z.number().optional(), detail: text });

const PROBE_RESULTS: { [Type in keyof ProbeResults]: z.ZodType<ProbeResults[Type]> } = {
  log: logDigest,
  handshake: z.union([
    z.looseObject({ outcome: z.literal('tls'), chain: text }),
    z.looseObject({ outcome: z.enum(['refused', 'not-tls', 'no-answer', 'inconclusive']), detail: text }),
  ]),
  path: reply,
  api: reply,
  counters: z.array(
    z.looseObject({
      at: time,
      instance: text,
      failures: totals,
      calls: totals.optional(),
      recovered: texts.optional(),
    }),
  ),
};

const probed = z.object({
  at: time,
  read: z.discriminatedUnion('state', [
    z.object({ state: z.literal('found'), value: z.unknown() }),
    z.object({ state: z.literal('absent') }),
    z.object({ state: unreadState, detail: text.optional() }),
  ]),
});

/** A probe's key starts with its type, which says what its result must look like. */
const probes = z.record(text, probed).superRefine((all, context) => {
  for (const [key, { read }] of Object.entries(all)) {
    const schema = Object.entries(PROBE_RESULTS).find(([type]) => type === key.split('|')[0])?.[1];
    if (read.state !== 'found' || !schema) continue;
    const { data, error } = schema.safeParse(read.value);
    read.value = data;
    for (const { path, message } of error?.issues ?? [])
      context.addIssue({ code: 'custom', path: [key, ...path], message });
  }
});

const observations: z.ZodType<Observations> = z.looseObject({
  since: time,
  locks: z.record(
    text,
    z.looseObject({
      firstSeen: time,
      changedAt: time.optional(),
      firstTerm: term.optional(),
      handovers: z.array(term),
    }),
  ),
  restarts: z.array(
    z.looseObject({
      at: time,
      namespace: text,
      pod: text,
      container: text,
      count: z.number(),
      reason: text.optional(),
      exitCode: z.number().optional(),
    }),
  ),
  rewrites: z.record(text, z.array(z.looseObject({ at: time, generation: z.number() }))),
  firstSeen: z.record(text, time).optional(),
});

export const storedSnapshot = z.looseObject({
  cluster: z.looseObject({
    id: text.regex(/^[\w-]{1,64}$/),
    name: text,
    source: z.enum(['live', 'dump', 'demo']),
    context: text.optional(),
  }),
  asOf: time,
  capturedUntil: time.optional(),
  graceMs: z.number().nonnegative().optional(),
  lost: text.optional(),
  namespaces: texts.optional(),
  collections: z.array(
    z.object({
      kind: text,
      namespace: text.optional(),
      name: text.optional(),
      selector: text.optional(),
      state: z.enum(['found', 'absent', ...unreadState.options]),
      detail: text.optional(),
      items: z.array(z.record(text, z.unknown())),
      watchedSince: time.optional(),
    }),
  ),
  probes,
  observations: observations.optional(),
  problems: z.array(z.object({ what: text, why: text })),
});
