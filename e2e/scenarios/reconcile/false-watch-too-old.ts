import { scenario } from '@/e2e/lab';
import { toIso } from '@/lib/text/time';

export default scenario({
  title: 'A Java operator logs an exception each time that a watch expires and is renewed',
  source: 'https://github.com/strimzi/strimzi-kafka-operator/issues/3577',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'quiet-kafka-operator',
      image: 'strimzi/operator:0.19.0',
      crd: { group: 'quiet.strimzi.io', kind: 'Kafka' },
      lock: [],
    });
    await operator.resource('platform');
    await operator.keepLogging(
      (at) =>
        `${toIso(at).slice(0, 19).replace('T', ' ')} ERROR AbstractOperator:301 - Watcher closed with exception in namespace ${operator.namespace}
io.fabric8.kubernetes.client.KubernetesClientException: too old resource version: 130891115 (154997701)
\tat io.fabric8.kubernetes.client.dsl.internal.WatchConnectionManager$1.onMessage(WatchConnectionManager.java:263) [io.fabric8.kubernetes-client-4.6.4.jar:?]
\tat okhttp3.internal.ws.RealWebSocket.onReadMessage(RealWebSocket.java:323) [com.squareup.okhttp3.okhttp-3.12.6.jar:?]
\tat java.lang.Thread.run(Thread.java:748) [?:1.8.0_222]`,
    );
    return { roots: [], despite: [/Watcher closed with exception.*too old resource version/] };
  },
});
