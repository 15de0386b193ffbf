import { scenario } from '@/e2e/lab';
import { MINUTE, toIso } from '@/lib/text/time';

const LOCK = 'karpenter-leader-election';
const LIMITED = 'client rate limiter Wait returned an error: rate: Wait(n=1) would exceed context deadline';

export default scenario({
  title: "Lease renewals queue behind the operator's other requests in its own rate limiter",
  source: 'https://github.com/kubernetes-sigs/karpenter/pull/2100',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'node-provisioner',
      crd: { group: 'provisioner.karpenter.sh', kind: 'NodeClaim' },
      lock: { name: LOCK, durationSeconds: 15 },
    });
    const lock = `${operator.namespace}/${LOCK}`;
    const time = toIso(Date.now() - 3 * MINUTE);
    const line = (level: string, registration: string, message: string) =>
      JSON.stringify({ level, time, logger: 'controller', registration, message, commit: '2a09110' });
    const log = [
      line(
        'INFO',
        'rest/request.go:634',
        'Waited for 17.884562833s due to client-side throttling, not priority and fairness, request: PATCH:https://10.100.0.1:443/apis/provisioner.karpenter.sh/v1/nodeclaims/default-9t2xk',
      ),
      line(
        'ERROR',
        'leaderelection/leaderelection.go:285',
        `Failed to update lock optimistically: ${LIMITED}, falling back to slow path`,
      ),
      line('ERROR', 'leaderelection/leaderelection.go:285', `error retrieving resource lock ${lock}: ${LIMITED}`),
      line('INFO', 'leaderelection/leaderelection.go:297', `failed to renew lease ${lock}: context deadline exceeded`),
      'panic: leader election lost',
    ];
    await operator.setState({ restarts: 3, lastExit: { reason: 'Error', exitCode: 2, ago: 3 * MINUTE, log } });
    return {
      roots: [
        {
          code: 'lease/lost',
          narrowed: true,
          object: operator.ref,
          says: [/rate limit|throttl/i],
          fix: ['Raise the QPS'],
        },
      ],
      repair: () => operator.repair(),
    };
  },
});
