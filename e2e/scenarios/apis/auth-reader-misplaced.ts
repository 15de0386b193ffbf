import { AggregatedApi, crashLoop, klog, manifest, refTo, render, scenario, until, Workload } from '@/e2e/lab';

const RBAC = 'rbac.authorization.k8s.io';

export default scenario({
  title: "A chart puts an aggregated API's auth-reader binding into its own namespace, and not kube-system",
  source: 'https://github.com/kubernetes-sigs/metrics-server/issues/1231',
  async stage(lab) {
    const server = new Workload(lab, { name: 'node-metrics-server', namespace: 'node-metrics' });
    const api = await new AggregatedApi(server, 'node-metrics.example.com/v1beta1', { port: 10250 }).deploy();
    const { name, namespace } = server;
    const bindIn = (where: string) =>
      lab.apply(
        manifest(`${RBAC}/v1/RoleBinding`, where, `${name}-auth-reader`, {
          roleRef: { apiGroup: RBAC, kind: 'Role', name: 'extension-apiserver-authentication-reader' },
          subjects: [{ kind: 'ServiceAccount', namespace, name }],
        }),
      );
    const binding = await bindIn(namespace);
    const hint = `Unable to get configmap/extension-apiserver-authentication in kube-system.  Usually fixed by 'kubectl create rolebinding -n kube-system ROLEBINDING_NAME --role=extension-apiserver-authentication-reader --serviceaccount=YOUR_NS:YOUR_SA'`;
    await server.setState(
      crashLoop(
        [
          render(klog('W', hint, 'requestheader_controller.go:193')),
          `panic: unable to load configmap based request-header-client-ca-file: configmaps "extension-apiserver-authentication" is forbidden: User "system:serviceaccount:${namespace}:${name}" cannot get resource "configmaps" in API group "" in the namespace "kube-system"`,
          '\ngoroutine 1 [running]:\nmain.main()\n\t/go/src/sigs.k8s.io/metrics-server/cmd/metrics-server/metrics-server.go:37 +0xa5',
        ],
        2,
      ),
    );
    await until('the APIService to say so', async () => !(await api.isAvailable()));
    return {
      roots: [
        {
          code: 'reconcile/forbidden',
          object: refTo(binding),
          says: ['extension-apiserver-authentication'],
          fix: ['kube-system'],
        },
      ],
      async repair() {
        await bindIn('kube-system');
        await server.repair();
        await until('the APIService to recover', () => api.isAvailable());
      },
    };
  },
});
