import { Election, grant, klog, refTo, scenario, Webhook, Workload } from '@/e2e/lab';

import { HOUR } from '@/lib/text/time';

const LEASES = [{ apiGroups: ['coordination.k8s.io'], resources: ['leases'], verbs: ['get', 'create', 'update'] }];

/** Asks the API server, since the Roles that a fix creates may have any name. */
async function mayElect({ lab, namespace, name }: Workload): Promise<boolean> {
  const resourceAttributes = {
    namespace: 'kube-system',
    verb: 'update',
    group: 'coordination.k8s.io',
    resource: 'leases',
  };
  const { status } = await lab.api.request('POST', '/apis/authorization.k8s.io/v1/subjectaccessreviews', {
    spec: { user: `system:serviceaccount:${namespace}:${name}`, resourceAttributes },
  });
  return status.allowed;
}

export default scenario({
  title: 'Two controllers elect in kube-system, and their Roles for that were installed in their own namespace',
  source: 'https://github.com/cert-manager/cert-manager/issues/1068',
  alone: true,
  async stage(lab) {
    await lab.install('cert-manager');
    const namespace = await lab.namespace('cert-manager');
    const install = (name: string, image: string) => ({
      name,
      namespace,
      image: `quay.io/jetstack/cert-manager-${image}:v1.14.4`,
      labels: { 'app.kubernetes.io/instance': namespace },
    });
    const container = { args: ['--leader-election-namespace=kube-system'] };
    const rules = [{ apiGroups: ['cert-manager.io'], resources: ['*'], verbs: ['*'] }];
    const controller = await lab.workload({ ...install('cert-manager', 'controller'), container });
    const injector = await lab.workload({ ...install('cert-manager-cainjector', 'cainjector'), container });
    const server = new Workload(lab, install('cert-manager-webhook', 'webhook'));
    await grant(controller, rules);
    await grant(injector, [
      { apiGroups: ['admissionregistration.k8s.io'], resources: ['*'], verbs: ['get', 'list', 'watch', 'update'] },
    ]);
    const webhook = await new Webhook(server, 'cert-manager.io', {
      name: 'webhook.cert-manager.io',
      service: server.name,
      annotations: { 'cert-manager.io/inject-ca-from-secret': `${namespace}/${server.name}-cert` },
      secretAnnotations: { 'cert-manager.io/allow-direct-injection': 'true' },
    }).deploy();
    await webhook.trust(undefined);

    const elect = async (workload: Workload, lease: string, onceLeading?: () => Promise<void>) => {
      const { role } = await grant(workload, LEASES, namespace);
      const refusal = `leases.coordination.k8s.io "${lease}" is forbidden: User "system:serviceaccount:${namespace}:${workload.name}" cannot get resource "leases" in API group "coordination.k8s.io" in the namespace "kube-system"`;
      workload.log(klog('I', `attempting to acquire leader lease kube-system/${lease}...`), { ago: HOUR });
      const stop = await workload.keepLogging({
        async ask() {
          if (!(await mayElect(workload)))
            return klog(
              'E',
              `error retrieving resource lock kube-system/${lease}: ${refusal}`,
              'leaderelection.go:332',
            );
          stop();
          await new Election(workload, { namespace: 'kube-system', name: lease }).begin();
          await onceLeading?.();
          return undefined;
        },
      });
      return refTo(role);
    };
    const ofController = await elect(controller, 'cert-manager-controller');
    const ofInjector = await elect(injector, 'cert-manager-cainjector-leader-election', () =>
      webhook.trust(webhook.ca),
    );
    return {
      roots: [
        {
          code: 'lease/roles-misplaced',
          object: ofController,
          alsoAt: [ofInjector],
          severity: 'critical',
          says: [controller.id, injector.id, 'elect their leaders in kube-system'],
          fix: [
            `move the election to ${namespace}`,
            ...[controller, injector].map(
              ({ name }) => new RegExp(`-n kube-system create rolebinding .* --serviceaccount=${namespace}:${name}$`),
            ),
          ],
          symptoms: ['lease/forbidden', 'certificate/ca-bundle-empty'],
        },
      ],
      repair: 'suggested',
    };
  },
});
