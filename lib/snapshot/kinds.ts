import { memoizeWeakly } from '@/lib/text/collections';
import { headerOnly, type KubeObject } from './schemas/common';
import { type CustomResource, customResource } from './schemas/custom';
import * as extensions from './schemas/extensions';
import * as gitops from './schemas/gitops';
import * as network from './schemas/network';
import * as olm from './schemas/olm';
import * as revisions from './schemas/revisions';
import * as scheduling from './schemas/scheduling';
import * as secrets from './schemas/secrets';
import * as storage from './schemas/storage';
import * as workloads from './schemas/workloads';

/** A kind of object, where the API serves it, and what we keep of it. Those of CRDs are made anew, so compare by `id`. */
export interface Kind<T extends KubeObject = KubeObject> {
  /** Names its collections in a snapshot. One Kubernetes kind can be read in two ways, under two ids. */
  id: string;
  kind: string;
  group: string;
  version: string;
  plural: string;
  namespaced: boolean;
  schema: { parse(raw: Record<string, unknown>): T };
  /** Defined by a CRD, so absent from most clusters. */
  fromCrd?: boolean;
  metadataOnly?: boolean;
  labelSelector?: string;
  fieldSelector?: string;
  /** The selectors above, for objects that come from a file. */
  skip?(object: KubeObject): boolean;
  /** At most this many are kept. */
  cap?: number;
}

type Options = Partial<Omit<Kind, 'schema'>>;

function define<T extends KubeObject>(
  kind: string,
  path: string,
  schema: Kind<T>['schema'],
  options: Options = {},
): Kind<T> {
  const [plural = '', version = '', group = ''] = path.split('/').reverse();
  return { id: kind, kind, group, version, plural, namespaced: true, schema, ...options };
}

const CLUSTER = { namespaced: false };
const CRD = { fromCrd: true };
const RBAC = 'rbac.authorization.k8s.io/v1';
const ADMISSION = 'admissionregistration.k8s.io/v1';
const OLM = 'operators.coreos.com/v1alpha1';

function isCopiedCsv(object: KubeObject): boolean {
  const { labels, annotations, namespace } = object.metadata;
  const home = annotations['olm.operatorNamespace'];
  return (
    'olm.copiedFrom' in labels ||
    (object as olm.Csv).status.reason === 'Copied' ||
    (home !== undefined && home !== namespace)
  );
}

export const Kinds = {
  Namespace: define('Namespace', 'v1/namespaces', workloads.withConditions, CLUSTER),
  Node: define('Node', 'v1/nodes', scheduling.node, CLUSTER),
  Pod: define('Pod', 'v1/pods', workloads.pod),
  Service: define('Service', 'v1/services', network.service),
  ServiceAccount: define('ServiceAccount', 'v1/serviceaccounts', headerOnly),
  Endpoints: define('Endpoints', 'v1/endpoints', network.endpoints),
  EndpointsHeader: define('Endpoints', 'v1/endpoints', headerOnly, { id: 'EndpointsHeader', metadataOnly: true }),
  Secret: define('Secret', 'v1/secrets', secrets.secret),
  ConfigMap: define('ConfigMap', 'v1/configmaps', secrets.configMap),
  ConfigMapHeader: define('ConfigMap', 'v1/configmaps', headerOnly, { id: 'ConfigMapHeader', metadataOnly: true }),
  Event: define('Event', 'v1/events', workloads.event, {
    fieldSelector: 'type=Warning',
    skip: (event) => (event as workloads.KubeEvent).type !== 'Warning',
  }),
  ResourceQuota: define('ResourceQuota', 'v1/resourcequotas', storage.resourceQuota),
  LimitRange: define('LimitRange', 'v1/limitranges', headerOnly),
  Claim: define('PersistentVolumeClaim', 'v1/persistentvolumeclaims', storage.persistentVolumeClaim),
  Volume: define('PersistentVolume', 'v1/persistentvolumes', storage.persistentVolume, CLUSTER),
  StorageClass: define('StorageClass', 'storage.k8s.io/v1/storageclasses', storage.storageClass, CLUSTER),
  PriorityClass: define('PriorityClass', 'scheduling.k8s.io/v1/priorityclasses', headerOnly, CLUSTER),
  RuntimeClass: define('RuntimeClass', 'node.k8s.io/v1/runtimeclasses', headerOnly, CLUSTER),
  IngressClass: define('IngressClass', 'networking.k8s.io/v1/ingressclasses', headerOnly, CLUSTER),
  Ingress: define('Ingress', 'networking.k8s.io/v1/ingresses', headerOnly),
  AdmissionPolicy: define('ValidatingAdmissionPolicy', `${ADMISSION}/validatingadmissionpolicies`, headerOnly, CLUSTER),
  Deployment: define('Deployment', 'apps/v1/deployments', workloads.workload),
  StatefulSet: define('StatefulSet', 'apps/v1/statefulsets', workloads.workload),
  DaemonSet: define('DaemonSet', 'apps/v1/daemonsets', workloads.workload),
  ReplicaSet: define('ReplicaSet', 'apps/v1/replicasets', revisions.replicaSet),
  ControllerRevision: define('ControllerRevision', 'apps/v1/controllerrevisions', revisions.controllerRevision),
  Job: define('Job', 'batch/v1/jobs', workloads.workload),
  DisruptionBudget: define('PodDisruptionBudget', 'policy/v1/poddisruptionbudgets', scheduling.disruptionBudget),
  Lease: define('Lease', 'coordination.k8s.io/v1/leases', workloads.lease, {
    fieldSelector: 'metadata.namespace!=kube-node-lease',
    skip: ({ metadata }) => metadata.namespace === 'kube-node-lease',
  }),
  EndpointSlice: define('EndpointSlice', 'discovery.k8s.io/v1/endpointslices', network.endpointSlice),
  NetworkPolicy: define('NetworkPolicy', 'networking.k8s.io/v1/networkpolicies', network.networkPolicy),
  Role: define('Role', `${RBAC}/roles`, extensions.role),
  RoleBinding: define('RoleBinding', `${RBAC}/rolebindings`, extensions.roleBinding),
  ClusterRole: define('ClusterRole', `${RBAC}/clusterroles`, extensions.role, CLUSTER),
  ClusterRoleBinding: define('ClusterRoleBinding', `${RBAC}/clusterrolebindings`, extensions.roleBinding, CLUSTER),
  Crd: define(
    'CustomResourceDefinition',
    'apiextensions.k8s.io/v1/customresourcedefinitions',
    extensions.customResourceDefinition,
    CLUSTER,
  ),
  ApiService: define('APIService', 'apiregistration.k8s.io/v1/apiservices', extensions.apiService, CLUSTER),
  ValidatingWebhooks: define(
    'ValidatingWebhookConfiguration',
    `${ADMISSION}/validatingwebhookconfigurations`,
    extensions.webhookConfiguration,
    CLUSTER,
  ),
  MutatingWebhooks: define(
    'MutatingWebhookConfiguration',
    `${ADMISSION}/mutatingwebhookconfigurations`,
    extensions.webhookConfiguration,
    CLUSTER,
  ),

  Subscription: define('Subscription', `${OLM}/subscriptions`, olm.subscription, CRD),
  InstallPlan: define('InstallPlan', `${OLM}/installplans`, olm.installPlan, CRD),
  CatalogSource: define('CatalogSource', `${OLM}/catalogsources`, olm.catalogSource, CRD),
  Csv: define('ClusterServiceVersion', `${OLM}/clusterserviceversions`, olm.clusterServiceVersion, {
    ...CRD,
    labelSelector: '!olm.copiedFrom',
    skip: isCopiedCsv,
  }),
  OperatorGroup: define('OperatorGroup', 'operators.coreos.com/v1/operatorgroups', olm.operatorGroup, CRD),
  OperatorCondition: define(
    'OperatorCondition',
    'operators.coreos.com/v2/operatorconditions',
    olm.operatorCondition,
    CRD,
  ),
  ClusterExtension: define('ClusterExtension', 'olm.operatorframework.io/v1/clusterextensions', olm.clusterExtension, {
    ...CRD,
    ...CLUSTER,
  }),
  ClusterCatalog: define('ClusterCatalog', 'olm.operatorframework.io/v1/clustercatalogs', olm.clusterCatalog, {
    ...CRD,
    ...CLUSTER,
  }),
  ClusterOperator: define('ClusterOperator', 'config.openshift.io/v1/clusteroperators', olm.clusterOperator, {
    ...CRD,
    ...CLUSTER,
  }),

  Certificate: define('Certificate', 'cert-manager.io/v1/certificates', secrets.certificate, CRD),
  CertificateRequest: define(
    'CertificateRequest',
    'cert-manager.io/v1/certificaterequests',
    secrets.certificateRequest,
    CRD,
  ),
  Issuer: define('Issuer', 'cert-manager.io/v1/issuers', secrets.issuer, CRD),
  ClusterIssuer: define('ClusterIssuer', 'cert-manager.io/v1/clusterissuers', secrets.issuer, { ...CRD, ...CLUSTER }),
  PeerAuthentication: define(
    'PeerAuthentication',
    'security.istio.io/v1beta1/peerauthentications',
    network.peerAuthentication,
    CRD,
  ),
};

/**
 * Read by name, and only for an object that a fix would change. They can hold Helm values, so the chart's base role
 * leaves them out, and other products use the same kind names, so no error's text is matched against them.
 */
export const GitOpsKinds = {
  Application: define('Application', 'argoproj.io/v1alpha1/applications', gitops.application, CRD),
  ApplicationSet: define('ApplicationSet', 'argoproj.io/v1alpha1/applicationsets', gitops.applicationSet, CRD),
  Kustomization: define('Kustomization', 'kustomize.toolkit.fluxcd.io/v1/kustomizations', gitops.kustomization, CRD),
  HelmRelease: define('HelmRelease', 'helm.toolkit.fluxcd.io/v2/helmreleases', gitops.helmRelease, CRD),
  GitRepository: define('GitRepository', 'source.toolkit.fluxcd.io/v1/gitrepositories', gitops.fluxRepository, CRD),
  OciRepository: define('OCIRepository', 'source.toolkit.fluxcd.io/v1/ocirepositories', gitops.fluxRepository, CRD),
};

export const KNOWN_KINDS: Kind[] = Object.values(Kinds);
/** Every kind that has a projection of its own. */
export const PROJECTED_KINDS: Kind[] = [...KNOWN_KINDS, ...Object.values(GitOpsKinds)];
export const WORKLOAD_KINDS = [Kinds.Deployment, Kinds.StatefulSet, Kinds.DaemonSet];
/** Read only to tell what changed. No rule looks at them, and no verdict rests on them. */
const REVISION_KINDS: Kind[] = [Kinds.ReplicaSet, Kinds.ControllerRevision];
export const CUSTOM_RESOURCE_CAP = 25_000;

export function customKind(group: string, kind: string, options: Options = {}): Kind<CustomResource> {
  return define(kind, `${group}//`, customResource, {
    id: `${kind}.${group}`,
    fromCrd: true,
    cap: CUSTOM_RESOURCE_CAP,
    ...options,
  });
}

export function isCustom({ id, kind, group }: Kind): boolean {
  return id === `${kind}.${group}`;
}

export function isRevision({ id }: Kind): boolean {
  return REVISION_KINDS.some((each) => each.id === id);
}

/** Read in the stored version, which needs no conversion webhook. */
export const kindOfCrd = memoizeWeakly(({ spec }: extensions.Crd): Kind<CustomResource> => {
  const served = spec.versions.filter((version) => version.served !== false);
  const version = (served.find(({ storage }) => storage) ?? served[0])?.name ?? spec.version ?? 'v1';
  return customKind(spec.group, spec.names.kind, {
    version,
    plural: spec.names.plural,
    namespaced: spec.scope !== 'Cluster',
  });
});

/** Undefined for an object that has no name, or that this kind leaves out. */
export function project<T extends KubeObject>(kind: Kind<T>, raw: Record<string, unknown>): T | undefined {
  // Items of built-in lists carry no kind of their own.
  const object = kind.schema.parse(raw.kind === kind.kind ? raw : { ...raw, kind: kind.kind });
  return object.metadata.name && !kind.skip?.(object) ? object : undefined;
}

const BUILT_IN_GROUP =
  /^[^.]*$|^(admissionregistration|apiextensions|apiregistration|authentication|authorization|certificates|coordination|discovery|events|flowcontrol\.apiserver|internal\.apiserver|metrics|networking|node|rbac\.authorization|resource|scheduling|storage|storagemigration)\.k8s\.io$/;

export function isBuiltInGroup(group: string): boolean {
  return BUILT_IN_GROUP.test(group);
}

/** A guess, for where no CRD says. */
export function pluralOf(kind: string): string {
  return kind
    .toLowerCase()
    .replace(/([^aeiou])y$/, '$1ie')
    .replace(/(s|x|ch|sh)$/, '$1e')
    .concat('s');
}

/** The name that RBAC and kubectl use, as `leases.coordination.k8s.io`. */
export function resourceName({ plural, kind, group }: Kind): string {
  return [plural || kind.toLowerCase(), group].filter(Boolean).join('.');
}

/** The Accept header that leaves out everything but an object's metadata. */
export const METADATA = 'application/json;g=meta.k8s.io;v=v1;as=PartialObjectMetadata';

export function apiPath({ group, version, plural }: Kind, namespace?: string, name?: string): string {
  const segments = [...(namespace ? ['namespaces', namespace] : []), plural, ...(name ? [name] : [])];
  return `${group ? `/apis/${group}` : '/api'}/${[version, ...segments].map(encodeURIComponent).join('/')}`;
}
