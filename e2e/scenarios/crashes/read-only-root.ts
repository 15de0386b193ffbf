import { crashLoop, klog, render, scenario } from '@/e2e/lab';

export default scenario({
  title: 'A hardened pod has a read-only root, and nowhere to write its temporary files',
  source: 'https://github.com/openshift/console-operator/pull/1014',
  async stage(lab) {
    const log = [render(klog('F', 'mkdir /tmp/serving-cert-3208951600: read-only file system', 'cmd.go:182'))];
    const operator = await lab.operator({
      name: 'console-operator',
      container: { securityContext: { readOnlyRootFilesystem: true } },
      state: crashLoop(log, 255),
    });
    return {
      roots: [
        {
          code: 'workload/crash-loop',
          narrowed: true,
          object: operator.ref,
          says: ['read-only file system'],
          fix: ['emptyDir'],
        },
      ],
      repair: () => operator.repair(),
    };
  },
});
