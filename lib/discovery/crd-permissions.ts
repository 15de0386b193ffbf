import type { Crd, PolicyRule } from '@/lib/snapshot/schemas/extensions';
import type { Workload } from '@/lib/snapshot/schemas/workloads';
import { groupBy } from '@/lib/text/collections';
import { soundsLikeController } from './names';
import { type Rbac, ruleAllows } from './rbac';

/**
 * What RBAC lets a workload do with a CRD's objects. `status`: a rule names their status. `all`: it may write their
 * status, but only as part of everything, as a deployer or a console also may. `object`: it may watch and change them.
 */
export type Right = 'status' | 'all' | 'object';

export interface CrdPermission {
  workload: Workload;
  crd: Crd;
  right: Right;
}

export function hasStatusSubresource({ spec }: Crd): boolean {
  return [spec, ...spec.versions].some(({ subresources }) => subresources?.status !== undefined);
}

function writes({ verbs }: PolicyRule): boolean {
  return verbs.some((verb) => ['update', 'patch', '*'].includes(verb));
}

function rightOver(crd: Crd, rules: PolicyRule[]): Right | undefined {
  const { group, names } = crd.spec;
  const may = (resource: string, ...verbs: string[]) =>
    rules.some((rule) => verbs.some((verb) => ruleAllows(rule, { verb, group, resource })));
  const status = `${names.plural}/status`;
  if (rules.some((rule) => writes(rule) && rule.resources.includes(status))) return 'status';
  if (!may(names.plural, 'watch')) return undefined;
  if (may(status, 'update', 'patch')) return 'all';
  if (!may(names.plural, 'update', 'patch')) return undefined;
  // Without the subresource, status is written with the object.
  return hasStatusSubresource(crd) ? 'object' : 'all';
}

/** Evaluates only rules that name the group: a wildcard proves no ownership. */
export function crdPermissionsOf(workload: Workload, rbac: Rbac, crdsByGroup: Map<string, Crd[]>): CrdPermission[] {
  const named = rbac.ownGrants(workload).flatMap(({ rule }) => rule.apiGroups.map((group) => ({ group, rule })));
  return [...groupBy(named, ({ group }) => group)].flatMap(([group, entries]) => {
    const rules = entries.map(({ rule }) => rule);
    return (crdsByGroup.get(group) ?? []).flatMap((crd) => {
      const right = rightOver(crd, rules);
      return right ? [{ workload, crd, right }] : [];
    });
  });
}

export function isUnconfined(workload: Workload, rbac: Rbac): boolean {
  return rbac
    .ownGrants(workload)
    .some(({ rule }) => rule.apiGroups.includes('*') && rule.resources.includes('*') && writes(rule));
}

/** Whether it is set up to reconcile a group that has no CRD in sight: deleted, not yet registered, or not read. */
export function awaitsCrds(workload: Workload, rbac: Rbac, crdsByGroup: Map<string, Crd[]>): boolean {
  const isUndefined = (group: string) =>
    /\./.test(group) && !/\.(k8s|openshift)\.io$/.test(group) && !crdsByGroup.has(group);
  return rbac
    .ownGrants(workload)
    .some(
      ({ rule }) =>
        writes(rule) &&
        rule.apiGroups.some(isUndefined) &&
        (soundsLikeController(workload) || rule.resources.some((resource) => resource.endsWith('/status'))),
    );
}

/** Whether it may write one of these built-in resources, by a rule that names it. */
export function mayWrite(workload: Workload, rbac: Rbac, resources: string[]): boolean {
  return rbac
    .ownGrants(workload)
    .some(({ rule }) => writes(rule) && rule.resources.some((resource) => resources.includes(resource)));
}
