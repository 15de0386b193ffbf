import { crashLoop, manifest, scenario, unschedulable } from '@/e2e/lab';
import { NODE } from '@/e2e/lab/kubelet';

const TAINT = { key: 'dedicated', value: 'true', effect: 'NoSchedule' };
const PANIC = `panic: failed to fetch instance types, WebIdentityErr: failed to retrieve credentials
caused by: RequestError: send request failed
caused by: Post "https://sts.eu-west-1.amazonaws.com/": dial tcp: lookup sts.eu-west-1.amazonaws.com: i/o timeout

goroutine 1 [running]:
main.main()
\tgithub.com/aws/karpenter/cmd/controller/main.go:84 +0x5c5`;

export default scenario({
  title: 'A node autoscaler cannot get cloud credentials, because CoreDNS has no node to run on',
  source: 'https://github.com/aws/karpenter-provider-aws/issues/1836',
  alone: true,
  async stage(lab) {
    const node = manifest('v1/Node', undefined, NODE.name);
    await lab.api.patch(node, { spec: { taints: [TAINT] } });
    const dns = await lab.workload({
      name: 'coredns',
      namespace: 'kube-system',
      replicas: 2,
      labels: { 'k8s-app': 'kube-dns' },
      state: unschedulable(`0/1 nodes are available: 1 node(s) had untolerated taint {${TAINT.key}: true}.`),
    });
    await lab.apply(
      manifest('v1/Service', 'kube-system', 'kube-dns', {
        spec: { selector: { 'k8s-app': 'kube-dns' }, ports: [{ name: 'dns', port: 53, protocol: 'UDP' }] },
      }),
    );
    const karpenter = await lab.operator({
      name: 'karpenter',
      crd: { group: 'karpenter.sh', kind: 'Provisioner', versions: ['v1alpha5'], scope: 'Cluster' },
      podSpec: { dnsPolicy: 'ClusterFirst', tolerations: [TAINT] },
      state: crashLoop(PANIC.split('\n'), 2),
    });
    return {
      roots: [
        {
          code: 'workload/unschedulable',
          object: dns.ref,
          severity: 'critical',
          says: ['untolerated taint'],
          fix: ['add the toleration', 'dnsPolicy: Default'],
          symptoms: ['service/no-ready-pod', 'workload/crash-loop'],
        },
      ],
      async repair() {
        await lab.api.patch(node, { spec: { taints: null } });
        await Promise.all([dns.repair(), karpenter.repair()]);
      },
    };
  },
});
