import { accountOf, namespaceOf } from '@/lib/snapshot/objects';
import type { Crd, PolicyRule } from '@/lib/snapshot/schemas/extensions';
import type { Workload } from '@/lib/snapshot/schemas/workloads';
import { groupBy, memoizeWeakly, sum } from '@/lib/text/collections';
import { overlap, soundsLikeController, wordsOf, wordsOfWorkload } from './names';
import type { Workloads } from './pods';
import { type Rbac, ruleAllows } from './rbac';

/** Who reconciles which CRD. */
export interface Ownership {
  crdsOf: Map<Workload, Crd[]>;
  /** For how many CRDs a workload may write status, whether or not it owns them. */
  statusRights: Map<Workload, number>;
}

export function hasStatusSubresource({ spec }: Crd): boolean {
  return [spec, ...spec.versions].some(({ subresources }) => subresources?.status !== undefined);
}

type Right = 'status' | 'object';

/** Judges only rules that name the group: a wildcard proves no ownership. */
function rightOver(crd: Crd, rules: PolicyRule[]): Right | undefined {
  const { group, names } = crd.spec;
  const may = (resource: string, ...verbs: string[]) =>
    rules.some((rule) => verbs.some((verb) => ruleAllows(rule, { verb, group, resource })));
  const manages = may(names.plural, 'update', 'patch') && may(names.plural, 'watch');
  const namesStatus = rules.some(({ resources }) => resources.includes(`${names.plural}/status`));
  if (may(`${names.plural}/status`, 'update', 'patch') && (namesStatus || may(names.plural, 'watch'))) return 'status';
  // Without the subresource, status is written with the object.
  if (manages && !hasStatusSubresource(crd)) return 'status';
  return manages ? 'object' : undefined;
}

const wordsOfCrd = memoizeWeakly(({ spec }: Crd) => wordsOf([spec.group, ...spec.names.categories].join(' ')));

function affinity(workload: Workload, crd: Crd): number {
  const release = workload.metadata.labels['app.kubernetes.io/instance'];
  const sameRelease = release !== undefined && release === crd.metadata.labels['app.kubernetes.io/instance'];
  return overlap(wordsOfCrd(crd), wordsOfWorkload(workload)) + (sameRelease ? 1 : 0);
}

function closest(candidates: Workload[], crd: Crd, atLeast: number): Workload[] {
  const best = Math.max(atLeast, ...candidates.map((workload) => affinity(workload, crd)));
  return candidates.filter((workload) => affinity(workload, crd) === best);
}

/** Every pod without an account of its own has the default account's rights, so those rights do not single one out. */
function speaksForAccount(workload: Workload, workloads: Workloads): boolean {
  const isOnDefault = ({ spec }: Workload) => accountOf(spec.template) === 'default';
  if (!isOnDefault(workload) || soundsLikeController(workload)) return true;
  return workloads.in(namespaceOf(workload)).filter(isOnDefault).length === 1;
}

/** `known` are the workloads that some other signal has already shown to be operators. */
export function findOwnership(crds: Crd[], workloads: Workloads, rbac: Rbac, known: Set<Workload>): Ownership {
  const crdsByGroup = groupBy(crds, ({ spec }) => spec.group);
  const rights = workloads.all
    .filter((workload) => known.has(workload) || speaksForAccount(workload, workloads))
    .flatMap((workload) => {
      const named = rbac.ownGrants(workload).flatMap(({ rule }) => rule.apiGroups.map((group) => ({ group, rule })));
      return [...groupBy(named, ({ group }) => group)].flatMap(([group, entries]) =>
        (crdsByGroup.get(group) ?? []).map((crd) => ({
          workload,
          crd,
          right: rightOver(
            crd,
            entries.map(({ rule }) => rule),
          ),
        })),
      );
    });
  const rightsByCrd = groupBy(rights, ({ crd }) => crd);
  const statusRights = new Map(
    [...groupBy(rights, ({ workload }) => workload)].map(([workload, own]) => [
      workload,
      sum(own.map(({ right }) => Number(right === 'status'))),
    ]),
  );

  const plausible = (workload: Workload) =>
    known.has(workload) || Boolean(statusRights.get(workload)) || soundsLikeController(workload);
  const unconfined = workloads.all.filter(
    (workload) =>
      plausible(workload) &&
      (!rbac.readable ||
        rbac.ownGrants(workload).some(({ rule }) => rule.apiGroups.includes('*') && rule.verbs.includes('*'))),
  );
  const ownersOf = (crd: Crd): Workload[] => {
    const holding = (wanted: Right) =>
      (rightsByCrd.get(crd) ?? []).filter(({ right }) => right === wanted).map(({ workload }) => workload);
    const byStatus = closest(holding('status'), crd, 0);
    if (byStatus.length > 0) return byStatus;
    const byObject = closest(holding('object').filter(plausible), crd, 1);
    return byObject.length > 0 ? byObject : closest(unconfined, crd, 1);
  };
  const owned = groupBy(
    crds.flatMap((crd) => ownersOf(crd).map((workload) => ({ workload, crd }))),
    ({ workload }) => workload,
  );
  return {
    crdsOf: new Map([...owned].map(([workload, pairs]) => [workload, pairs.map(({ crd }) => crd)])),
    statusRights,
  };
}
