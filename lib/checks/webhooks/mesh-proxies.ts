import { Kinds } from '@/lib/snapshot/kinds';
import { containersOf, namespaceOf } from '@/lib/snapshot/objects';
import type { PeerAuthentication } from '@/lib/snapshot/schemas/network';
import type { Pod } from '@/lib/snapshot/schemas/workloads';
import { labelSelector, matches } from '@/lib/snapshot/selectors';
import { present, sortBy, unique } from '@/lib/text/collections';
import { toMs } from '@/lib/text/time';
import type { Model } from '../scene';
import type { Server } from './inspection';

export interface Mesh {
  name: 'Istio sidecar' | 'Istio ambient proxy' | 'Linkerd proxy';
  /** Why it turns away a client that has no mesh identity, as the API server has none. */
  demand?: { text: string; policy?: PeerAuthentication };
  /** The pod annotations that take this port out of the mesh. */
  exemption: Record<string, string>;
}

const ISTIO_ROOT_NAMESPACE = 'istio-system';
const EXCLUDE_INBOUND = 'traffic.sidecar.istio.io/excludeInboundPorts';
const SKIP_INBOUND = 'config.linkerd.io/skip-inbound-ports';

function listsPort(list: string | undefined, port: number): boolean {
  return (list ?? '').split(',').some((entry) => {
    const [low, high = low] = entry.split('-').map(Number);
    return entry.trim() === '*' || (port >= Number(low) && port <= Number(high));
  });
}

/** Port level, then workload, namespace and mesh; the oldest wins within a level, and UNSET inherits. */
function strictPolicy(model: Model, pod: Pod, port: number): Mesh['demand'] {
  const inNamespace = (namespace: string) =>
    sortBy(
      model.view.list(Kinds.PeerAuthentication, namespace).items,
      ({ metadata }) => toMs(metadata.creationTimestamp) || 0,
    );
  const hasSelector = ({ spec }: PeerAuthentication) => Object.keys(spec.selector?.matchLabels ?? {}).length > 0;
  const local = inNamespace(namespaceOf(pod));
  const ofWorkload = local.find(
    (policy) =>
      hasSelector(policy) && matches(labelSelector(policy.spec.selector?.matchLabels ?? {}), pod.metadata.labels),
  );
  const wider = [local, inNamespace(ISTIO_ROOT_NAMESPACE)].map((policies) =>
    policies.find((policy) => !hasSelector(policy)),
  );
  const levels = [
    { policy: ofWorkload, mode: ofWorkload?.spec.portLevelMtls[port]?.mode },
    ...[ofWorkload, ...wider].map((policy) => ({ policy, mode: policy?.spec.mtls.mode })),
  ];
  const { policy, mode } = levels.find((level) => level.mode && level.mode !== 'UNSET') ?? {};
  return mode === 'STRICT'
    ? { policy, text: `mTLS is STRICT for port ${port}, and the API server has no mesh identity.` }
    : undefined;
}

/** The mesh proxy that stands in front of a pod's port, going by the running pod and not by labels of intent. */
export function meshOn(model: Model, { pod, port }: Server): Mesh | undefined {
  const { annotations } = pod.metadata;
  const has = (container: string) => containersOf(pod).some(({ name }) => name === container);
  const adding = (key: string) => ({
    [key]: unique([...(annotations[key] ?? '').split(','), String(port)].filter(present)).join(','),
  });
  if (has('istio-proxy')) {
    const isIncluded = listsPort(annotations['traffic.sidecar.istio.io/includeInboundPorts'] ?? '*', port);
    if (
      !isIncluded ||
      listsPort(annotations[EXCLUDE_INBOUND], port) ||
      annotations['sidecar.istio.io/interceptionMode'] === 'NONE'
    )
      return undefined;
    return { name: 'Istio sidecar', demand: strictPolicy(model, pod, port), exemption: adding(EXCLUDE_INBOUND) };
  }
  if (
    annotations['ambient.istio.io/redirection'] === 'enabled' &&
    annotations['ambient.istio.io/bypass-inbound-capture'] !== 'true'
  ) {
    return {
      name: 'Istio ambient proxy',
      demand: strictPolicy(model, pod, port),
      exemption: { 'ambient.istio.io/bypass-inbound-capture': 'true' },
    };
  }
  if (!has('linkerd-proxy') || listsPort(annotations[SKIP_INBOUND], port)) return undefined;
  const fromProxy = containersOf(pod)
    .flatMap(({ env }) => env)
    .find(({ name }) => name === 'LINKERD2_PROXY_INBOUND_DEFAULT_POLICY');
  const policy = annotations['config.linkerd.io/default-inbound-policy'] ?? fromProxy?.value ?? '';
  const demand = /^(deny|all-authenticated|cluster-authenticated)$/.test(policy)
    ? { text: `Its inbound policy is ${policy}, and the API server has no mesh identity.` }
    : undefined;
  return { name: 'Linkerd proxy', demand, exemption: adding(SKIP_INBOUND) };
}
