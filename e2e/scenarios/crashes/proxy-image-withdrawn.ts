import { scenario } from '@/e2e/lab';
import { SECOND } from '@/lib/text/time';

const IMAGE = 'gcr.io/kubebuilder/kube-rbac-proxy:v0.15.0';
const ERROR = `rpc error: code = NotFound desc = failed to pull and unpack image "${IMAGE}": failed to resolve reference "${IMAGE}": ${IMAGE}: not found`;

export default scenario({
  title: "The image of the operator's metrics proxy was withdrawn from its registry",
  source: 'https://github.com/opensearch-project/opensearch-k8s-operator/issues/1372',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'opensearch-operator-controller-manager',
      namespace: 'opensearch-operator',
      image: 'opensearchproject/opensearch-operator:2.8.0',
      crd: { group: 'opensearch.opster.io', kind: 'OpenSearchCluster' },
      sidecars: [{ name: 'kube-rbac-proxy', image: IMAGE }],
    });
    await operator.setState({
      container: 'kube-rbac-proxy',
      waiting: { reason: 'ImagePullBackOff', message: `Back-off pulling image "${IMAGE}": ErrImagePull: ${ERROR}` },
      warnings: { Failed: `Failed to pull image "${IMAGE}": ${ERROR}` },
    });
    // The manager's own container runs, and so goes on renewing.
    const stop = lab.every(5 * SECOND, () => operator.lock.freeze(0));
    return {
      roots: [
        {
          code: 'workload/image-pull',
          object: operator.ref,
          says: [IMAGE],
          fix: [/another registry|mirror/],
        },
      ],
      async repair() {
        stop();
        await operator.repair();
        await operator.lock.resume();
      },
    };
  },
});
