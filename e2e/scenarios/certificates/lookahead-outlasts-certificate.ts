import { crashLoop, refTo, render, scenario, Webhook, Workload, zap } from '@/e2e/lab';
import { DAY, toIso } from '@/lib/text/time';
import { manageWithCertManager } from './_cert-manager';

const inSeconds = (ms: number) => toIso(ms).replace(/\.\d+/, '');

export default scenario({
  title: 'A webhook shuts itself down, because it demands 90 days of remaining life from a 90-day certificate',
  source: 'https://github.com/external-secrets/external-secrets/issues/2519',
  async stage(lab) {
    const operator = await lab.operator({ name: 'lookahead-secrets' });
    const server = new Workload(lab, { name: 'lookahead-secrets-webhook', namespace: operator.namespace });
    const webhook = await new Webhook(server, operator.crd.group, {
      service: server.name,
      certificate: { age: 3 * DAY, left: 87 * DAY },
    }).deploy();
    const { certificate } = await manageWithCertManager(webhook);
    const [checkedAt, end] = [Date.now() + 90 * DAY, +webhook.stored.certificate.notAfter].map(inSeconds);
    const log = [
      zap('info', 'validating certs'),
      zap('error', 'certs are not valid at now + lookahead, triggering shutdown', {
        certLookaheadInterval: '2160h0m0s',
        error: `x509: certificate has expired or is not yet valid: current time ${checkedAt} is after ${end}`,
      }),
      zap('info', 'Stopping and waiting for webhooks'),
      zap('info', 'Wait completed, proceeding to shutdown the manager'),
    ].map((line) => render(line));
    await server.setState(crashLoop(log, 0, 'Completed'));
    await operator.refusal();
    return {
      roots: [
        {
          code: 'certificate/rejected-by-operator',
          object: refTo(certificate),
          alsoAt: [{ kind: 'Secret', namespace: certificate.metadata.namespace, name: certificate.spec.secretName }],
          severity: 'critical',
          says: ['is valid until', 'remaining life'],
          fix: [/raise the certificate's duration.*lower the lookahead/i],
          symptoms: ['workload/crash-loop', 'webhook/no-ready-endpoint'],
        },
      ],
      repair: () => server.repair(),
    };
  },
});
