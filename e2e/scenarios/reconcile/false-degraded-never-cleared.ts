import { ago, scenario, zap } from '@/e2e/lab';
import { HOUR, MINUTE } from '@/lib/text/time';

export default scenario({
  title: 'A dashboard that recovered hours ago keeps the Degraded condition of its first attempt',
  source: 'https://github.com/perses/perses-operator/pull/279',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'perses-operator',
      crd: { group: 'perses.dev', kind: 'PersesDashboard', versions: ['v1alpha2'] },
    });
    const name = 'cluster-overview';
    const failed = { reason: 'PersesMissing', message: 'no Perses instances found', lastTransitionTime: ago(5 * HOUR) };
    const recovered = {
      reason: 'Reconciled',
      message: `Dashboard (${name}) created successfully`,
      lastTransitionTime: ago(5 * HOUR - 2 * MINUTE),
    };
    const conditions = [
      { type: 'Degraded', status: 'True', ...failed },
      { type: 'Available', status: 'True', ...recovered },
    ];
    await operator.resource(name, { status: { conditions } });
    operator.log(zap('info', `Dashboard created: ${name}`), { ago: 5 * HOUR - 2 * MINUTE });
    return { roots: [], despite: ['"type":"Degraded","status":"True"'] };
  },
});
