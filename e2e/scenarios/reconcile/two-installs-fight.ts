import { setTimeout as sleep } from 'node:timers/promises';
import { ago, type Operator, scenario, until } from '@/e2e/lab';
import { SECOND } from '@/lib/text/time';
import { ownedBy } from './_owners';

const reloader = (version: string) => ({
  name: 'config-reloader',
  image: `quay.io/prometheus-operator/prometheus-config-reloader:${version}`,
});

export default scenario({
  title: 'Two cluster-wide Prometheus Operators rewrite one StatefulSet in turn',
  source: 'https://github.com/prometheus-operator/prometheus-operator/issues/4829',
  alone: true,
  async stage(lab) {
    const install = (name: string, namespace: string, version: string) =>
      lab.operator({
        name,
        namespace,
        image: `quay.io/prometheus-operator/prometheus-operator:${version}`,
        crd: { group: 'monitoring.coreos.com', kind: 'Prometheus' },
        rules: [{ apiGroups: ['apps'], resources: ['statefulsets'], verbs: ['*'] }],
        lock: [],
      });
    const older = await install('prometheus-operator', 'monitoring', 'v0.50.0');
    // Creation times are in whole seconds.
    await sleep(SECOND);
    const newer = await install('kube-prometheus-stack-operator', 'observability', 'v0.56.3');
    const prometheus = await older.resource('k8s', { spec: { replicas: 1 }, status: undefined });
    const set = await lab.workload({
      kind: 'StatefulSet',
      name: 'prometheus-k8s',
      namespace: older.namespace,
      metadata: ownedBy(prometheus),
      spec: { podManagementPolicy: 'Parallel' },
      container: { name: 'prometheus' },
      sidecars: [reloader('v0.50.0')],
      state: (pod) =>
        Date.now() - pod.startedAt < 5 * SECOND ? { waiting: { reason: 'ContainerCreating' }, age: 0 } : undefined,
    });
    const reconcile = async (operator: Operator, version: string) => {
      if (operator.pods.length === 0) return;
      const containers = [set.podSpec.containers[0], reloader(version)];
      const { status } = await lab.api.patch(
        set.object,
        { spec: { template: { spec: { containers } } } },
        'PrometheusOperator',
      );
      const available = status.readyReplicas ? { status: 'True' } : { status: 'False', reason: 'NoPodReady' };
      await lab.api.setStatus(prometheus, {
        conditions: [{ type: 'Available', ...available, lastTransitionTime: since }],
      });
    };
    const since = ago(600 * SECOND);
    const turns = [() => reconcile(newer, 'v0.56.3'), () => reconcile(older, 'v0.50.0')];
    let turn = 0;
    const next = async () => turns[turn++ % 2]?.();
    // The fight has gone on for a while.
    while (turn < 60) await next();
    lab.every(2 * SECOND, next);
    await until(
      'the Prometheus to be unavailable',
      async () => (await lab.api.get(prometheus))?.status.conditions[0].status === 'False',
    );
    return {
      roots: [
        {
          code: 'reconcile/competing-installs',
          object: newer.ref,
          says: [older.id, newer.id, '0.50.0', '0.56.3', `StatefulSet ${set.id}`],
          fix: [`-n ${newer.namespace} scale deployment/${newer.name} --replicas=0`],
          symptoms: ['reconcile/rewrite-loop', 'reconcile/resource-failing'],
        },
      ],
      repair: 'suggested',
    };
  },
});
