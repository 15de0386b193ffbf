import { createAuthority, manifest, refTo, scenario } from '@/e2e/lab';
import { DAY } from '@/lib/text/time';

const CA_SECRET = 'kyverno-svc.kyverno.svc.kyverno-tls-ca';

export default scenario({
  title: 'The CA ran out after its year, under a serving certificate that is still good',
  source: 'https://github.com/kyverno/kyverno/issues/13639',
  async stage(lab) {
    const ca = await createAuthority('*.kyverno.svc', { age: 372 * DAY, left: -7 * DAY });
    const operator = await lab.operator({
      name: 'policy-admission-controller',
      namespace: 'kyverno-prod',
      crd: { group: 'prod.kyverno.io', kind: 'Policy' },
      container: { args: [`--caSecretName=${CA_SECRET}`] },
      webhook: {
        name: 'validate.kyverno-prod.svc-fail',
        service: 'kyverno-prod-svc',
        ca,
        certificate: { age: 102 * DAY, left: 48 * DAY },
      },
    });
    const { webhook, namespace } = operator;
    await lab.api.patch(webhook.secret, { data: { 'ca.crt': null } });
    const caSecret = manifest('v1/Secret', namespace, CA_SECRET, { type: 'kubernetes.io/tls' });
    await lab.apply({ ...caSecret, data: { 'tls.crt': ca.bundle, 'tls.key': btoa(ca.key) } });
    await operator.refusal();
    return {
      roots: [{ code: 'certificate/expired', object: refTo(caSecret), says: ['*.kyverno.svc'], fix: [/\bCA\b/] }],
      async repair() {
        const next = await createAuthority('*.kyverno.svc');
        await lab.apply({ ...caSecret, data: { 'tls.crt': next.bundle, 'tls.key': btoa(next.key) } });
        await webhook.store(await webhook.issue({}, next));
        await webhook.serve(webhook.stored);
        await webhook.trust(next);
      },
    };
  },
});
