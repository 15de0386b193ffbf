import { grant, scenario, Webhook, Workload } from '@/e2e/lab';
import { NODE } from '@/e2e/lab/kubelet';
import { HOUR, MINUTE, toIso } from '@/lib/text/time';
import { keepSaying, lockForLife, say } from './_kit';

export default scenario({
  title: "A standby injector is refused a look at the leader's node, and goes on serving",
  source: 'https://github.com/hashicorp/vault-k8s/pull/608',
  async stage(lab) {
    const injector = new Workload(lab, {
      name: 'vault-agent-injector',
      namespace: 'vault-injection',
      replicas: 2,
      image: 'hashicorp/vault-k8s:1.4.1',
      container: { name: 'sidecar-injector' },
    });
    const { namespace, name } = injector;
    const hook = {
      failurePolicy: 'Ignore',
      namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': namespace } },
      rules: [{ apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE'], resources: ['pods'] }],
    };
    await new Webhook(injector, '', { type: 'Mutating', name: 'vault.hashicorp.com', port: 8080, hook }).deploy();
    await grant(
      injector,
      [
        {
          apiGroups: [''],
          resources: ['configmaps', 'secrets', 'pods'],
          verbs: ['get', 'list', 'watch', 'create', 'update'],
        },
      ],
      namespace,
    );
    const [leader, standby] = injector.pods;
    if (!leader || !standby) throw new Error('The injector needs two pods.');
    await lockForLife(lab, 'vault-k8s-leader', leader);
    const hclog = (level: string, text: string) => (at: number) =>
      `${toIso(at)} [${level}] handler.operator-lib.leader: ${text}`;
    say(leader, hclog('INFO', 'Became the leader.'), 6 * HOUR - MINUTE);
    const error = `nodes "${NODE.name}" is forbidden: User "system:serviceaccount:${namespace}:${name}" cannot get resource "nodes" in API group "" at the cluster scope`;
    keepSaying(
      lab,
      standby,
      hclog('ERROR', `Failed to get Node: error=${JSON.stringify(error)} Node.Name=${NODE.name}`),
      hclog('DEBUG', 'Not the leader. Waiting.'),
    );
    return { roots: [], despite: ['Failed to get Node'] };
  },
});
