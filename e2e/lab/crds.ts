import { type Manifest, manifest, pluralOf } from './api';

export interface CrdOptions {
  group: string;
  kind: string;
  /** The first is the stored one. By default `v1`. */
  versions?: string[];
  scope?: 'Namespaced' | 'Cluster';
  /** Without the subresource, a write to the status raises the generation. */
  statusSubresource?: boolean;
  /** Described in its schema, beside any others. */
  properties?: Manifest;
}

const family = (group: string, version: string, kinds: string[], scope?: 'Cluster'): CrdOptions[] =>
  kinds.map((kind) => ({ group, kind, versions: [version], scope }));

/** Kinds that several scenarios need, under their upstream names. */
export const CRD_SETS = {
  olm: [
    ...family('operators.coreos.com', 'v1alpha1', [
      'Subscription',
      'InstallPlan',
      'CatalogSource',
      'ClusterServiceVersion',
    ]),
    ...family('operators.coreos.com', 'v1', ['OperatorGroup']),
  ],
  'olm-v1': family('olm.operatorframework.io', 'v1', ['ClusterExtension', 'ClusterCatalog'], 'Cluster'),
  openshift: family('config.openshift.io', 'v1', ['ClusterOperator'], 'Cluster'),
  'cert-manager': [
    ...family('cert-manager.io', 'v1', ['Certificate', 'CertificateRequest', 'Issuer']),
    ...family('cert-manager.io', 'v1', ['ClusterIssuer'], 'Cluster'),
  ],
  istio: family('security.istio.io', 'v1beta1', ['PeerAuthentication']),
};

/** A CRD that takes any fields. */
export function crdManifest(options: CrdOptions): Manifest {
  const { group, kind, versions = ['v1'], scope = 'Namespaced', statusSubresource = true, properties } = options;
  const plural = pluralOf(kind);
  return manifest('apiextensions.k8s.io/v1/CustomResourceDefinition', undefined, `${plural}.${group}`, {
    spec: {
      group,
      scope,
      names: { kind, plural },
      versions: versions.map((name, index) => ({
        name,
        served: true,
        storage: index === 0,
        subresources: statusSubresource ? { status: {} } : undefined,
        schema: { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true, properties } },
      })),
    },
  });
}
