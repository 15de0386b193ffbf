import { scenario } from '@/e2e/lab';

export default scenario({
  title: "A tenant's control plane is scaled to zero on purpose, and says Sleeping",
  source: 'https://github.com/clastix/kamaji/pull/773',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'kamaji',
      crd: { group: 'kamaji.clastix.io', kind: 'TenantControlPlane' },
    });
    const status = (state: string) => ({ kubernetesResources: { version: { status: state, version: 'v1.32.0' } } });
    await operator.resource('awake', { status: status('Ready') });
    const tenant = await operator.resource('asleep', {
      spec: { controlPlane: { deployment: { replicas: 0 } } },
      status: status('Sleeping'),
    });
    const owner = {
      apiVersion: tenant.apiVersion,
      kind: tenant.kind,
      name: 'asleep',
      uid: tenant.metadata.uid,
      controller: true,
    };
    await lab.workload({
      name: 'asleep',
      namespace: operator.namespace,
      replicas: 0,
      image: 'registry.k8s.io/kube-apiserver:v1.32.0',
      metadata: { ownerReferences: [owner] },
    });
    return { roots: [], despite: [/"kind":"TenantControlPlane".*"replicas":0/] };
  },
});
