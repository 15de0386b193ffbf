import { notReady, refTo, scenario, until } from '@/e2e/lab';
import { HOUR, MINUTE } from '@/lib/text/time';
import { keepSaying, leaderLine, lockForLife, say } from './_kit';

export default scenario({
  title: 'A rolling update waits for a pod that is ready only once the old pod gives up its lock',
  source: 'https://github.com/banzaicloud/banzai-charts/issues/608',
  async stage(lab) {
    const image = 'banzaicloud/vault-operator:0.3.27';
    const operator = await lab.operator({
      name: 'bank-vaults-operator',
      image,
      crd: { group: 'vault.banzaicloud.com', kind: 'Vault', versions: ['v1alpha1'] },
      lock: [],
      container: { readinessProbe: { exec: { command: ['stat', '/tmp/operator-sdk-ready'] } } },
      state: (pod) =>
        pod.object.spec.containers[0].image === image
          ? undefined
          : { ...notReady("stat: can't stat '/tmp/operator-sdk-ready': No such file or directory"), age: 30 * MINUTE },
    });
    const [old] = operator.pods;
    if (!old) throw new Error('The operator has no pod.');
    const lock = await lockForLife(lab, 'vault-operator-lock', old);
    say(old, leaderLine('Became the leader.'), 6 * HOUR - MINUTE);
    await operator.resource('vault');
    operator.age = 30 * MINUTE;
    operator.onStart.length = 0;
    // A short deadline stands in for the ten minutes that have passed.
    const containers = [{ ...operator.podSpec.containers[0], image: 'banzaicloud/vault-operator:0.3.28' }];
    await operator.patch({ spec: { progressDeadlineSeconds: 5, template: { spec: { containers } } } });
    const fresh = await until('the new pod', () => operator.pods.find((pod) => pod !== old && pod.running));
    say(fresh, leaderLine('Trying to become the leader.'), 30 * MINUTE - 1000);
    say(fresh, leaderLine('Found existing lock', { LockOwner: old.name }), 30 * MINUTE - 2000);
    keepSaying(lab, fresh, leaderLine('Not the leader. Waiting.'));
    await until('the rollout to stall', async () =>
      JSON.stringify((await lab.api.get(operator.object))?.status).includes('ProgressDeadlineExceeded'),
    );
    const oldPod = { kind: 'Pod', namespace: operator.namespace, name: old.name };
    return {
      roots: [
        {
          object: operator.ref,
          alsoAt: [refTo(lock), oldPod],
          says: [/\block|leader/i, /old|previous|roll|Recreate|deadlock/i],
        },
      ],
    };
  },
});
