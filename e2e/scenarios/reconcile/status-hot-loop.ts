import { scenario } from '@/e2e/lab';
import { refOf } from '@/lib/snapshot/objects';
import { MINUTE, SECOND, toIso } from '@/lib/text/time';

export default scenario({
  title: 'Each status write renews a timestamp, and so sets off the next reconcile',
  source: 'https://github.com/strimzi/strimzi-kafka-operator/issues/13079',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'busy-kafka-operator',
      image: 'quay.io/strimzi/operator:1.2.0',
      crd: { group: 'busy.strimzi.io', kind: 'Kafka' },
    });
    const kafka = await operator.resource('kafka-cluster');
    let count = 0;
    const reconciled = (ago = 0) => {
      const prefix = `Reconciliation #${++count}(watch) Kafka(${operator.namespace}/kafka-cluster):`;
      for (const text of [`Kafka kafka-cluster in namespace ${operator.namespace} was MODIFIED`, 'reconciled'])
        operator.log(
          (at) => `${toIso(at).slice(0, 19).replace('T', ' ')} INFO  AbstractOperator:520 - ${prefix} ${text}`,
          { ago },
        );
    };
    for (let ago = 10 * MINUTE; ago > 0; ago -= SECOND) reconciled(ago);
    const stop = lab.every(SECOND, async () => {
      await lab.api.setStatus(kafka, {
        conditions: [{ type: 'Ready', status: 'True', lastTransitionTime: new Date() }],
      });
      reconciled();
    });
    return {
      roots: [{ code: 'reconcile/rewrite-loop', object: refOf(kafka), fix: [/write of status.*bug in the operator/] }],
      async repair() {
        stop();
        await operator.repair();
      },
    };
  },
});
