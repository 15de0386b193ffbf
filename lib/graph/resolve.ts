import { causeOfType, decidingCause, hasReason } from '@/lib/errors/parse';
import { clusterDnsOf, destinationOf, podsNamedBy, usesClusterDns } from '@/lib/model/errors/destinations';
import { objectsNamedBy } from '@/lib/model/errors/named-objects';
import type { ObservedError } from '@/lib/model/errors/observed';
import { secretsBehind } from '@/lib/model/errors/volumes';
import type { Model } from '@/lib/model/model';
import { isPod, ownerOfPod } from '@/lib/model/pods/owners';
import { isCustomResource } from '@/lib/model/resources/listings';
import { backendsNamedBy, failedCallIn } from '@/lib/model/webhooks/failed-calls';
import { type Kind, Kinds } from '@/lib/snapshot/kinds';
import { conditionOf, isReady } from '@/lib/snapshot/objects';
import { foundValue } from '@/lib/snapshot/snapshot';
import { apiGroupNode, backendNode, errorNode, existenceOf, type Node, nodeOf, sharedErrorNode } from './nodes';

function backendsIn(model: Model, { causes }: ObservedError): Node[] {
  const cause = failedCallIn(causes);
  if (!cause) return [];
  // Where a backend that we do not know would be registered.
  const kinds: Kind[] =
    cause.type === 'discovery'
      ? [Kinds.ApiService]
      : cause.webhook
        ? [Kinds.ValidatingWebhooks, Kinds.MutatingWebhooks]
        : [Kinds.Crd];
  const named = backendsNamedBy(model, causes);
  if (named.length === 0) for (const kind of kinds) model.view.list(kind);
  return named.flatMap(({ backend, registrations }) =>
    cause.type === 'discovery' ? registrations.map(({ object }) => nodeOf('available', object)) : backendNode(backend),
  );
}

/** What an error names that takes no further read to find. */
export function nearTargetsOf(model: Model, error: ObservedError): Node[] {
  const { causes, reporter } = error;
  const group = causeOfType(causes, 'no-kind')?.group;
  return [
    errorNode(error),
    ...backendsIn(model, error),
    ...(group ? [apiGroupNode(group)] : []),
    ...(reporter && hasReason(causes, 'election-lost') ? [nodeOf('leading', reporter.owner)] : []),
  ];
}

function namedObjectsIn(model: Model, error: ObservedError): Node[] {
  return objectsNamedBy(model, error).flatMap(({ cause, kind, ref, read, isCertain }) => {
    // A namespace waits for what is being deleted in it, and not the other way round.
    if (cause.reason === 'terminating') return error.about[0]?.metadata.deletionTimestamp ? [] : nodeOf('deleted', ref);
    const object = foundValue(read);
    if (!object) return cause.reason === 'not-found' && isCertain ? existenceOf(kind, ref.namespace, ref.name) : [];
    if (cause.reason === 'key-missing') return nodeOf('valid', object);
    if (!hasReason([cause], 'mentioned', 'not-found')) return [];
    // Every error of a workload could name one of its own pods.
    const owner = isPod(object) ? ownerOfPod(model, object) : object;
    if (owner === error.reporter?.owner || (isPod(object) && isReady(object))) return [];
    return isCustomResource(owner) ? [nodeOf('ready', owner), nodeOf('active', owner)] : nodeOf('ready', owner);
  });
}

/** A node's name needs no word such as "node" before it to be unmistakable. */
function nodesIn({ view }: Model, { text }: ObservedError): Node[] {
  const unready = view.known(Kinds.Node).filter((node) => conditionOf(node, 'Ready')?.status !== 'True');
  const words = unready.length > 0 ? text.split(/[^\w.-]+/) : [];
  return unready.filter(({ metadata }) => words.includes(metadata.name)).map((node) => nodeOf('ready', node));
}

function serversIn(model: Model, error: ObservedError): Node[] {
  const { type, reason } = decidingCause(error.causes);
  const pod = error.reporter?.pod;
  if (reason === 'dns-unreachable') {
    const service = (!pod || usesClusterDns(pod)) && clusterDnsOf(model);
    return service ? [nodeOf('available', service)] : [];
  }
  const destination = type === 'tls' ? undefined : destinationOf(model, error);
  if (destination?.type === 'pod')
    return isReady(destination.pod) ? [] : [nodeOf('ready', ownerOfPod(model, destination.pod))];
  if (destination?.type !== 'service' || destination.read.state !== 'found') return [];
  const unready = destination.podName ? podsNamedBy(model, destination)?.filter((each) => !isReady(each)) : undefined;
  return (
    unready?.map((each) => nodeOf('ready', ownerOfPod(model, each))) ?? [nodeOf('available', destination.read.value)]
  );
}

function filesIn(error: ObservedError): Node[] {
  const isMissing = hasReason(error.causes, 'no-file', 'no-certificate-file');
  return secretsBehind(error).map((secret) =>
    isMissing ? existenceOf(Kinds.Secret, secret.namespace, secret.name) : nodeOf('valid', secret),
  );
}

/** Whatever else an error names: objects, hosts, addresses and files. Looking them up costs reads. */
export function farTargetsOf(model: Model, error: ObservedError): Node[] {
  return [
    ...namedObjectsIn(model, error),
    ...nodesIn(model, error),
    ...serversIn(model, error),
    ...filesIn(error),
    sharedErrorNode(error),
  ];
}
