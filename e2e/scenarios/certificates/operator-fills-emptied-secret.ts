import { Operator, scenario } from '@/e2e/lab';
import { DAY, HOUR } from '@/lib/text/time';

export default scenario({
  title: 'An operator that fills its Secret only when that is empty has let its certificate expire',
  async stage(lab) {
    const operator = new Operator(lab, {
      name: 'log-store-operator',
      webhook: { certificate: { age: 365 * DAY, left: -HOUR } },
    });
    const { webhook } = operator;
    webhook.secret.type = 'Opaque';
    await operator.deploy();
    const labels = { 'common.k8s.elastic.co/type': 'webhook' };
    await lab.api.patch(webhook.secret, { metadata: { labels } }, 'elastic-operator');
    operator.onStart.unshift(async () => {
      const secret = await lab.api.get(webhook.secret);
      if (secret && !secret.data) await webhook.store(await webhook.issue());
    });
    return {
      roots: [{ code: 'certificate/expired', object: webhook.secretRef, severity: 'critical', fix: ['{"data":null}'] }],
      repair: 'suggested',
    };
  },
});
