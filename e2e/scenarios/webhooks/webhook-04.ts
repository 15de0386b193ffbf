import { refTo, scenario } from '@/e2e/lab';
import { restrictIngress } from './_network-policy';

export default scenario({
  title: "A NetworkPolicy admits the Service's port and not the pod's, so validation is silently off",
  source: 'https://github.com/apache/apisix-ingress-controller/pull/2812',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'apisix-ingress-controller',
      webhook: { hook: { failurePolicy: 'Ignore' } },
    });
    const policy = await restrictIngress(operator, { ports: [{ port: 443 }] });
    return {
      roots: [
        {
          code: 'webhook/network-policy',
          object: refTo(policy),
          severity: 'warning',
          says: ['pod port 9443 (only 443)'],
          fix: [`patch networkpolicy/${policy.metadata.name}`, '"port":9443'],
        },
      ],
      repair: 'suggested',
    };
  },
});
