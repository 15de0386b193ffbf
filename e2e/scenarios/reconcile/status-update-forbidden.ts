import { refTo, scenario } from '@/e2e/lab';
import { isAllowed } from '../lease/_refusal';
import { consoleError } from './_console-log';

const GROUP = 'aiven.io';

export default scenario({
  title: "A new release writes one kind's status with a verb that its chart does not grant",
  source: 'https://github.com/aiven/aiven-operator/issues/709',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'aiven-operator',
      namespace: 'aiven-operator-system',
      image: 'aivenoy/aiven-operator:v0.18.1',
      crd: { group: GROUP, kind: 'KafkaACL', versions: ['v1alpha1'] },
    });
    const { role } = operator.rbac.cluster;
    const status = { apiGroups: [GROUP], resources: ['kafkaacls/status'], verbs: ['create', 'get', 'patch'] };
    await lab.api.patch(role, { rules: [{ ...role.rules[0], resources: ['kafkaacls'] }, status] });
    const [name, namespace] = ['kafka-producer-acl', await lab.namespace('aiven-test-ns')];
    await operator.resource(name, { metadata: { namespace }, spec: { permission: 'write', topic: 'orders' } });
    const line = consoleError('Reconciler error', {
      controller: 'kafkaacl',
      controllerGroup: GROUP,
      controllerKind: 'KafkaACL',
      KafkaACL: { name, namespace },
      namespace,
      name,
      reconcileID: '375dcb78-9868-4779-b824-42cda3cddb94',
      error: `kafkaacls.${GROUP} "${name}" is forbidden: User "system:serviceaccount:${operator.namespace}:${operator.name}" cannot update resource "kafkaacls/status" in API group "${GROUP}" in the namespace "${namespace}"`,
    });
    const request = { verb: 'update', group: GROUP, resource: 'kafkaacls', subresource: 'status', namespace };
    const stop = await operator.keepLogging({
      ask: async () => ((await isAllowed(operator, request)) ? undefined : line),
    });
    return {
      roots: [
        {
          code: 'reconcile/forbidden',
          object: refTo(role),
          alsoAt: [{ ...operator.ref, kind: 'ServiceAccount' }],
          says: ['kafkaacls/status', 'update'],
          fix: [`patch clusterrole/${role.metadata.name}`, '"resources":["kafkaacls/status"],"verbs":["update"]'],
        },
      ],
      async repair() {
        stop();
        await lab.api.patch(role, { rules: role.rules });
        await operator.repair();
      },
    };
  },
});
