import { scenario } from '@/e2e/lab';

export default scenario({
  title: "Applying the manifests again puts the caBundle's placeholder back",
  async stage(lab) {
    const operator = await lab.operator({ name: 'ingress-class-operator', webhook: true });
    await operator.webhook.trust({ bundle: 'Cg==' });
    await operator.complainOfAdmission();
    return {
      roots: [
        {
          code: 'certificate/ca-bundle-invalid',
          object: operator.webhook.ref,
          fix: [
            `patch validatingwebhookconfiguration/${operator.webhook.ref.name}`,
            `"caBundle":"${operator.webhook.ca.bundle}"`,
          ],
          symptoms: ['reconcile/blocked'],
        },
      ],
      repair: 'suggested',
    };
  },
});
