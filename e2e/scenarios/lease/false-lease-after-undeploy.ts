import { scenario, until } from '@/e2e/lab';
import { crdManifest } from '@/e2e/lab/crds';
import { HOUR } from '@/lib/text/time';

export default scenario({
  title: 'A Lease outlives its undeployed operator, in a namespace where another one runs',
  source: 'https://github.com/operator-framework/operator-sdk/issues/6677',
  async stage(lab) {
    const namespace = 'team-operators';
    await lab.operator({ name: 'greeting-operator', namespace });
    const gone = await lab.operator({
      name: 'memcached-controller-manager',
      namespace,
      lock: { name: 'operator-lock', durationSeconds: 15 },
    });
    await gone.lock.freeze(3 * HOUR);
    const { cluster, election } = gone.rbac;
    const installed = [gone.object, crdManifest(gone.crd), ...Object.values(cluster), ...Object.values(election)];
    await Promise.all(installed.map((object) => lab.api.delete(object)));
    await until('its pods to go', () => gone.pods.length === 0);
    return { roots: [], despite: [`"holderIdentity":"${gone.name}-`] };
  },
});
