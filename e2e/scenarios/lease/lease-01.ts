import { klog, scenario } from '@/e2e/lab';
import { refOf } from '@/lib/snapshot/objects';
import { isAllowed, refusal } from './_refusal';

export default scenario({
  title: 'The operator may not read its Lease',
  source: 'https://github.com/pulumi/pulumi-kubernetes-operator/issues/192',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'pulumi-kubernetes-operator',
      crd: { group: 'pulumi.com', kind: 'Stack' },
      lock: [],
    });
    const { namespace } = operator;
    const { role } = operator.rbac.election;
    await lab.api.patch(role, { rules: role.rules.slice(1) });
    const request = {
      verb: 'get',
      group: 'coordination.k8s.io',
      resource: 'leases',
      namespace,
      name: `${operator.name}-lock`,
    };
    const line = klog(
      'E',
      `error retrieving resource lock ${namespace}/${request.name}: ${refusal(operator, request)}`,
    );
    await operator.keepLogging({ ask: async () => ((await isAllowed(operator, request)) ? undefined : line) });
    await operator.resource('network', { status: undefined });
    const stop: () => void = lab.every(
      500,
      async () => (await isAllowed(operator, request)) && operator.resource('network').then(stop),
    );
    return {
      roots: [
        {
          code: 'lease/forbidden',
          object: refOf(role),
          severity: 'critical',
          says: ['cannot get leases', 'never becomes leader'],
          fix: [`patch role/${role.metadata.name}`, '"resources":["leases"],"verbs":["get","create","update"]'],
          symptoms: ['reconcile/untouched'],
        },
      ],
      repair: 'suggested',
    };
  },
});
