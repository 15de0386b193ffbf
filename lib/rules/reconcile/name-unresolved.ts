import { hasReason } from '@/lib/errors/parse';
import { nodeOf } from '@/lib/graph/nodes';
import { storedEvidence } from '@/lib/model/certificates/stored';
import { storedForResource } from '@/lib/model/certificates/uses';
import {
  backingOf,
  destinationOf,
  podsNamedBy,
  type ServiceDestination,
  usesClusterDns,
} from '@/lib/model/errors/destinations';
import { objectsLike } from '@/lib/model/errors/named-objects';
import { isLogged, namespaceOfError, type ObservedError } from '@/lib/model/errors/observed';
import { knownSignature } from '@/lib/model/errors/streams';
import type { Evidence, Model } from '@/lib/model/model';
import { ownerOfPod } from '@/lib/model/pods/owners';
import { hasUnreadResources, isCustomResource } from '@/lib/model/resources/listings';
import { Kinds } from '@/lib/snapshot/kinds';
import { isReady, namespaceOf, refOf, titleOf } from '@/lib/snapshot/objects';
import type { CustomResource } from '@/lib/snapshot/schemas/custom';
import type { Pod } from '@/lib/snapshot/schemas/workloads';
import { foundValue } from '@/lib/snapshot/snapshot';
import { formatTime } from '@/lib/text/time';
import { count, listOf } from '@/lib/text/words';
import { verifyChain } from '@/lib/x509/verify';
import { defineRule } from '../rule';
import { causeOf, onErrors, reporterOf } from '../subjects';

interface Reading {
  why: string;
  advice: string;
  evidence?: Evidence;
  /** The pods that the name waits for. */
  unready?: Pod[];
}

function withoutService(model: Model, error: ObservedError, { ref, host }: ServiceDestination): Reading {
  // A bare name is looked for in the namespace of the pod that asks, which is seldom that of the resource.
  const meant = model.view.find(Kinds.Service, namespaceOfError(error), ref.name);
  if (meant && !host.includes('.'))
    return {
      why: `it is looked up in namespace ${ref.namespace}, and the Service is in ${namespaceOf(meant)}`,
      advice: `Give the whole name, ${ref.name}.${namespaceOf(meant)}.svc.`,
    };
  const similar = listOf(objectsLike(model, Kinds.Service, ref, error.operator).map(titleOf));
  return {
    why: `${titleOf(ref)} does not exist${similar && `, though ${similar} does`}`,
    advice: 'Create the Service, or correct the name that the operator is given.',
  };
}

/** Why cluster DNS has no record for a name. Undefined where it should have one, or that cannot be told. */
function readingOf(model: Model, error: ObservedError, destination: ServiceDestination): Reading | undefined {
  const { read, podName } = destination;
  const pod = error.reporter?.pod;
  if (read.state === 'absent') return withoutService(model, error, destination);
  if (read.state !== 'found') return undefined;
  if (pod && !usesClusterDns(pod))
    return {
      why: "the pod that asks uses its node's resolver, and not the cluster's",
      advice: `Set its dnsPolicy to ClusterFirst${pod.spec.hostNetwork ? 'WithHostNet' : ''}.`,
    };
  const service = read.value;
  const behind = podName || service.spec.clusterIP === 'None' ? podsNamedBy(model, destination) : undefined;
  if (!behind || behind.some((each) => isReady(each) || service.spec.publishNotReadyAddresses)) return undefined;
  const selected = count(backingOf(model, service)?.pods.length ?? 0, 'pod');
  const evidence = model.fact(
    service,
    `It selects ${selected}${podName ? `, and ${behind.length > 0 ? `${podName} is not ready` : `none is ${podName}`}` : ''}.`,
  );
  const named = `pod${podName ? ` ${podName}` : ''} is behind ${titleOf(service)}`;
  return behind.length > 0
    ? { why: `no ready ${named}`, evidence, advice: 'DNS is not at fault. Get that pod ready.', unready: behind }
    : {
        why: `no ${named}, and the operator is not recreating it`,
        evidence,
        advice:
          'DNS is not at fault. The operator waits on a pod that only it can create, so look for a fix in its later releases.',
      };
}

/** The certificates are the next suspect after DNS, so say when they are sound. */
function soundCertificates(model: Model, resource: CustomResource | undefined, host: string): Evidence[] {
  const stored = resource ? storedForResource(model, resource) : [];
  const roots = stored.flatMap(({ chain }) => chain).filter(({ isCa }) => isCa);
  const serving = stored.find(
    ({ chain }) => !verifyChain(chain, { host, roots: roots.length > 0 ? roots : undefined, now: model.now }).refusal,
  );
  const evidence = serving && storedEvidence(model, serving);
  return evidence ? [{ ...evidence, text: `The certificates check out for ${host}. ${evidence.text}` }] : [];
}

export default defineRule({
  code: 'reconcile/name-unresolved',
  signal: 'reconcile',
  docs: {
    title: 'A cluster name does not resolve',
    meaning: 'The operator keeps failing to look up a Service or a pod, because what the name stands for is not there.',
    impact: 'The resource is not reconciled, while the operator looks healthy.',
    decided: 'The name in the log is followed to its Service and the pods behind it.',
    fix: 'Create or repair what the name stands for. DNS itself is not at fault.',
  },
  ...onErrors,

  check({ error }, model) {
    const destination = hasReason(error.causes, 'no-such-host') ? destinationOf(model, error) : undefined;
    const reading = destination?.type === 'service' ? readingOf(model, error, destination) : undefined;
    const owner = error.reporter?.owner;
    const subject = error.about[0] ?? owner;
    if (destination?.type !== 'service' || !reading || !subject) return undefined;
    const service = foundValue(destination.read);
    const owners =
      reading.unready?.map((pod) => ownerOfPod(model, pod)) ?? (service && backingOf(model, service)?.owners) ?? [];
    return {
      ...causeOf(error),
      at: nodeOf('ready', subject, isCustomResource(subject) ? undefined : destination.host),
      object: refOf(subject),
      likely: error.about.length === 0 && error.operator !== undefined && hasUnreadResources(model, error.operator),
      transient: error.source !== 'exit',
      dependsOn: owners
        .filter((each) => each !== owner)
        .flatMap((each) => [nodeOf('ready', each), nodeOf('available', each)]),
      host: destination.host,
      reading,
    };
  },

  describe({ error, operator, object, host, reading }, model) {
    const resource = error.about.find(isCustomResource);
    const owner = error.reporter?.owner;
    const certificates = soundCertificates(model, resource, host);
    const times = isLogged(error) ? ` ${count(error.count, 'time')} since ${formatTime(error.first)}` : '';
    const failure =
      error.source === 'exit' ? 'dies' : `is alive but has failed${resource ? ` on ${titleOf(resource)}` : ''}${times}`;
    const advice = operator && knownSignature(operator, error.text)?.advice;
    return {
      headline: `${object.name}: DNS lookup of ${host} fails`,
      summary: `${operator?.name ?? reporterOf(error)} ${failure}: ${host} does not resolve because ${reading.why}${certificates.length > 0 ? '; its certificates check out' : ''}.`,
      evidence: [error.evidence(), ...(reading.evidence ? [reading.evidence] : []), ...certificates],
      fix: {
        summary: advice ?? reading.advice,
        commands: [
          model.kubectl.run(object.namespace, 'get', 'pods,services,persistentvolumeclaims'),
          ...(advice && owner ? [model.kubectl.on(owner, 'edit')] : []),
        ],
        edits: advice ? owner : undefined,
      },
    };
  },
});
