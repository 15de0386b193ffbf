import { imagePullFailure, scenario, until } from '@/e2e/lab';

const IMAGE = 'registry.example/payroll-operator:1.5.0-typo';

export default scenario({
  title: 'A StatefulSet is rolled to an image that does not exist, and keeps that pod after an undo',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'payroll-operator',
      kind: 'StatefulSet',
      lock: [],
      state: (pod) => (pod.object.spec.containers[0].image === IMAGE ? imagePullFailure(IMAGE) : undefined),
    });
    await lab.shell(`kubectl -n ${operator.namespace} set image statefulset/${operator.name} manager=${IMAGE}`);
    await until('the new pod', () => operator.pods.some((pod) => pod.state.waiting));
    await operator.settled();
    return {
      roots: [
        {
          code: 'workload/image-pull',
          object: operator.ref,
          severity: 'critical',
          says: ['no such image or tag'],
          fix: ['rollout undo statefulset', `delete pod/${operator.name}-0`],
        },
      ],
      repair: 'suggested',
    };
  },
});
