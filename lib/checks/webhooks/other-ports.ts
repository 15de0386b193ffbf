import { containersOf, namespaceOf, podStart } from '@/lib/snapshot/objects';
import { present, unique } from '@/lib/text/collections';
import { coversHost } from '@/lib/x509/verify';
import { servedBy } from '../certificates/stored';
import type { Model } from '../scene';
import type { Server } from './inspection';

/** Where controller-runtime, Knative and cert-manager serve unless they are told otherwise. */
const USUAL_PORTS = [9443, 8443, 10250];

export interface OtherPort {
  port: number;
  /** Fits after "which". */
  because: string;
  /** The handshake that proves it, if one does. */
  server?: Server;
}

/** The port that was meant, on a pod that does not serve the one which is called. */
export function otherPort(model: Model, { pod, port: called }: Server, host: string): OtherPort | undefined {
  const declared = containersOf(pod)
    .flatMap(({ ports }) => ports)
    .filter(({ containerPort }) => containerPort !== called);
  const likeliest = declared.find(
    ({ name, containerPort }) => /webhook|^https$/.test(name ?? '') || containerPort === 9443,
  );
  // On the host network, a port that the pod does not declare is some other program's.
  const guesses = [likeliest?.containerPort, ...(pod.spec.hostNetwork ? [] : USUAL_PORTS)].filter(present);
  const server = unique(guesses)
    .filter((port) => port !== called)
    .map((port) => {
      const target = { namespace: namespaceOf(pod), pod: pod.metadata.name, port, host };
      const inputs = `${pod.metadata.uid} ${podStart(pod)}`;
      return { pod, port, handshake: model.view.probe({ type: 'handshake', ...target, inputs, suspect: false }) };
    })
    .find((candidate) => servedBy(candidate).some((certificate) => coversHost(certificate, host)));
  if (server) return { port: server.port, because: `serves a certificate for ${host}`, server };
  return likeliest?.containerPort
    ? { port: likeliest.containerPort, because: `the pod declares${likeliest.name ? ` as ${likeliest.name}` : ''}` }
    : undefined;
}
