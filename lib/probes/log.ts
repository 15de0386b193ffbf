import { ApiError } from '@/lib/cluster/errors';
import { inTurns } from '@/lib/cluster/turns';
import { digestLog, type LogDigest } from '@/lib/logs/digest';
import { digestSchema } from '@/lib/logs/digest-schema';
import { type Range, rangeAfter, readByTime } from '@/lib/logs/read';
import { LOG_SPAN_MS } from '@/lib/logs/span';
import { apiPath, Kinds } from '@/lib/snapshot/kinds';
import { SECOND, toIso } from '@/lib/text/time';
import { defineProbe } from './define';

const HAS_NO_LOG = /previous terminated container .* not found|is waiting to start|is terminated$|^pods ".*" not found/;

const pathOf = (namespace: string, pod: string) => `${apiPath(Kinds.Pod, namespace, pod)}/log`;

export const logProbe = defineProbe<
  { namespace: string; pod: string; container: string; previous: boolean; spanMs?: number; node?: string },
  LogDigest
>({
  type: 'log',
  what: 'container logs',
  permission: 'get pods/log',
  chartValue: 'podLogs',
  restMs: 4 * SECOND,
  key: ({ namespace, pod, container, previous }) => `${namespace}/${pod}/${container}${previous ? '|previous' : ''}`,
  schema: digestSchema,
  // The log of an ended run cannot change.
  isFinal: (probe) => 'previous' in probe && probe.previous === true,
  gist: ({ election, signatures }: LogDigest) => [election, signatures.map(({ key, count }) => [key, count])],

  async run({ namespace, pod, container, previous, spanMs = LOG_SPAN_MS }, { client, options, before, streamed }) {
    if (streamed !== undefined) return digestLog(streamed, toIso(client.now()), before);
    const open = (range: Range) =>
      client
        .open(pathOf(namespace, pod), {
          ...options,
          query: { container, previous, timestamps: true, ...range },
          accept: '*/*',
        })
        .then(inTurns);
    return readByTime(open, { now: client.now(), spanMs, hasEnded: previous, before }).catch((error) => {
      if (error instanceof ApiError && HAS_NO_LOG.test(error.message)) return undefined;
      throw error;
    });
  },

  stream({ namespace, pod, container, node }, digest) {
    const query = { container, timestamps: true, follow: true, ...rangeAfter(digest) };
    return node ? { path: pathOf(namespace, pod), query, node } : undefined;
  },
});
