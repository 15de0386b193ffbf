import { goLog, scenario } from '@/e2e/lab';

export default scenario({
  title: "The kubelet's TCP probes of a webhook's TLS port fill its log with handshake errors",
  source: 'https://github.com/tektoncd/pipeline/issues/3303',
  async stage(lab) {
    const probe = { tcpSocket: { port: 8443 }, initialDelaySeconds: 5, periodSeconds: 10 };
    const operator = await lab.operator({
      name: 'tekton-pipelines-webhook',
      namespace: 'tekton-pipelines-ci',
      container: { name: 'webhook', livenessProbe: probe, readinessProbe: probe },
      crd: { group: 'ci.tekton.dev', kind: 'Task', versions: ['v1beta1'] },
      lock: { name: 'webhook.webhookcertificates.00-of-01' },
      webhook: { name: 'validation.webhook.pipeline.tekton.dev', service: 'tekton-pipelines-webhook', port: 8443 },
    });
    let port = 57866;
    await operator.keepLogging((at) => goLog(`http: TLS handshake error from 192.0.2.1:${port++}: EOF`)(at));
    return { roots: [], despite: [/TLS handshake error from \S+ EOF/] };
  },
});
