import { scenario } from '@/e2e/lab';
import { MINUTE } from '@/lib/text/time';

const LOCK = 'cilium-operator-resource-lock';
const CONFLICT = `Failed to update lock: Operation cannot be fulfilled on leases.coordination.k8s.io "${LOCK}": the object has been modified; please apply your changes to the latest version and try again`;

export default scenario({
  title: 'Two replicas reach for the Lease at once, and the loser logs an error',
  source: 'https://github.com/cilium/cilium/issues/16402',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'cilium-operator',
      namespace: 'cilium-election',
      replicas: 2,
      age: 2 * MINUTE,
      crd: { group: 'election.cilium.io', kind: 'CiliumIdentity' },
      lock: { name: LOCK, durationSeconds: 15 },
    });
    const { leader } = operator.lock;
    const ago = 2 * MINUTE - 2000;
    for (const pod of operator.pods.filter((one) => one !== leader)) {
      pod.log(CONFLICT, { ago });
      pod.log(`level=error msg=${JSON.stringify(CONFLICT)} subsys=klog`, { ago });
      pod.log(
        `level=info msg="Leader re-election complete" newLeader=${leader?.name} operatorID=${pod.name} subsys=cilium-operator-generic`,
        { ago: ago - 2000 },
      );
    }
    return { roots: [], despite: [CONFLICT] };
  },
});
