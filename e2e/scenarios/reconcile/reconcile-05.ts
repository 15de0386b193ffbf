import { scenario } from '@/e2e/lab';
import { refOf } from '@/lib/snapshot/objects';

export default scenario({
  title: 'The operator goes deaf after a quiet period',
  source: 'https://github.com/nolar/kopf/pull/1267',
  async stage(lab) {
    const operator = await lab.operator({ name: 'volume-claims-operator', crd: { kind: 'EphemeralClaim' }, lock: [] });
    await operator.resource('before-the-silence');
    const missed = await operator.resource('after-the-silence', { status: undefined });
    operator.onStart.push(() => operator.resource('after-the-silence'));
    return {
      roots: [
        {
          code: 'reconcile/untouched',
          object: refOf(missed),
          narrowed: true,
          fix: ['watch may have died', 'rollout restart'],
        },
      ],
      repair: 'suggested',
    };
  },
});
