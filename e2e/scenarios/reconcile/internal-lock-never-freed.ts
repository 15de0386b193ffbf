import { refTo, scenario } from '@/e2e/lab';
import { HOUR, SECOND, toIso } from '@/lib/text/time';

export default scenario({
  title: 'A Java operator never frees its lock on a deleted resource, and ignores the new one of that name',
  source: 'https://github.com/strimzi/strimzi-kafka-operator/issues/5938',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'connect-cluster-operator',
      crd: { group: 'connect.strimzi.io', kind: 'KafkaConnect' },
    });
    const namespace = await lab.namespace('kafka-connect-bq');
    await operator.resource('other-loader');
    const connect = await operator.resource('kafka-bq-loader', { metadata: { namespace }, status: undefined });
    const stop = await operator.keepLogging(
      (at: number) =>
        `${toIso(at).slice(0, 19).replace('T', ' ')} WARN  AbstractOperator:377 - Reconciliation #${Math.floor(at / SECOND) % 100_000}(timer) KafkaConnect(${namespace}/kafka-bq-loader): Failed to acquire lock lock::${namespace}::KafkaConnect::kafka-bq-loader within 10000ms.`,
      { age: HOUR },
    );
    return {
      roots: [
        {
          code: 'reconcile/untouched',
          narrowed: true,
          object: operator.ref,
          alsoAt: [refTo(connect)],
          says: ['Failed to acquire lock'],
          fix: [`rollout restart deployment/${operator.name}`],
        },
      ],
      async repair() {
        stop();
        await operator.repair();
        await operator.resource('kafka-bq-loader', { metadata: { namespace } });
      },
    };
  },
});
