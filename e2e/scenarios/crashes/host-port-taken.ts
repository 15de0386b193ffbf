import { crashLoop, render, scenario, zap } from '@/e2e/lab';

export default scenario({
  title: "On the host's network, the operator's metrics port is already taken",
  source: 'https://github.com/kubernetes-sigs/aws-load-balancer-controller/issues/2027',
  async stage(lab) {
    const error = 'error listening on :8080: listen tcp :8080: bind: address already in use';
    const log = [
      zap(
        'error',
        'metrics server failed to listen. You may want to disable the metrics server or use another port if it is due to conflicts',
        { logger: 'controller-runtime.metrics', error },
      ),
      zap('error', 'unable to start manager', { logger: 'setup', error }),
    ].map((line) => render(line));
    const operator = await lab.operator({
      name: 'hostnet-lb-controller',
      podSpec: { hostNetwork: true },
      state: crashLoop(log),
    });
    return {
      roots: [
        {
          code: 'workload/crash-loop',
          narrowed: true,
          object: operator.ref,
          says: ['address already in use'],
          fix: ['another port', 'off the host network'],
        },
      ],
      repair: () => operator.repair(),
    };
  },
});
