import type { Model } from '@/lib/model/model';
import { ownersOf } from '@/lib/model/resources/owned';
import { Kinds } from '@/lib/snapshot/kinds';
import { titleOf } from '@/lib/snapshot/objects';
import type { KubeObject } from '@/lib/snapshot/schemas/common';

export interface Manager {
  /** A sentence on where a lasting change belongs. */
  note: string;
  /** It puts a direct edit back within moments. */
  reverts?: boolean;
  /** The object to change instead. */
  source?: KubeObject;
}

/** Comes first, since AKS installs its add-ons with Helm and Flux, though not with the user's. */
function providerOf({ kind, metadata: { labels, annotations, managedFields } }: KubeObject): Manager | undefined {
  const mode =
    labels['addonmanager.kubernetes.io/mode'] ??
    (labels['kubernetes.io/cluster-service'] === 'true' ? 'Reconcile' : undefined);
  const names = [
    annotations['meta.helm.sh/release-name'],
    labels['app.kubernetes.io/instance'],
    labels['helm.toolkit.fluxcd.io/name'],
  ];
  const isAks =
    labels['kubernetes.azure.com/managedby'] === 'aks' ||
    names.some((name) => /^aks-managed-|-adapter-helmrelease$/.test(name ?? ''));
  const isGke = Object.keys(annotations).some((key) => key.startsWith('components.gke.io/'));
  if (
    managedFields.some(({ manager }) => /^eks(-auto-mode)?$/.test(manager)) ||
    /^eks$/i.test(labels['app.kubernetes.io/managed-by'] ?? '')
  )
    return {
      note: `This ${kind} is part of an EKS add-on, which reverts edits: the lasting change belongs in the add-on's configuration values.`,
    };
  if (mode === 'EnsureExists' || mode === 'Ignore' || !(isAks || mode)) return undefined;
  const provider = isAks ? 'AKS' : isGke ? 'GKE' : "the cluster's provider";
  return {
    note: `This ${kind} is part of an add-on of ${provider}, which reverts edits: change the add-on's setting on the cluster, or turn the add-on off there and install it yourself.`,
    reverts: true,
  };
}

export function csvNameOf({ metadata: { labels, ownerReferences } }: KubeObject): string | undefined {
  return labels['olm.owner'] ?? ownerReferences.find((owner) => owner.kind === Kinds.Csv.kind)?.name;
}

function installerOf(object: KubeObject): Manager | undefined {
  const { labels, annotations } = object.metadata;
  const manages = (who: string, where: string) => ({
    note: `${who} manages this ${object.kind}: the lasting change belongs in ${where}.`,
  });
  const csv = csvNameOf(object);
  const extension = labels['olm.operatorframework.io/owner-name'];
  const application =
    annotations['argocd.argoproj.io/tracking-id']?.split(':')[0] ?? labels['argocd.argoproj.io/instance'];
  const helmRelease = labels['helm.toolkit.fluxcd.io/name'];
  const kustomization = labels['kustomize.toolkit.fluxcd.io/name'];
  const isHelms = labels['app.kubernetes.io/managed-by'] === 'Helm' || labels.heritage === 'Helm';
  const release =
    annotations['meta.helm.sh/release-name'] ??
    (isHelms ? (labels['app.kubernetes.io/instance'] ?? labels.release ?? '') : undefined);

  if (csv)
    return {
      note: `OLM manages this ${object.kind} and may undo a direct edit at any time: the lasting change belongs in the Subscription's spec.config, or in ClusterServiceVersion ${csv}.`,
    };
  if (extension) return manages('OLM', `ClusterExtension ${extension}`);
  if (application) return manages('Argo CD', `Git, in the source of Application ${application}`);
  if (helmRelease) return manages('Flux', `Git, in the values of HelmRelease ${helmRelease}`);
  if (kustomization) return manages('Flux', `Git, in the source of Kustomization ${kustomization}`);
  return release === undefined
    ? undefined
    : manages('Helm', `the values of ${release ? `release ${release}` : 'its release'}`);
}

/** Who would put a change to this object back, if anybody. */
export function managedBy(model: Model, object: KubeObject): Manager | undefined {
  const source = ownersOf(model, object).at(-1);
  const [owner] = object.metadata.ownerReferences;
  // An operator copies its resource's labels to what it makes, so those labels speak of the resource.
  const ofResource = source && {
    note: `${titleOf(source)} owns this ${object.kind}, and its operator reverts edits: make the change there.`,
    reverts: true,
    source,
  };
  const ofOwner = owner && {
    note: `${owner.kind} ${owner.name} owns this ${object.kind}: the lasting change belongs there.`,
  };
  return providerOf(object) ?? ofResource ?? installerOf(object) ?? ofOwner;
}
