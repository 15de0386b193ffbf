import { namespacesOfClusterOperator } from '@/lib/discovery/cluster-operators';
import { delayOf, issuerOf } from '@/lib/model/certificates/issuance';
import { managersOf } from '@/lib/model/certificates/stored';
import { backingOf } from '@/lib/model/errors/destinations';
import { referencedBy } from '@/lib/model/errors/named-objects';
import type { Model } from '@/lib/model/model';
import { unreadyCsvs } from '@/lib/model/olm/csvs';
import { GROUP_REASON } from '@/lib/model/olm/groups';
import { allInstalls, olmControllers } from '@/lib/model/olm/installs';
import { obstaclesOf } from '@/lib/model/olm/obstacles';
import { isPod, isWorkload, unreadyNodeOf } from '@/lib/model/pods/owners';
import { isCustomResource, listingOf, resourcesOfAll } from '@/lib/model/resources/listings';
import { ownersOf, stoppedParts, unreadyPartsOf } from '@/lib/model/resources/owned';
import { healthIn } from '@/lib/model/resources/taught';
import { blocksOwnConfig } from '@/lib/model/webhooks/admission';
import { type Kind, Kinds } from '@/lib/snapshot/kinds';
import { conditionOf, keyOf, namespaceOf } from '@/lib/snapshot/objects';
import type { Csv } from '@/lib/snapshot/schemas/olm';
import type { Claim } from '@/lib/snapshot/schemas/storage';
import { type Aspect, backendNode, existenceOf, type Node, nodeOf } from './nodes';
import { readsBehind } from './reads';

// What each node cannot do without. A dependency that only might matter, such as a NetworkPolicy or a quota, is not
// here: it gets an edge when an error points at it.

type Edges = (node: Node, model: Model) => Node[] | false | undefined;

const is = (node: Node, kind: Kind, ...aspects: Aspect[]) =>
  node.ref.kind === kind.kind && !node.part && aspects.includes(node.aspect);

const backendToService: Edges = ({ backend, part }) =>
  backend?.service &&
  (part === 'endpoints' || part === 'call') && [
    nodeOf('available', { kind: Kinds.Service.kind, namespace: backend.service.namespace, name: backend.service.name }),
  ];

const apiServiceToBackend: Edges = (node, model) =>
  is(node, Kinds.ApiService, 'available') &&
  model.inventory.backends
    .filter(({ backend }) => backend.registrations.some(({ object }) => keyOf(object) === keyOf(node.ref)))
    // A fault of its certificate would otherwise hide that no pod is ready.
    .flatMap(({ backend }) => [backendNode(backend), backendNode(backend, 'endpoints')]);

const serviceToWorkloads: Edges = (node, model) => {
  if (!is(node, Kinds.Service, 'available')) return undefined;
  const { namespace, name } = node.ref;
  const { backend } =
    model.inventory.backends.find(
      ({ backend: { service } }) => service?.namespace === namespace && service?.name === name,
    ) ?? {};
  const service = model.view.find(Kinds.Service, namespace, name);
  const owners = backend?.workloads ?? (service && backingOf(model, service)?.owners);
  return owners?.map((owner) => nodeOf('available', owner));
};

const reconcilingToAvailable: Edges = ({ aspect, object, part }) =>
  aspect === 'reconciling' && !part && isWorkload(object) && [nodeOf('available', object)];

const podToNode: Edges = ({ aspect, object }, model) => {
  const node = aspect === 'ready' && isPod(object) && unreadyNodeOf(model, object);
  return node && [nodeOf('ready', node)];
};

const podToClaims: Edges = ({ aspect, object, part }, model) =>
  aspect === 'started' &&
  !part &&
  isPod(object) &&
  object.spec.volumes.flatMap(({ persistentVolumeClaim: volume }) => {
    const claim = volume && model.view.find(Kinds.Claim, namespaceOf(object), volume.claimName);
    return claim
      ? nodeOf('ready', claim)
      : volume
        ? existenceOf(Kinds.Claim, namespaceOf(object), volume.claimName)
        : [];
  });

const claimToStorageClass: Edges = (node) => {
  const name = is(node, Kinds.Claim, 'ready') && (node.object as Claim | undefined)?.spec.storageClassName;
  return name ? [existenceOf(Kinds.StorageClass, undefined, name)] : undefined;
};

/** A Secret is made by the Certificate that names it, or by a resource such as an ExternalSecret. */
const secretToProducers: Edges = (node, model) => {
  if (!is(node, Kinds.Secret, 'exists', 'valid')) return undefined;
  const { namespace = '', name } = node.ref;
  const resources = resourcesOfAll(model)
    .filter(({ crd }) => /Secret$/.test(crd.spec.names.kind))
    .flatMap(({ items }) => items.filter(({ metadata }) => metadata.namespace === namespace && metadata.name === name));
  return [...managersOf(model, namespace, name), ...resources].map((producer) => nodeOf('ready', producer));
};

/** A webhook that is down can keep the ConfigMap or Secret that its own pods lack from being created. */
const configToWebhooks: Edges = (node, model) => {
  if (!is(node, Kinds.Secret, 'exists') && !is(node, Kinds.ConfigMap, 'exists')) return undefined;
  for (const kind of [Kinds.ValidatingWebhooks, Kinds.MutatingWebhooks]) model.view.list(kind);
  const near = model.inventory.backends.filter(({ backend }) => backend.service?.namespace === node.ref.namespace);
  for (const { backend } of near) readsBehind(model, backendNode(backend));
  return near
    .filter(({ backend }) => blocksOwnConfig(model, backend, node.ref).length > 0)
    .map(({ backend }) => backendNode(backend));
};

const certificateToIssuer: Edges = (node, model) => {
  const certificate =
    is(node, Kinds.Certificate, 'ready') && model.view.find(Kinds.Certificate, node.ref.namespace, node.ref.name);
  return certificate && delayOf(model, certificate) && [nodeOf('ready', issuerOf(model, certificate).ref)];
};

const issuerToCaSecret: Edges = (node, model) => {
  const { namespace, name } = node.ref;
  const issuer = is(node, Kinds.Issuer, 'ready') && model.view.find(Kinds.Issuer, namespace, name);
  const secret = issuer && conditionOf(issuer, 'Ready')?.status === 'False' && issuer.spec.ca?.secretName;
  return secret ? [nodeOf('valid', { kind: Kinds.Secret.kind, namespace, name: secret })] : undefined;
};

/** A resource that is not ready needs what it owns, and the resources that its spec refers to. */
const resourceToParts: Edges = ({ aspect, object, part }, model) => {
  if (aspect !== 'ready' || (part ?? 'needs') !== 'needs' || !isCustomResource(object)) return undefined;
  if (healthIn(model, object).state === 'ok' && !object.shortfall && !stoppedParts(model).has(object)) return undefined;
  const operator = listingOf(model, object)?.operator;
  const above = ownersOf(model, object);
  const referenced = referencedBy(model, operator, object).filter((each) => !above.some((owner) => owner === each));
  const ready = [...unreadyPartsOf(model, object), ...referenced].map((each) => nodeOf('ready', each));
  return [...ready, nodeOf('ready', object, 'parts'), nodeOf('allowed', object, 'one-operator')];
};

/** Pausing a resource also pauses what it owns, and what names it as its cluster. */
const resourceToPause: Edges = ({ aspect, object }, model) =>
  aspect === 'active' &&
  isCustomResource(object) &&
  [
    ...ownersOf(model, object),
    ...referencedBy(model, listingOf(model, object)?.operator, object).filter(({ kind }) => kind === 'Cluster'),
  ].map((each) => nodeOf('active', each));

const subscriptionToObstacles: Edges = (node, model) => {
  const install =
    is(node, Kinds.Subscription, 'installed') &&
    allInstalls(model).find(({ subscription }) => subscription === node.object);
  return (
    install &&
    obstaclesOf(model, install)
      .filter(({ isOwn }) => !isOwn)
      .map(({ object, isCulprit }) => (isCulprit ? nodeOf('allowed', object, 'resolution') : nodeOf('ready', object)))
  );
};

/** A CSV's requirements are mostly created by its InstallPlan. */
const requirementsToPlan: Edges = (node, { view }) => {
  const csv = is(node, Kinds.Csv, 'allowed') && (node.object as Csv | undefined);
  if (!csv || !/^Requirements/.test(csv.status.reason ?? '')) return undefined;
  view.list(Kinds.Subscription, namespaceOf(csv));
  view.list(Kinds.InstallPlan, namespaceOf(csv));
  return [nodeOf('installed', csv)];
};

const csvToWorkloads: Edges = (node, model) => {
  const { csv, operator } =
    (is(node, Kinds.Csv, 'ready') && unreadyCsvs(model).find((each) => keyOf(each.csv) === keyOf(node.ref))) || {};
  if (!csv || !operator) return undefined;
  const { phase, reason = '', message = '' } = csv.status;
  if (!phase) return olmControllers(model, 'olm-operator').map((workload) => nodeOf('reconciling', workload));
  const installation = [nodeOf('installed', csv), nodeOf('allowed', csv)];
  if (GROUP_REASON.test(reason)) model.view.list(Kinds.OperatorGroup, namespaceOf(csv));
  if (GROUP_REASON.test(reason) || /OwnerConflict|Invalid|Requirements|NotUpgradeable/.test(reason))
    return installation;
  model.view.list(Kinds.Deployment);
  return [
    ...installation,
    ...operator.workloads.flatMap((workload) => [nodeOf('available', workload), nodeOf('ready', workload)]),
    ...(/api ?service|webhook/i.test(`${reason} ${message}`)
      ? operator.backends.map((backend) => backendNode(backend))
      : []),
  ];
};

const clusterOperatorToWorkloads: Edges = (node, model) => {
  const operator =
    is(node, Kinds.ClusterOperator, 'ready') &&
    model.inventory.operators.find(({ clusterOperator }) => clusterOperator === node.object);
  const clusterOperator = operator ? operator.clusterOperator : undefined;
  if (!operator || !clusterOperator) return undefined;
  const words = new Set(clusterOperator.status.conditions.flatMap(({ message = '' }) => message.split(/[^\w-]+/)));
  const named = namespacesOfClusterOperator(clusterOperator)
    .flatMap((namespace) => model.inventory.workloads.in(namespace))
    .filter(({ metadata }) => words.has(metadata.name));
  return [
    ...operator.workloads.map((workload) => nodeOf('available', workload)),
    ...named.map((workload) => nodeOf('ready', workload)),
  ];
};

const REQUIRED_EDGES = [
  backendToService,
  apiServiceToBackend,
  serviceToWorkloads,
  reconcilingToAvailable,
  podToNode,
  podToClaims,
  claimToStorageClass,
  secretToProducers,
  configToWebhooks,
  certificateToIssuer,
  issuerToCaSecret,
  resourceToParts,
  resourceToPause,
  subscriptionToObstacles,
  requirementsToPlan,
  csvToWorkloads,
  clusterOperatorToWorkloads,
];

export function requiredBy(model: Model, node: Node): Node[] {
  return REQUIRED_EDGES.flatMap((edges) => edges(node, model) || []);
}
