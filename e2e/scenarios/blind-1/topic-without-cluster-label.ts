import { refTo, scenario } from '@/e2e/lab';
import { toIso } from '@/lib/text/time';
import { ownedBy } from './_kit';

export default scenario({
  title: 'A topic lacks the label by which its operator selects topics, and nothing says so',
  source: 'https://github.com/strimzi/strimzi-kafka-operator/issues/8676',
  async stage(lab) {
    const [group, versions] = ['kafka.strimzi.io', ['v1beta2']];
    const operator = await lab.operator({
      name: 'strimzi-cluster-operator',
      namespace: 'kafka',
      image: 'quay.io/strimzi/operator:0.35.1',
      crd: { group, kind: 'Kafka', versions },
      lock: { bareIdentity: true },
    });
    const kafka = await operator.resource('my-cluster', {
      spec: { kafka: { version: '3.4.0', replicas: 3 }, entityOperator: { topicOperator: {} } },
    });
    const labels = { 'strimzi.io/cluster': 'my-cluster' };
    const env = [
      { name: 'STRIMZI_RESOURCE_LABELS', value: 'strimzi.io/cluster=my-cluster' },
      { name: 'STRIMZI_NAMESPACE', value: operator.namespace },
    ];
    const topics = await lab.operator({
      name: 'my-cluster-entity-operator',
      namespace: operator.namespace,
      image: 'quay.io/strimzi/operator:0.35.1',
      crd: { group, kind: 'KafkaTopic', versions },
      lock: [],
      labels,
      metadata: ownedBy(kafka),
      container: { name: 'topic-operator', env },
    });
    const spec = { partitions: 1, replicas: 1 };
    for (const name of ['orders', 'payments']) await topics.resource(name, { metadata: { labels }, spec });
    const topic = await topics.resource('my-topic', { spec, status: undefined });
    const java = (text: string) => (at: number) => `${toIso(at).slice(0, 19).replace('T', ' ')} INFO  ${text}`;
    await operator.keepLogging(
      java(`AbstractOperator:510 - Reconciliation #41(timer) Kafka(${operator.namespace}/my-cluster): reconciled`),
    );
    await topics.keepLogging(java('TopicOperator:1215 - Starting periodic reconciliation'));
    return { roots: [{ object: refTo(topic), says: [/strimzi\.io\/cluster|label/i] }] };
  },
});
