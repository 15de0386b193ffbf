import { scenario, until } from '@/e2e/lab';

export default scenario({
  title: 'An upgrade drops the webhook server and keeps its registration',
  source: 'https://github.com/RamenDR/ramen/issues/1284',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'ramen-hub-operator',
      namespace: 'ramen-system',
      webhook: { name: 'vdrplacementcontrol.kb.io' },
    });
    const { webhook, podSpec } = operator;
    operator.onStart.push((pod) => pod.listen(webhook.port));
    const upgraded = { name: 'manager', image: podSpec.containers[0].image.replace(/:.*/, ':2.0.0') };
    await operator.patch({ spec: { template: { spec: { containers: [upgraded], volumes: null } } } });
    await until('the upgrade', () =>
      operator.pods.every(({ object }) => object.spec.containers[0].image === upgraded.image),
    );
    await operator.settled();
    await operator.complainOfAdmission();
    return {
      roots: [
        {
          code: 'webhook/not-listening',
          object: webhook.ref,
          says: ['nothing listening'],
          fix: ['release notes'],
          symptoms: ['reconcile/blocked'],
        },
      ],
      repair: 'suggested',
    };
  },
});
