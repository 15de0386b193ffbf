import { scenario } from '@/e2e/lab';
import { refOf } from '@/lib/snapshot/objects';
import { atLatest, Olm } from './_olm';

const NAME = 'ledger-store';
const [OLD, NEW] = [`${NAME}.v2.3.0`, `${NAME}.v2.4.0`];

export default scenario({
  title: 'The upgrade of an operator that was installed as a dependency fails half-way',
  async stage(lab) {
    const olm = await Olm.in(lab, 'ledger-system');
    const operator = await lab.operator({ name: NAME, namespace: olm.namespace });
    await olm.csv(OLD, operator, { phase: 'Replacing', reason: 'BeingReplaced' });
    const failed = await olm.csv(
      NEW,
      operator,
      { phase: 'Failed', reason: 'InstallCheckFailed', message: 'install timeout' },
      { replaces: OLD },
    );
    const subscription = await olm.subscription(NAME, atLatest(NEW), { startingCSV: OLD });
    await lab.api.patch(subscription, { metadata: { annotations: { 'olm.generated-by': 'install-r7w2k' } } });
    olm.onceMadeAgain(subscription, () => Promise.all([olm.csv(NEW, operator), olm.subscription(NAME, atLatest(NEW))]));
    return {
      roots: [{ code: 'olm/upgrade-stuck', object: refOf(failed), fix: ['olm.generated-by-', OLD] }],
      repair: 'suggested',
    };
  },
});
