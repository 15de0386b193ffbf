import { scenario, until } from '@/e2e/lab';
import { HOUR, MINUTE } from '@/lib/text/time';

const MESSAGE = 'Pod ephemeral local storage usage exceeds the total limit of containers 10Mi. ';

export default scenario({
  title: "An operator's own log outgrows its ephemeral storage limit, and one pod after another is evicted",
  source: 'https://github.com/Dynatrace/dynatrace-operator/issues/1151',
  async stage(lab) {
    const amounts = { cpu: '100m', memory: '128Mi', 'ephemeral-storage': '10Mi' };
    const evicted = new Map<string, number>();
    const operator = await lab.operator({
      name: 'dynatrace-operator',
      namespace: 'dynatrace',
      image: 'docker.io/dynatrace/dynatrace-operator:v0.8.2',
      crd: { group: 'dynatrace.com', kind: 'DynaKube', versions: ['v1beta1'] },
      container: { resources: { requests: amounts, limits: amounts } },
      state: ({ name }) => (evicted.has(name) ? { evicted: MESSAGE, age: evicted.get(name) } : undefined),
    });
    await operator.resource('dynakube');
    const current = () => operator.pods.find((pod) => pod.running && !evicted.has(pod.name));
    for (const age of [4 * HOUR, 2 * HOUR, 5 * MINUTE]) {
      const pod = await until('a running pod', current);
      operator.age = age;
      evicted.set(pod.name, age);
      await until('its replacement', () => current() && operator.lock.leader === current());
      if (age < HOUR) await lab.warn(pod.object, 'Evicted', MESSAGE, { count: 1, age });
    }
    operator.age = 0;
    await operator.settled();
    return {
      roots: [
        {
          code: 'workload/evicted',
          object: operator.ref,
          says: [/ephemeral/i, '10Mi'],
          fix: ['Raise the ephemeral-storage limit'],
        },
      ],
      async repair() {
        const containers = [{ ...operator.podSpec.containers[0], resources: { limits: { memory: '128Mi' } } }];
        await operator.patch({ spec: { template: { spec: { containers } } } });
        await operator.repair();
      },
    };
  },
});
