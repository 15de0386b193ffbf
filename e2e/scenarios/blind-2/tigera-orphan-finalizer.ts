import { manifest, refTo, scenario } from '@/e2e/lab';

export default scenario({
  title: 'Helm removes the operator before it can release its Installation',
  source: 'https://github.com/tigera/operator/issues/2031',
  async stage(lab) {
    await lab.namespace('tigera-operator');
    await lab.crd({ group: 'operator.tigera.io', kind: 'Installation', scope: 'Cluster' });
    const cr = await lab.apply(
      manifest('operator.tigera.io/v1/Installation', undefined, 'default', {
        metadata: { finalizers: ['tigera.io/operator-cleanup'], labels: { 'app.kubernetes.io/managed-by': 'Helm' } },
        spec: { variant: 'Calico', kubernetesProvider: 'EKS' },
        status: { variant: 'Calico', mtu: 9001 },
      }),
    );
    await lab.api.delete(cr);
    return {
      roots: [
        {
          object: refTo(cr),
          alsoAt: [{ kind: 'CustomResourceDefinition', name: 'installations.operator.tigera.io' }],
          says: [/finalizer|operator-cleanup/i],
        },
      ],
    };
  },
});
