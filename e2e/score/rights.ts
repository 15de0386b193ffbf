import { type Lab, type Manifest, manifest, until } from '@/e2e/lab';
import { KNOWN_KINDS, resourceName } from '@/lib/snapshot/kinds';
import { groupBy } from '@/lib/text/collections';

const RBAC = 'rbac.authorization.k8s.io';

export const CUSTOM_RESOURCES = 'custom resources';
export const METRICS = '/metrics';

/** Each is a permission's name, with the resource that it stands for. */
async function resourcesIn(lab: Lab): Promise<{ permission: string; group: string; resource: string }[]> {
  const known = KNOWN_KINDS.map((kind) => ({
    permission: resourceName(kind),
    group: kind.group,
    resource: kind.plural,
  }));
  const crds = await lab.api.list('apiextensions.k8s.io/v1/CustomResourceDefinition');
  const custom = crds
    .filter(({ metadata }) => !known.some(({ permission }) => permission === metadata.name))
    .map(({ spec }) => ({ permission: CUSTOM_RESOURCES, group: spec.group, resource: spec.names.plural }));
  const parts = ['pods/log', 'pods/portforward', 'services/proxy'].map((resource) => ({
    permission: resource,
    group: '',
    resource,
  }));
  return [...known, ...custom, ...parts];
}

/** A kubeconfig whose user may read all that opvitals reads, apart from one thing. */
export async function kubeconfigWithout(lab: Lab, withheld: string): Promise<string> {
  const granted = (await resourcesIn(lab)).filter(({ permission }) => permission !== withheld);
  const rules: Manifest[] = [...groupBy(granted, ({ group }) => group)].map(([group, own]) => ({
    apiGroups: [group],
    resources: own.map(({ resource }) => resource),
    verbs: ['get', 'list', 'watch', 'create'],
  }));
  // The rule that nothing else needs shows when the role has taken effect.
  rules.push({ nonResourceURLs: withheld === METRICS ? ['/flagz'] : ['/flagz', METRICS], verbs: ['get'] });
  // Not a ServiceAccount, since a broken webhook can keep one from being made.
  const user = `without-${withheld.replace(/\W+/g, '-')}`;
  const roleRef = { apiGroup: RBAC, kind: 'ClusterRole', name: user };
  await lab.api.apply(manifest(`${RBAC}/v1/ClusterRole`, undefined, user, { rules }));
  await lab.api.apply(
    manifest(`${RBAC}/v1/ClusterRoleBinding`, undefined, user, { roleRef, subjects: [{ kind: 'User', name: user }] }),
  );
  const review = {
    apiVersion: 'authorization.k8s.io/v1',
    kind: 'SubjectAccessReview',
    spec: { user, nonResourceAttributes: { path: '/flagz', verb: 'get' } },
  };
  await until(`the role of ${user}`, async () => {
    const { status } = await lab.api.request('POST', '/apis/authorization.k8s.io/v1/subjectaccessreviews', review);
    return status.allowed;
  });
  return lab.plane.writeKubeconfig(user, await lab.plane.ca.issue({ commonName: user, usages: ['client'] }));
}
