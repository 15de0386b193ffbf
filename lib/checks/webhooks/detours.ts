import { Kinds } from '@/lib/snapshot/kinds';
import { refOf, titleOf } from '@/lib/snapshot/objects';
import type { Pod } from '@/lib/snapshot/schemas/workloads';
import { labelSelector } from '@/lib/snapshot/selectors';
import { foundValue } from '@/lib/snapshot/snapshot';
import { sortBy } from '@/lib/text/collections';
import { excerpt } from '@/lib/text/words';
import { coversHost } from '@/lib/x509/verify';
import { servedBy } from '../certificates/stored';
import { THROUGH_PROXY } from './call-errors';
import { type BackendCheck, registrationsInWords } from './impact';
import { apiAnswers } from './inspection';
import { handshakeEvidence } from './listeners';
import { currentFailedCalls } from './repairs';

// Calls that never get to the pod, because something else takes them. Neither probe can see that: port-forward goes
// around it, and services/proxy dials by address and verifies no certificate.

const KUBELET_PORT = 10250;

/** Callers meet a certificate that no pod behind the Service has. */
export const anotherAnswers: BackendCheck = (model, inspection) => {
  const { backend, servers, service: read } = inspection;
  const [service, server] = [read && foundValue(read), servers[0]];
  const [call] = currentFailedCalls(model, inspection);
  const names = /certificate is valid for (.+), not /.exec(call?.cause ?? '')?.[1];
  const serveTheirOwn = servers.every((each) =>
    servedBy(each)
      .slice(0, 1)
      .some((leaf) => coversHost(leaf, backend.host)),
  );
  if (!service || !server || !call || !names || !serveTheirOwn || apiAnswers(inspection)) return undefined;
  // An earlier certificate of its own would have had some name of its own.
  if (call.times < 3 || names.includes(service.metadata.name) || names.includes('.svc')) return undefined;
  const isKubelets = server.port === KUBELET_PORT;
  return {
    code: 'webhook/unreachable',
    object: refOf(service),
    variant: String(backend.service?.port),
    likely: true,
    summary: `Calls to ${registrationsInWords(backend)} are answered by another server, with a certificate for ${excerpt(names, 80)}${isKubelets ? `: most likely the kubelet, which has port ${KUBELET_PORT} too` : ''}. The pod itself serves the right one.`,
    since: call.first,
    transient: true,
    evidence: [handshakeEvidence(model, server, `It serves a certificate for ${backend.host}.`)],
    fix: {
      summary: isKubelets
        ? "Move the server, and the Service's targetPort, to a port that the kubelet does not use, such as 10260."
        : `Find what has that certificate: an ingress, a proxy, or another process on port ${server.port} of the node.`,
      commands: [...backend.workloads, service].map((object) =>
        model.kubectl.on(object, isKubelets ? 'edit' : 'describe'),
      ),
    },
  };
};

function proxiesServices({ spec }: Pod): boolean {
  const setting = (name: string) =>
    spec.containers.flatMap(({ env }) => env).find((each) => each.name.toLowerCase() === name)?.value;
  return (
    Boolean(setting('https_proxy')) &&
    !setting('no_proxy')
      ?.split(',')
      .some((entry) => /^(\*|\.?svc)$/.test(entry.trim()))
  );
}

/** Where the API server runs as a pod, its environment shows whether it sends calls to Services through a proxy. */
export const proxiedCalls: BackendCheck = (model, inspection) => {
  const [call] = currentFailedCalls(model, inspection);
  if (!inspection.backend.service || !call || !THROUGH_PROXY.test(call.cause)) return undefined;
  const { items } = model.view.list(Kinds.Pod, 'kube-system', labelSelector({ component: 'kube-apiserver' }));
  const [apiServer] = sortBy(items.filter(proxiesServices), titleOf);
  if (!apiServer) return undefined;
  return {
    code: 'webhook/calls-failing',
    object: refOf(apiServer),
    summary: `The API server sends its calls to Services, such as those to ${registrationsInWords(inspection.backend)}, to an HTTP proxy: ${titleOf(apiServer)} has HTTPS_PROXY set, and no .svc in NO_PROXY.`,
    since: call.first,
    transient: true,
    evidence: [model.fact(apiServer, 'HTTPS_PROXY is set, and NO_PROXY does not cover .svc.')],
    fix: {
      summary: "Add .svc to NO_PROXY in the API server's manifest on each control-plane node. Each then restarts.",
      commands: [model.kubectl.show(apiServer)],
    },
  };
};
