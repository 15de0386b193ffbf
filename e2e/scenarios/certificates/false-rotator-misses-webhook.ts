import { scenario, zap } from '@/e2e/lab';

const ROTATOR = 'github.com/open-policy-agent/cert-controller/pkg/rotator';

export default scenario({
  title: 'The certificate rotator keeps looking for an admission webhook that was turned off on purpose',
  source: 'https://github.com/kedacore/keda/issues/5963',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'keda-lean-operator',
      namespace: 'keda-lean',
      image: 'ghcr.io/kedacore/keda:2.13.0',
      crd: { group: 'lean.keda.sh', kind: 'ScaledObject' },
      container: {
        args: ['--leader-elect', '--enable-cert-rotation=true', '--validating-webhook-name=keda-admission'],
      },
    });
    await operator.resource('orders');
    await operator.keepLogging(
      zap('error', 'Webhook not found. Unable to update certificate.', {
        logger: 'cert-rotation',
        name: 'keda-admission',
        gvk: 'admissionregistration.k8s.io/v1, Kind=ValidatingWebhookConfiguration',
        error: 'ValidatingWebhookConfiguration.admissionregistration.k8s.io "keda-admission" not found',
        stacktrace: `${ROTATOR}.(*ReconcileWH).ensureCerts\n\t/workspace/vendor/${ROTATOR}/rotator.go:816`,
      }),
    );
    return { roots: [], despite: ['Webhook not found. Unable to update certificate.'] };
  },
});
