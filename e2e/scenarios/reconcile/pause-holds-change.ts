import { klog, manifest, refTo, scenario } from '@/e2e/lab';
import { ownedBy } from './_owners';

const GROUP = 'fleet.cluster.x-k8s.io';

export default scenario({
  title: 'A Cluster was left paused, and its MachineDeployment has been scaled since',
  source: 'https://github.com/kubernetes-sigs/cluster-api/issues/7407',
  async stage(lab) {
    await lab.crd({ group: GROUP, kind: 'MachineDeployment', versions: ['v1beta1'] });
    const operator = await lab.operator({
      name: 'fleet-capi-controller-manager',
      crd: { group: GROUP, kind: 'Cluster', versions: ['v1beta1'] },
      rules: [{ apiGroups: [GROUP], resources: ['*'], verbs: ['*'] }],
    });
    const namespace = await lab.namespace('fleet-clusters');
    const cluster = await operator.resource('prod', { metadata: { namespace } });
    const machines = await lab.apply(
      manifest(`${GROUP}/v1beta1/MachineDeployment`, namespace, 'prod-md-0', {
        metadata: ownedBy(cluster),
        spec: { clusterName: 'prod', replicas: 3 },
        status: { observedGeneration: 1, phase: 'Running', replicas: 3, readyReplicas: 3 },
      }),
    );
    await lab.api.patch(cluster, { spec: { paused: true } }, 'clusterctl');
    await lab.api.patch(machines, { spec: { replicas: 5 } });
    const paused = klog('I', `"Reconciliation is paused for this object" MachineDeployment="${namespace}/prod-md-0"`);
    await operator.keepLogging({
      async ask() {
        const { metadata, spec } = (await lab.api.get(cluster)) ?? {};
        if (spec.paused) return paused;
        await lab.api.setStatus(cluster, { observedGeneration: metadata.generation });
        await lab.api.setStatus(machines, { observedGeneration: 2, replicas: 5, readyReplicas: 5 });
        return undefined;
      },
    });
    return {
      roots: [
        {
          code: 'reconcile/paused',
          object: refTo(cluster),
          severity: 'warning',
          says: [`MachineDeployment ${namespace}/prod-md-0 back (generation 2, observed 1)`, 'clusterctl'],
          fix: [`patch cluster.${GROUP}/prod --type=merge -p '{"spec":{"paused":false}}'`],
          symptoms: ['reconcile/behind-generation'],
        },
      ],
      repair: 'suggested',
    };
  },
});
