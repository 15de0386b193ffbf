import { notReady, scenario } from '@/e2e/lab';

export default scenario({
  title: 'A standby is never Ready, on purpose',
  source: 'https://github.com/fluxcd/flux2/issues/4423',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'source-controller',
      namespace: 'flux-system',
      replicas: 2,
      crd: { group: 'source.toolkit.fluxcd.io', kind: 'GitRepository' },
      lock: { name: 'source-controller-leader-election' },
    });
    await operator.setState((pod) =>
      pod === operator.lock.leader
        ? undefined
        : notReady(`Get "http://${pod.ip}:9090/": dial tcp ${pod.ip}:9090: connect: connection refused`),
    );
    return { roots: [], despite: ['"type":"Ready","status":"False"', ':9090: connect: connection refused'] };
  },
});
