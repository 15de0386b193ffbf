import { ago, scenario } from '@/e2e/lab';
import { HOUR } from '@/lib/text/time';

export default scenario({
  title: 'A working resource keeps its history as three Ready conditions, the first of them Unknown',
  source: 'https://github.com/kedacore/http-add-on/issues/1390',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'http-add-on-controller-manager',
      namespace: 'http-add-on',
      crd: { group: 'http.keda.sh', kind: 'HTTPScaledObject', versions: ['v1alpha1'] },
    });
    const conditions = [
      ['Unknown', 'PendingCreation', 'Identified HTTPScaledObject creation signal'],
      ['True', 'AppScaledObjectCreated', 'App ScaledObject created'],
      ['True', 'HTTPScaledObjectIsReady', 'Finished object creation'],
    ].map(([status, reason, message]) => ({ type: 'Ready', status, reason, message, timestamp: ago(5 * HOUR) }));
    await operator.resource('storefront', { status: { conditions } });
    return { roots: [], despite: ['"type":"Ready","status":"Unknown"'] };
  },
});
