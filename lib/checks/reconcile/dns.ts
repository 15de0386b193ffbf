import { Kinds } from '@/lib/snapshot/kinds';
import { conditionOf, isActive, isReady, titleOf } from '@/lib/snapshot/objects';
import { isEmptySelector, labelSelector } from '@/lib/snapshot/selectors';
import { latest } from '@/lib/text/time';
import { count } from '@/lib/text/words';
import type { Evidence } from '../finding';
import { Link } from '../links';
import type { Model } from '../scene';

type Reason = { text: string; evidence?: Evidence; advice: string; needs?: Link[] };

/** Why cluster DNS has no record for a name, or since when it should have one. Undefined where that cannot be told. */
export function lookUp(model: Model, host: string): Reason | { resolvesSince?: string } | undefined {
  const [, podName, name, namespace] = /^(?:([a-z\d-]+)\.)?([a-z\d-]+)\.([a-z\d-]+)\.svc(?:\.|$)/.exec(host) ?? [];
  if (!name || !namespace) return undefined;
  const read = model.view.get(Kinds.Service, namespace, name);
  if (read.state === 'absent')
    return {
      text: `Service ${namespace}/${name} does not exist`,
      advice: 'Create the Service, or correct the name that the operator is given.',
    };
  if (read.state !== 'found') return undefined;
  const service = read.value;
  const selector = labelSelector(service.spec.selector);
  const pods = isEmptySelector(selector) ? undefined : model.view.list(Kinds.Pod, namespace, selector);
  if (!podName && service.spec.clusterIP !== 'None') return { resolvesSince: service.metadata.creationTimestamp };
  if (!pods || pods.unread) return undefined;
  const behind = pods.items.filter(
    (pod) => isActive(pod) && (!podName || (pod.spec.hostname ?? pod.metadata.name) === podName),
  );
  const ready = behind.find(isReady);
  if (ready)
    return {
      resolvesSince: latest([
        service.metadata.creationTimestamp,
        ready.metadata.creationTimestamp,
        conditionOf(ready, 'Ready')?.lastTransitionTime,
      ]),
    };
  const evidence = model.fact(
    service,
    `It selects ${count(pods.items.length, 'pod')}${podName ? `, and ${behind.length > 0 ? `${podName} is not ready` : `none is ${podName}`}` : ''}.`,
  );
  if (behind.length > 0)
    return {
      text: `no ready pod${podName ? ` ${podName}` : ''} is behind ${titleOf(service)}`,
      evidence,
      advice: 'DNS is not at fault. Get that pod ready.',
      needs: behind.flatMap((pod) => model.inventory.workloads.ownerOf(pod) ?? []).map(Link.replicas),
    };
  return {
    text: `no pod${podName ? ` ${podName}` : ''} is behind ${titleOf(service)}, and the operator is not recreating it`,
    evidence,
    advice:
      'DNS is not at fault. The operator waits on a pod that only it can create, so look for a fix in its later releases.',
  };
}
