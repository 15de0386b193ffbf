import type { KubeObject } from '@/lib/snapshot/schemas/common';

/** Where a lasting change to this object belongs, if something will otherwise put it back. */
export function managedBy({ kind, metadata }: KubeObject): string | undefined {
  const { labels, annotations, ownerReferences } = metadata;
  const csv = labels['olm.owner'] ?? ownerReferences.find((owner) => owner.kind === 'ClusterServiceVersion')?.name;
  const extension = labels['olm.operatorframework.io/owner-name'];
  const application =
    annotations['argocd.argoproj.io/tracking-id']?.split(':')[0] ?? labels['argocd.argoproj.io/instance'];
  const helmRelease = labels['helm.toolkit.fluxcd.io/name'];
  const kustomization = labels['kustomize.toolkit.fluxcd.io/name'];
  const isHelms = labels['app.kubernetes.io/managed-by'] === 'Helm' || labels.heritage === 'Helm';
  const release =
    annotations['meta.helm.sh/release-name'] ??
    (isHelms ? (labels['app.kubernetes.io/instance'] ?? labels.release ?? '') : undefined);
  const [owner] = ownerReferences;

  if (csv)
    return `OLM manages this ${kind} and will undo a direct edit: the lasting change belongs in the Subscription's spec.config, or in ClusterServiceVersion ${csv}.`;
  if (extension) return `OLM manages this ${kind}: the lasting change belongs in ClusterExtension ${extension}.`;
  if (application)
    return `Argo CD manages this ${kind}: the lasting change belongs in Git, in the source of Application ${application}.`;
  if (helmRelease)
    return `Flux manages this ${kind}: the lasting change belongs in Git, in the values of HelmRelease ${helmRelease}.`;
  if (kustomization)
    return `Flux manages this ${kind}: the lasting change belongs in Git, in the source of Kustomization ${kustomization}.`;
  if (release !== undefined)
    return `Helm manages this ${kind}: the lasting change belongs in the values of ${release ? `release ${release}` : 'its release'}.`;
  return owner && `${owner.kind} ${owner.name} owns this ${kind}: the lasting change belongs there.`;
}
