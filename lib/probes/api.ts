import { SECOND } from '@/lib/text/time';
import { defineProbe } from './define';
import { ask, type Reply, replySchema } from './reply';

/** A GET of an API group's discovery document. */
export const apiProbe = defineProbe<{ groupVersion: string }, Reply>({
  type: 'api',
  what: 'replies of aggregated APIs',
  permission: 'get /apis/*',
  restMs: 4 * SECOND,
  key: ({ groupVersion }) => groupVersion,
  schema: replySchema,
  run: ({ groupVersion }, { client, options }) =>
    ask(
      client,
      `/apis/${groupVersion.split('/').map(encodeURIComponent).join('/')}`,
      options,
      ({ status }) => status === 404,
    ),
});
