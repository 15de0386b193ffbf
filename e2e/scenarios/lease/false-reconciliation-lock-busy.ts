import { scenario } from '@/e2e/lab';
import { MINUTE, SECOND, toIso } from '@/lib/text/time';

export default scenario({
  title: 'Periodic reconciliations cannot take an internal lock while a long rolling update holds it',
  source: 'https://github.com/strimzi/strimzi-kafka-operator/pull/4521',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'rolling-kafka-operator',
      crd: { group: 'rolling.strimzi.io', kind: 'Kafka' },
    });
    const { namespace } = operator;
    await operator.resource('my-cluster');
    for (const minutes of [6, 4, 2, 0]) {
      const when = { ago: minutes * MINUTE };
      operator.log(
        (at) =>
          `${toIso(at).slice(0, 19).replace('T', ' ')} INFO  KafkaRoller:506 - Reconciliation #2(watch) Kafka(${namespace}/my-cluster): Rolling pod my-cluster-kafka-${minutes / 2}`,
        when,
      );
      operator.log(
        (at: number) =>
          `${toIso(at).slice(0, 19).replace('T', ' ')} WARN  AbstractOperator:377 - Reconciliation #${Math.floor(at / SECOND) % 100_000}(timer) Kafka(${namespace}/my-cluster): Failed to acquire lock lock::${namespace}::Kafka::my-cluster within 10000ms.`,
        when,
      );
    }
    return { roots: [], despite: ['Failed to acquire lock'] };
  },
});
