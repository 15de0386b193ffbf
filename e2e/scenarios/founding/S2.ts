import { ago, oomKilled, scenario } from '@/e2e/lab';
import { refOf } from '@/lib/snapshot/objects';
import { MINUTE } from '@/lib/text/time';
import { atLatest, catalogSource, Olm, SUCCEEDED } from '../olm/_olm';

const OLD = 'strimzi-cluster-operator.v0.19.0';
const NEW = 'strimzi-cluster-operator.v0.20.0';
const CATALOG = { name: 'operatorhubio-catalog', image: 'quay.io/operatorhubio/catalog:latest' };

export default scenario({
  title: 'Subscriptions that will not resolve',
  async stage(lab) {
    const [home] = await Promise.all([lab.namespace('olm'), lab.install('olm')]);
    const catalog = await catalogSource(lab, home, CATALOG.name, 'TRANSIENT_FAILURE', { image: CATALOG.image });
    const registry = await lab.workload({
      kind: 'Pod',
      name: `${CATALOG.name}-x7k2p`,
      namespace: home,
      image: CATALOG.image,
      labels: { 'olm.catalogSource': CATALOG.name },
      container: { name: 'registry-server', resources: { limits: { cpu: '100m', memory: '100Mi' } } },
      state: {
        ...oomKilled(['time="2020-11-02T09:14:07Z" level=info msg="serving registry" database=bundles.db port=50051']),
        restarts: 5,
        warnings: {
          Unhealthy: 'Liveness probe failed: timeout: failed to connect service "localhost:50051" within 1s',
        },
      },
    });

    const [kafka, elastic] = await Promise.all([
      Olm.in(lab, 'strimzi-operator', catalog),
      Olm.in(lab, 'elastic-system', catalog),
    ]);
    const strimzi = await lab.operator({
      name: 'strimzi-cluster-operator',
      namespace: kafka.namespace,
      image: 'strimzi/operator:0.19.0',
      crd: { group: 'kafka.strimzi.io', kind: 'KafkaRebalance', versions: ['v1alpha1'] },
      lock: [],
    });
    const old = await kafka.csv(OLD, strimzi, {
      phase: 'Replacing',
      reason: 'BeingReplaced',
      message: `being replaced by csv: ${NEW}`,
    });
    const failed = await kafka.csv(
      NEW,
      strimzi,
      { phase: 'Failed', reason: 'InstallCheckFailed', message: 'install timeout' },
      { replaces: OLD },
    );
    await kafka.subscription('strimzi-kafka-operator', atLatest(NEW));
    const eck = await elastic.subscription('elastic-cloud-eck');

    const [first, second] = [kafka.existing(OLD), kafka.existing(NEW)];
    const complain = (olm: Olm, clauses: string, age: number) =>
      lab.warn(
        { apiVersion: 'v1', kind: 'Namespace', metadata: { name: olm.namespace } },
        'ResolutionFailed',
        `constraints not satisfiable: ${clauses}`,
        { age },
      );
    const nothingFor = (name: string) =>
      `${name} has a dependency without any candidates to satisfy it, ${name} is mandatory`;
    const conflict = await complain(
      kafka,
      `${first} is mandatory, strimzi-kafka-operator is mandatory, strimzi-kafka-operator requires at least one of ${second}, gvkunique/kafka.strimzi.io/v1alpha1/KafkaRebalance permits at most 1 of ${first}, ${second}`,
      28 * MINUTE,
    );
    await lab.api.patch(conflict, { lastTimestamp: ago(15 * MINUTE) });
    await complain(kafka, nothingFor('strimzi-kafka-operator'), 12 * MINUTE);
    await complain(elastic, nothingFor('elastic-cloud-eck'), 12 * MINUTE);

    return {
      roots: [
        {
          code: 'workload/oom-killed',
          object: refOf(catalog),
          says: ['its own 100Mi memory limit'],
          fix: ['memoryTarget'],
          symptoms: ['olm/catalog-unreachable', 'olm/subscription-blocked'],
        },
        {
          code: 'olm/upgrade-stuck',
          object: refOf(failed),
          says: ['half-finished upgrade', OLD, 'KafkaRebalance'],
          fix: [`delete clusterserviceversions ${OLD} ${NEW}`],
        },
      ],
      async repair() {
        await Promise.all([
          registry.repair(),
          lab.api.delete(old),
          lab.api.delete(eck),
          lab.api.setStatus(failed, SUCCEEDED),
        ]);
        await catalogSource(lab, home, CATALOG.name, 'READY', { image: CATALOG.image });
        await kafka.subscription('strimzi-kafka-operator', { ...atLatest(NEW), lastUpdated: ago(-MINUTE) });
      },
    };
  },
});
