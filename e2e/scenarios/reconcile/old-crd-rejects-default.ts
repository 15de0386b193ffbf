import { failure, refTo, scenario, zap } from '@/e2e/lab';

const PROVIDERS = ['', 'EKS', 'GKE', 'AKS', 'OpenShift', 'DockerEnterprise', 'RKE2', 'TKG'];
const schema = (providers: string[]) => ({
  spec: {
    type: 'object',
    'x-kubernetes-preserve-unknown-fields': true,
    properties: { kubernetesProvider: { type: 'string', enum: providers } },
  },
});

export default scenario({
  title: 'An upgraded operator writes a default that the old CRD does not allow',
  source: 'https://github.com/tigera/operator/pull/4881',
  async stage(lab) {
    const group = 'operator.tigera.io';
    const operator = await lab.operator({
      name: 'tigera-operator',
      crd: { group, kind: 'Installation', scope: 'Cluster', properties: schema(PROVIDERS) },
      rules: [{ apiGroups: [group], resources: ['tigerastatuses', 'tigerastatuses/status'], verbs: ['*'] }],
    });
    const crd = await lab.crd(operator.crd);
    await lab.crd({ group, kind: 'TigeraStatus', scope: 'Cluster' });
    const installation = await operator.resource(lab.name('calico-default'), { spec: { variant: 'Calico' } });
    const error = await failure('Unsupported value', () =>
      lab.api.patch(installation, { spec: { kubernetesProvider: 'Kind' } }),
    );
    const report = (conditions: object[]) =>
      lab.apply({ ...operator.manifest(lab.name('calico'), { status: { conditions } }), kind: 'TigeraStatus' });
    const lastTransitionTime = new Date(Date.now() - 600_000);
    const [reason, message] = ['ResourceUpdateError', `Failed to write defaults: ${error}`];
    await report([{ type: 'Degraded', status: 'True', reason, message, lastTransitionTime }]);
    const fields = { controller: 'tigera-installation-controller', name: installation.metadata.name, error };
    const stop = await operator.keepLogging(zap('error', 'Reconciler error', { ...fields, namespace: '' }));
    return {
      roots: [
        {
          code: 'reconcile/persistent-error',
          narrowed: true,
          object: refTo(crd),
          alsoAt: [operator.ref],
          says: ['kubernetesProvider'],
          fix: ['Apply the CRDs of the version that runs'],
        },
      ],
      async repair() {
        stop();
        await lab.crd({ ...operator.crd, properties: schema([...PROVIDERS, 'Kind']) });
        await report([{ type: 'Available', status: 'True', reason: 'AllObjectsAvailable', lastTransitionTime }]);
        await operator.repair();
      },
    };
  },
});
