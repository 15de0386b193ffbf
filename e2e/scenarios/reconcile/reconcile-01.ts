import { scenario } from '@/e2e/lab';
import { refOf } from '@/lib/snapshot/objects';
import { toIso } from '@/lib/text/time';
import { isAllowed, refusal } from '../lease/_refusal';

const REQUEST = { verb: 'list', group: 'access.strimzi.io', resource: 'kafkaaccesses' };

export default scenario({
  title: "A chart binds the operator's role to an account in another namespace",
  source: 'https://github.com/strimzi/kafka-access-operator/pull/51',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'strimzi-access-operator',
      namespace: 'kafka-access',
      crd: { group: REQUEST.group, kind: 'KafkaAccess' },
      lock: [],
    });
    const { binding } = operator.rbac.cluster;
    await lab.api.patch(binding, { subjects: [{ ...binding.subjects[0], namespace: 'strimzi-access-operator' }] });
    const line = (at: number) =>
      [
        `${toIso(at).slice(0, 19).replace('T', ' ')} ERROR Reflector:153 - listSyncAndWatch failed for ${REQUEST.group}/v1/${REQUEST.resource}, will stop`,
        `io.fabric8.kubernetes.client.KubernetesClientException: Failure executing: GET at: https://10.96.0.1/apis/${REQUEST.group}/v1/${REQUEST.resource}. Message: ${refusal(operator, REQUEST)}. Received status: Status(apiVersion=v1, code=403).`,
        '\tat io.fabric8.kubernetes.client.dsl.internal.OperationSupport.requestFailure(OperationSupport.java:660)',
      ].join('\n');
    await operator.keepLogging({ ask: async () => ((await isAllowed(operator, REQUEST)) ? undefined : line) });
    return {
      roots: [
        {
          code: 'reconcile/forbidden',
          object: refOf(binding),
          severity: 'critical',
          says: ['in namespace strimzi-access-operator instead'],
          fix: [
            `patch clusterrolebinding/${binding.metadata.name}`,
            `"namespace":"${operator.namespace}","name":"${operator.name}"`,
          ],
        },
      ],
      repair: 'suggested',
    };
  },
});
