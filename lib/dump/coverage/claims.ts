import { type Kind, Kinds, KNOWN_KINDS, kindOfCrd } from '@/lib/snapshot/kinds';
import { groupBy, present, unique } from '@/lib/text/collections';
import type { Intake } from '../intake';
import { kindsOf } from '../kinds';
import type { Batch, FileRecord } from '../object-file';

/** A reason to believe that the dump holds every object of a kind: in one namespace, or without one, everywhere. */
export interface Claim {
  kind: Kind;
  namespace?: string;
  /** Read from how the objects were saved, not from a collector's layout, so the objects may prove it wrong. */
  isGuess?: boolean;
}

const OLM_KINDS: Kind[] = [Kinds.Subscription, Kinds.Csv, Kinds.InstallPlan, Kinds.CatalogSource, Kinds.OperatorGroup];
const RBAC_KINDS = [Kinds.ClusterRole, Kinds.ClusterRoleBinding, Kinds.Role, Kinds.RoleBinding];
const WEBHOOK_KINDS = [Kinds.ValidatingWebhooks, Kinds.MutatingWebhooks];

function within(kinds: Kind[], namespaces: Iterable<string>, isGuess?: boolean): Claim[] {
  return [...namespaces].flatMap((namespace) => kinds.map((kind) => ({ kind, namespace, isGuess })));
}

function kindsIn({ batches }: FileRecord): Kind[] {
  return batches.flatMap(({ kinds }) => [...kinds.values()].map(({ kind }) => kind));
}

function isSavedTogether({ isList, isPage, size }: Batch): boolean {
  return !isPage && (isList || size > 1);
}

/** What someone saved with kubectl into one folder. The flags of one command are taken to be those of its neighbours. */
function* byHand(files: FileRecord[]): Generator<Claim> {
  const batches = files.flatMap(({ batches, place }) =>
    batches.filter(isSavedTogether).map((batch) => ({ batch, isNamed: place.type !== undefined })),
  );
  const nearby = unique(batches.flatMap(({ batch }) => [...batch.namespaces]));
  const spans = (batch: Batch) => batch.isList && batch.namespaces.size > 1;
  const usedAllNamespaces = batches.some(({ batch }) => spans(batch));
  for (const { batch, isNamed } of batches) {
    const isWide = spans(batch) || (usedAllNamespaces && isNamed && batch.isList);
    for (const { kind, namespaces } of batch.kinds.values()) {
      if (!kind.namespaced || isWide) yield { kind, isGuess: true };
      if (!kind.namespaced) continue;
      yield* within([kind], batch.size === 0 ? nearby : spans(batch) ? batch.namespaces : namespaces, true);
    }
  }
}

function* wholeFiles(files: FileRecord[]): Generator<Claim> {
  for (const file of files) {
    const { isWhole, namespace } = file.place;
    if (!isWhole || !file.batches.some(({ isList, isPage }) => isList && !isPage)) continue;
    for (const kind of kindsIn(file)) if (namespace || !kind.namespaced) yield { kind, namespace };
  }
}

/** It lists some kinds across the cluster, then writes a file for each object. Which kinds depends on its release. */
function* mustGather({ mustGather: image, files }: Intake): Generator<Claim> {
  const own = files.filter(({ place }) => place.layout === 'inspect');
  if (own.length === 0 || !(image || own.some(({ path }) => path.includes('must-gather')))) return;
  const seen = new Set(own.flatMap(kindsIn).map(({ id }) => id));
  for (const kind of [...OLM_KINDS, ...WEBHOOK_KINDS, Kinds.Lease, Kinds.ClusterOperator]) {
    const isAlwaysTaken = image === 'default' && OLM_KINDS.includes(kind);
    if (seen.has(kind.id) || isAlwaysTaken) yield { kind };
  }
  yield { kind: Kinds.ApiService, isGuess: true };
}

function customKinds({ store }: Intake): Kind[] {
  return store.all(Kinds.Crd).flatMap((crd) => kindsOf(kindOfCrd(crd), crd.spec.scope !== 'Cluster'));
}

/** It takes a namespace whole or not at all, and every namespace has a ServiceAccount. */
function* scylla(intake: Intake): Generator<Claim> {
  const own = intake.files.filter(({ place }) => place.layout === 'scylla');
  if (!own.some(({ path }) => path.includes('/cluster-scoped/'))) return;
  const everything = [...KNOWN_KINDS, ...customKinds(intake)].filter(({ namespaced }) => namespaced);
  for (const [namespace, files] of groupBy(own, ({ place }) => place.namespace)) {
    const seen = unique(files.flatMap(kindsIn));
    if (namespace) yield* within(seen.includes(Kinds.ServiceAccount) ? everything : seen, [namespace]);
    else for (const kind of [...seen, ...WEBHOOK_KINDS]) yield { kind, isGuess: true };
  }
}

/** It lists every kind that has a CRD, and writes a file only where it finds something. */
function* troubleshoot(intake: Intake): Generator<Claim> {
  const own = intake.files.filter(({ place }) => place.layout === 'troubleshoot');
  if (intake.lacksCustomResources || !own.some(({ path }) => path.includes('/custom-resources/'))) return;
  const namespaces = unique(own.map(({ place }) => place.namespace).filter(present));
  for (const kind of customKinds(intake)) yield* kind.namespaced ? within([kind], namespaces) : [{ kind }];
}

/** Manifests have never been in a cluster. They lack its built-in roles, but give their own workloads all their permissions. */
function manifests({ store }: Intake): Claim[] {
  const bindings = [...store.all(Kinds.ClusterRoleBinding), ...store.all(Kinds.RoleBinding)];
  return bindings.length > 0 && !store.isFromCluster ? RBAC_KINDS.map((kind) => ({ kind })) : [];
}

export function claimsOf(intake: Intake): Claim[] {
  const sound = intake.files.filter(({ fault }) => !fault);
  const folders = groupBy(
    sound.filter(({ place }) => !place.isWhole),
    ({ path }) => path.slice(0, path.lastIndexOf('/') + 1),
  );
  return [
    ...wholeFiles(sound),
    ...manifests(intake),
    ...[...folders.values()].flatMap((files) => [...byHand(files)]),
    // These rest on a file being absent, which proves nothing in a damaged archive.
    ...(intake.incomplete ? [] : [...mustGather(intake), ...scylla(intake), ...troubleshoot(intake)]),
  ];
}

/** What a file that could not be read may have held. */
export function doubtsOf({ files }: Intake): Claim[] {
  return files
    .filter(({ fault }) => fault)
    .flatMap((file) => {
      const { type, namespace } = file.place;
      return [...kindsIn(file), ...(type ? kindsOf(type) : [])].map((kind) => ({ kind, namespace }));
    });
}
