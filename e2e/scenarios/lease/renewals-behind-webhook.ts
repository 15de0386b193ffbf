import { klog, manifest, render, scenario } from '@/e2e/lab';
import { MINUTE } from '@/lib/text/time';

export default scenario({
  title: 'A policy webhook that matches Leases stops answering, and a controller loses its lock',
  source: 'https://github.com/kyverno/kyverno/issues/8328',
  async stage(lab) {
    const victim = await lab.operator({ name: 'gke-background-controller' });
    await victim.lock.freeze(2 * MINUTE);
    const rules = [{ apiGroups: ['*'], apiVersions: ['*'], operations: ['CREATE', 'UPDATE'], resources: ['leases'] }];
    const hook = {
      rules,
      timeoutSeconds: 2,
      namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': victim.namespace } },
    };
    const engine = await lab.operator({
      name: 'gke-kyverno',
      webhook: { name: 'validate.gke.kyverno.svc-fail', hook },
    });
    engine.inbound = () => 'drop';
    for (const pod of engine.pods) pod.hangUp();
    const error = await lab.refusal(
      manifest('coordination.k8s.io/v1/Lease', victim.namespace, 'dry-run'),
      'failed calling webhook',
    );
    const refused = klog('E', `Failed to update lock: ${error}`, 'leaderelection.go:364');
    const lost = klog(
      'I',
      `failed to renew lease ${victim.namespace}/${victim.lock.ref.name}: timed out waiting for the condition`,
      'leaderelection.go:280',
    );
    const log = [refused, lost].map((line) => render(line, Date.now() - 2 * MINUTE));
    await victim.setState({ restarts: 1, lastExit: { reason: 'Error', exitCode: 1, ago: 2 * MINUTE, log } });
    const stop = await victim.keepLogging(refused, { age: 1.5 * MINUTE });
    return {
      roots: [
        {
          code: 'webhook/unreachable',
          object: engine.webhook.ref,
          alsoAt: [engine.ref, engine.webhook.serviceRef],
          narrowed: true,
          says: [/deadline|time/i],
          fix: ['firewall', `TCP ${engine.webhook.port}`],
        },
      ],
      async repair() {
        stop();
        engine.inbound = undefined;
        await victim.repair();
        await victim.lock.resume();
      },
    };
  },
});
