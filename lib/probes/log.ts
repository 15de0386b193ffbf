import { ApiError } from '@/lib/cluster/errors';
import { digestLog, type LogDigest } from '@/lib/logs/digest';
import { digestSchema } from '@/lib/logs/digest-schema';
import { apiPath, Kinds } from '@/lib/snapshot/kinds';
import { SECOND, toIso } from '@/lib/text/time';
import { defineProbe } from './define';

const LOG_LINES = 1000;
const LOG_BYTES = 4 * 1024 * 1024;
const HAS_NO_LOG = /previous terminated container .* not found|is waiting to start|is terminated$|^pods ".*" not found/;

export const logProbe = defineProbe<
  { namespace: string; pod: string; container: string; previous: boolean },
  LogDigest
>({
  type: 'log',
  what: 'container logs',
  permission: 'get pods/log',
  restMs: 4 * SECOND,
  key: ({ namespace, pod, container, previous }) => `${namespace}/${pod}/${container}${previous ? '|previous' : ''}`,
  schema: digestSchema,
  // The log of an ended run cannot change.
  isFinal: (probe) => 'previous' in probe && probe.previous === true,
  gist: ({ election, signatures }: LogDigest) => [election, signatures.map(({ key, count }) => [key, count])],

  async run({ namespace, pod, container, previous }, { client, options, before }) {
    const sinceTime = before?.cursor?.replace(/\.\d+/, '');
    const query = { container, previous, timestamps: true, tailLines: LOG_LINES, limitBytes: LOG_BYTES, sinceTime };
    const log = await client
      .text(`${apiPath(Kinds.Pod, namespace, pod)}/log`, { ...options, query, accept: '*/*' }, LOG_BYTES)
      .catch((error) => {
        if (!(error instanceof ApiError && HAS_NO_LOG.test(error.message))) throw error;
      });
    if (log === undefined) return undefined;
    // The kubelet says this with a 200.
    if (log.startsWith('unable to retrieve container logs')) throw new Error(log);
    return digestLog(log, toIso(client.now()), before);
  },
});
