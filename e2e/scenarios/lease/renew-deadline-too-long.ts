import { crashLoop, scenario } from '@/e2e/lab';
import { MINUTE, toIso } from '@/lib/text/time';

export default scenario({
  title: 'A raised renew deadline exceeds the lease duration, and the operator exits at start',
  source: 'https://github.com/istio/istio/pull/32165',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'istio-operator',
      image: 'docker.io/istio/operator:1.9.2',
      crd: { group: 'install.istio.io', kind: 'IstioOperator', versions: ['v1alpha1'] },
      lock: { name: 'istio-operator-lock', kind: 'ConfigMap', durationSeconds: 15 },
      container: { env: [{ name: 'RENEW_DEADLINE', value: '30s' }] },
    });
    const time = toIso(Date.now() - MINUTE).replace('Z', '000Z');
    await operator.setState(
      crashLoop([
        `${time}\tinfo\tinstaller\tController added`,
        `${time}\tinfo\tStarting the Cmd.`,
        `${time}\tfatal\tManager exited non-zero: leaseDuration must be greater than renewDeadline`,
      ]),
    );
    await operator.lock.freeze();
    return {
      roots: [
        {
          code: 'workload/crash-loop',
          narrowed: true,
          object: operator.ref,
          says: ['leaseDuration must be greater than renewDeadline'],
          fix: ['lease duration above the renew deadline'],
        },
      ],
      async repair() {
        await operator.repair();
        await operator.lock.resume();
      },
    };
  },
});
