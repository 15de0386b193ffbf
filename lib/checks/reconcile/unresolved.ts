import { Kinds } from '@/lib/snapshot/kinds';
import { isActive, isReady, refOf, titleOf } from '@/lib/snapshot/objects';
import type { CustomResource } from '@/lib/snapshot/schemas/custom';
import { isEmptySelector, labelSelector } from '@/lib/snapshot/selectors';
import { formatTime } from '@/lib/text/time';
import { count } from '@/lib/text/words';
import { verifyChain } from '@/lib/x509/verify';
import { storedForResource } from '../certificates/holdings';
import { storedEvidence } from '../certificates/stored';
import { allComplaints, knownSignature, logEvidence, persists } from '../complaints';
import type { Check, Evidence } from '../finding';
import { Link } from '../links';
import type { Scene } from '../scene';
import { implicated } from './persistent';

type Reason = { text: string; evidence?: Evidence; advice: string; needs?: Link[] };

/** Why cluster DNS has no record for a name. Undefined if it should have one by now, or the name is not the cluster's. */
function reasonFor(scene: Scene, host: string): Reason | 'resolves' | undefined {
  const [, podName, name, namespace] = /^(?:([a-z\d-]+)\.)?([a-z\d-]+)\.([a-z\d-]+)\.svc(?:\.|$)/.exec(host) ?? [];
  if (!name || !namespace) return undefined;
  const read = scene.view.get(Kinds.Service, namespace, name);
  if (read.state === 'absent')
    return {
      text: `Service ${namespace}/${name} does not exist`,
      advice: 'Create the Service, or correct the name that the operator is given.',
    };
  if (read.state !== 'found') return undefined;
  const service = read.value;
  const selector = labelSelector(service.spec.selector);
  const pods = isEmptySelector(selector) ? undefined : scene.view.list(Kinds.Pod, namespace, selector);
  if (!podName && service.spec.clusterIP !== 'None') return 'resolves';
  if (!pods || pods.unread) return undefined;
  const behind = pods.items.filter(
    (pod) => isActive(pod) && (!podName || (pod.spec.hostname ?? pod.metadata.name) === podName),
  );
  if (behind.some(isReady)) return 'resolves';
  const evidence = scene.fact(
    service,
    `It selects ${count(pods.items.length, 'pod')}${podName ? `, and ${behind.length > 0 ? `${podName} is not ready` : `none is ${podName}`}` : ''}.`,
  );
  if (behind.length > 0)
    return {
      text: `no ready pod${podName ? ` ${podName}` : ''} is behind ${titleOf(service)}`,
      evidence,
      advice: 'DNS is not at fault. Get that pod ready.',
      needs: behind.flatMap((pod) => scene.inventory.workloads.ownerOf(pod) ?? []).map(Link.replicas),
    };
  return {
    text: `no pod${podName ? ` ${podName}` : ''} is behind ${titleOf(service)}, and the operator is not recreating it`,
    evidence,
    advice:
      'DNS is not at fault. The operator waits on a pod that only it can create, so look for a fix in its later releases.',
  };
}

/** The certificates are the next suspect after DNS, so say when they are sound. */
function soundCertificates(scene: Scene, resource: CustomResource | undefined, host: string): Evidence[] {
  const stored = resource ? storedForResource(scene, resource) : [];
  const roots = stored.flatMap(({ chain }) => chain).filter(({ isCa }) => isCa);
  const serving = stored.find(
    ({ chain }) => !verifyChain(chain, { host, roots: roots.length > 0 ? roots : undefined, now: scene.now }).refusal,
  );
  const evidence = serving && storedEvidence(scene, serving);
  return evidence ? [{ ...evidence, text: `The certificates check out for ${host}. ${evidence.text}` }] : [];
}

export const unresolvedNames: Check = function* (scene) {
  for (const complaint of allComplaints(scene)) {
    const { meaning, operator, workload, signature, killed } = complaint;
    if (meaning?.type !== 'unresolved' || !persists(complaint)) continue;
    const reason = reasonFor(scene, meaning.host);
    if (reason === 'resolves' || !reason) continue;
    const [resource] = implicated(scene, complaint);
    const certificates = soundCertificates(scene, resource, meaning.host);
    const failure = killed
      ? 'dies'
      : `is alive but has failed${resource ? ` on ${titleOf(resource)}` : ''} ${count(signature.count, 'time')} since ${formatTime(signature.first)}`;
    const advice = knownSignature(operator, signature.message)?.advice;
    yield {
      code: 'reconcile/name-unresolved',
      object: refOf(resource ?? workload),
      operator,
      severity: 'warning',
      summary: `${operator.name} ${failure}: ${meaning.host} does not resolve because ${reason.text}${certificates.length > 0 ? '; its certificates check out' : ''}.`,
      since: signature.first,
      transient: !killed,
      evidence: [logEvidence(scene, complaint), ...(reason.evidence ? [reason.evidence] : []), ...certificates],
      needs: reason.needs?.filter((link) => link !== Link.replicas(workload)),
      breaks: [Link.host(meaning.host), ...(resource ? [Link.object(resource)] : [])],
      fix: {
        summary: advice ?? reason.advice,
        commands: [
          scene.kubectl.run(
            resource?.metadata.namespace ?? operator.namespace,
            'get',
            'pods,services,persistentvolumeclaims',
          ),
          ...(advice ? [scene.kubectl.on(workload, 'edit')] : []),
        ],
        edits: advice ? workload : undefined,
      },
    };
  }
};
