import { scenario } from '@/e2e/lab';

export default scenario({
  title: "The Service's selector has a label that the pods no longer carry",
  async stage(lab) {
    const operator = await lab.operator({ name: 'dns-zone-operator', webhook: true });
    await lab.api.patch(operator.webhook.service, { spec: { selector: { 'control-plane': 'controller-manager' } } });
    await operator.complainOfAdmission();
    return {
      roots: [
        {
          code: 'service/selects-nothing',
          object: operator.webhook.serviceRef,
          severity: 'critical',
          says: ['control-plane=controller-manager'],
          fix: [`patch service/${operator.webhook.serviceRef.name}`, `"value":${JSON.stringify(operator.selector)}`],
          symptoms: ['webhook/no-ready-endpoint', 'reconcile/blocked'],
        },
      ],
      repair: 'suggested',
    };
  },
});
