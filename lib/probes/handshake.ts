import * as z from 'zod';
import type { Handshake, HandshakeTarget } from '@/lib/cluster/handshake';
import { SECOND } from '@/lib/text/time';
import { defineProbe } from './define';

export type { Handshake };

const schema = z.union([
  z.looseObject({ outcome: z.literal('tls'), chain: z.string() }),
  z.looseObject({ outcome: z.enum(['refused', 'not-tls', 'no-answer', 'inconclusive']), detail: z.string() }),
]);

/** A TLS hello to a pod's port, through port-forward. */
export const handshakeProbe = defineProbe<HandshakeTarget, Handshake>({
  type: 'handshake',
  what: 'the certificates that pods serve',
  permission: 'get, create pods/portforward',
  chartValue: 'probeNamespaces',
  restMs: 4 * SECOND,
  reachesPods: true,
  passes: ({ outcome }: Handshake) => outcome === 'tls',
  key: ({ namespace, pod, port, host }) => `${namespace}/${pod}:${port}|${host}`,
  schema,
  run: (target, { handshake }) => handshake(target),
});
