import { PROBE_PATH } from '@/lib/errors/formats/go-net';
import { SECOND } from '@/lib/text/time';
import { defineProbe } from './define';
import { ask, type Reply, replySchema } from './reply';

const FROM_API_SERVER =
  /error trying to reach service|no endpoints available|no service port|services\/proxy|^services ".*" not found|dial tcp/;

export function proxyPathOf(namespace: string, service: string, port: number): string {
  return `/api/v1/namespaces/${encodeURIComponent(namespace)}/services/https:${encodeURIComponent(service)}:${port}/proxy${PROBE_PATH}`;
}

/** A GET through the Service proxy, which takes the way that the API server's own calls take. */
export const pathProbe = defineProbe<{ namespace: string; service: string; port: number }, Reply>({
  type: 'path',
  what: "the API server's path to webhooks",
  permission: 'get services/proxy',
  chartValue: 'probeNamespaces',
  restMs: 8 * SECOND,
  reachesPods: true,
  key: ({ namespace, service, port }) => `${namespace}/${service}:${port}`,
  schema: replySchema,
  run: ({ namespace, service, port }, { client, options }) =>
    ask(client, proxyPathOf(namespace, service, port), options, ({ message }) => !FROM_API_SERVER.test(message)),
});
