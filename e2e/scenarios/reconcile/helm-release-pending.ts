import { ago, manifest, refTo, scenario, zap } from '@/e2e/lab';
import { HOUR } from '@/lib/text/time';

const ERROR = 'Helm upgrade failed: another operation (install/upgrade/rollback) is in progress';

export default scenario({
  title: 'An interrupted upgrade leaves a Helm release pending, and each retry is refused',
  source: 'https://github.com/fluxcd/helm-controller/issues/149',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'flux-helm-controller',
      crd: { group: 'helm.toolkit.fluxcd.io', kind: 'HelmRelease' },
    });
    const namespace = await lab.namespace('traefik');
    const labels = { owner: 'helm', name: 'traefik', status: 'pending-upgrade', version: '4' };
    const record = await lab.apply(
      manifest('v1/Secret', namespace, 'sh.helm.release.v1.traefik.v4', {
        type: 'helm.sh/release.v1',
        metadata: { labels },
      }),
    );
    const conditions = [
      { type: 'Ready', status: 'False', reason: 'UpgradeFailed', message: ERROR, lastTransitionTime: ago(HOUR) },
    ];
    const release = await operator.resource('traefik', {
      metadata: { namespace },
      status: { observedGeneration: 1, conditions },
    });
    const stop = await operator.keepLogging(
      zap('error', 'Reconciler error', {
        reconcilerGroup: operator.crd.group,
        reconcilerKind: 'HelmRelease',
        controller: 'helmrelease',
        name: 'traefik',
        namespace,
        error: ERROR,
      }),
    );
    return {
      roots: [
        {
          code: 'reconcile/persistent-error',
          narrowed: true,
          object: refTo(release),
          alsoAt: [refTo(record)],
          says: ['another operation'],
          fix: ['helm rollback'],
        },
      ],
      async repair() {
        stop();
        await Promise.all([
          lab.api.delete(record),
          operator.resource('traefik', { metadata: { namespace } }),
          operator.repair(),
        ]);
      },
    };
  },
});
