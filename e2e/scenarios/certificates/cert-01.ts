import { Election, grant, klog, scenario, Webhook, Workload } from '@/e2e/lab';

export default scenario({
  title: "A webhook's caBundle stays empty because the CA injector may not take its lock",
  source: 'https://github.com/cert-manager/cert-manager/issues/5061',
  async stage(lab) {
    const namespace = 'cert-manager-autopilot';
    const image = (part: string) => `quay.io/jetstack/cert-manager-${part}:v1.8.0`;
    const labels = { 'app.kubernetes.io/instance': 'autopilot' };
    const controller = await lab.operator({
      name: 'cert-manager',
      namespace,
      labels,
      image: image('controller'),
      crd: { group: 'acme.cert-manager.io', kind: 'Order' },
    });
    const injector = await lab.workload({
      name: 'cert-manager-cainjector',
      namespace,
      labels,
      image: image('cainjector'),
    });
    const verbs = ['get', 'list', 'watch', 'create', 'update'];
    await grant(injector, [
      { apiGroups: ['admissionregistration.k8s.io'], resources: ['validatingwebhookconfigurations'], verbs },
    ]);
    await grant(injector, [{ apiGroups: [''], resources: ['configmaps'], verbs }], 'kube-system');

    const server = new Workload(lab, { name: 'cert-manager-webhook', namespace, labels, image: image('webhook') });
    const webhook = await new Webhook(server, controller.crd.group, {
      name: 'webhook.cert-manager.io',
      service: server.name,
      port: 10250,
      annotations: { 'cert-manager.io/inject-ca-from-secret': `${server.namespace}/${server.name}-cert` },
      secretAnnotations: { 'cert-manager.io/allow-direct-injection': 'true' },
    }).deploy();
    await webhook.trust(undefined);

    const lock = 'cert-manager-cainjector-leader-election';
    injector.log(klog('I', `attempting to acquire leader lease kube-system/${lock}...`), { ago: 3_600_000 });
    const refusal = `configmaps is forbidden: User "system:serviceaccount:${injector.namespace}:${injector.name}" cannot create resource "configmaps" in API group "" in the namespace "kube-system": GKEAutopilot authz: the namespace "kube-system" is managed and the request's verb "create" is denied`;
    const stop = await injector.keepLogging(
      klog('E', `error initially creating leader election record: ${refusal}`, 'leaderelection.go:334'),
    );
    return {
      roots: [
        {
          code: 'lease/forbidden',
          object: injector.ref,
          severity: 'critical',
          says: ['kube-system'],
          fix: [`Move its Lease to ${injector.namespace}`],
          symptoms: ['certificate/ca-bundle-empty'],
        },
      ],
      async repair() {
        stop();
        const election = new Election(injector, { name: lock });
        await injector.replacePods();
        await election.begin();
        await webhook.trust(webhook.ca);
      },
    };
  },
});
