import type { Manifest, Workload } from '@/e2e/lab';

/** Whether the API server's own authorizer lets a workload's account do this. */
export async function isAllowed({ lab, namespace, name }: Workload, resourceAttributes: Manifest): Promise<boolean> {
  const spec = { user: `system:serviceaccount:${namespace}:${name}`, resourceAttributes };
  const { status } = await lab.api.request('POST', '/apis/authorization.k8s.io/v1/subjectaccessreviews', { spec });
  return status.allowed;
}

/** The API server's words for a refusal by RBAC. */
export function refusal(workload: Workload, { verb, group, resource, namespace, name }: Manifest): string {
  const where = namespace ? `in the namespace "${namespace}"` : 'at the cluster scope';
  return `${resource}.${group}${name ? ` "${name}"` : ''} is forbidden: User "system:serviceaccount:${workload.namespace}:${workload.name}" cannot ${verb} resource "${resource}" in API group "${group}" ${where}`;
}
