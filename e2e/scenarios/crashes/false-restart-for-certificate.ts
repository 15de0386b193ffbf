import { render, scenario, zap } from '@/e2e/lab';
import { DAY, HOUR, MINUTE } from '@/lib/text/time';

export default scenario({
  title: 'A new operator exits once on purpose, to pick up the certificate that it has just made',
  source: 'https://github.com/kubernetes-retired/multi-tenancy/pull/836',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'hnc-controller-manager',
      age: 3 * MINUTE,
      container: { args: ['--cert-restart-on-secret-refresh'] },
      webhook: { certificate: { age: HOUR, left: 3650 * DAY } },
    });
    const log = [
      'Secrets have been updated; exiting so pod can be restarted (This behaviour can be changed with the option RestartOnSecretRefresh)',
    ].map((text) => render(zap('info', text, { logger: 'cert-rotation' }), Date.now() - 2.5 * MINUTE));
    await operator.setState({ restarts: 1, lastExit: { reason: 'Completed', exitCode: 0, ago: 2.5 * MINUTE, log } });
    await operator.resource('hierarchy');
    return { roots: [], despite: ['"restartCount":1', 'exiting so pod can be restarted'] };
  },
});
