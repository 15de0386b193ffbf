import { refTo, scenario } from '@/e2e/lab';
import { isAllowed } from '../lease/_refusal';
import { consoleError } from './_console-log';

const REQUEST = { verb: 'watch', group: '', resource: 'namespaces' };

export default scenario({
  title: "A chart's role lets the operator list namespaces, and not watch them",
  source: 'https://github.com/rajsinghtech/homer-operator/issues/51',
  async stage(lab) {
    const rule = { apiGroups: [''], resources: ['namespaces'], verbs: ['get', 'list'] };
    const operator = await lab.operator({
      name: 'homer-operator',
      namespace: 'homer',
      crd: { group: 'homer.rajsingh.info', kind: 'Dashboard', versions: ['v1alpha1'] },
      rules: [rule],
    });
    await operator.resource('home');
    const line = consoleError('controller-runtime.cache.UnhandledError\tFailed to watch', {
      reflector: 'k8s.io/client-go@v0.34.1/tools/cache/reflector.go:290',
      type: '*v1.Namespace',
      error: `namespaces is forbidden: User "system:serviceaccount:${operator.namespace}:${operator.name}" cannot watch resource "namespaces" in API group "" at the cluster scope`,
    });
    await operator.keepLogging({ ask: async () => ((await isAllowed(operator, REQUEST)) ? undefined : line) });
    const { role } = operator.rbac.cluster;
    return {
      roots: [{ code: 'reconcile/forbidden', object: refTo(role), says: ['namespaces'], fix: [/watch/] }],
      async repair() {
        await lab.api.patch(role, { rules: [...role.rules, { ...rule, verbs: ['watch'] }] });
        await operator.repair();
      },
    };
  },
});
