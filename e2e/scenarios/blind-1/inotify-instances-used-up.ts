import { crashLoop, klog, scenario } from '@/e2e/lab';
import { lastRun } from './_kit';

export default scenario({
  title: 'A node has no inotify instances left, so a webhook server dies as it starts',
  source: 'https://github.com/AMD-AGI/Primus-SaFE/issues/689',
  async stage(lab) {
    const node = lab.name('control-plane-2');
    await lab.kubelet.addNode(node);
    lab.territory.add(`Node/${node}`);
    const operator = await lab.operator({
      name: 'primus-safe-webhooks',
      namespace: 'primus-safe',
      crd: { group: 'amd.com', kind: 'Workspace' },
      lock: [],
      webhook: { type: 'Mutating', name: 'mworkspace.amd.com' },
      podSpec: { nodeName: node },
    });
    await operator.setState(
      crashLoop(
        lastRun(
          klog('I', '"Starting webhook server" logger="controller-runtime.webhook"', 'server.go:191'),
          klog('I', '"Stopping and waiting for webhooks"', 'internal.go:542'),
          klog('I', '"Wait completed, proceeding to shutdown the manager"', 'internal.go:549'),
          klog('E', '"failed to start manager" err="too many open files"', 'server.go:104'),
        ),
      ),
    );
    await operator.refusal();
    return {
      roots: [{ object: { kind: 'Node', name: node }, alsoAt: [operator.ref], says: [/inotify|too many open files/i] }],
    };
  },
});
