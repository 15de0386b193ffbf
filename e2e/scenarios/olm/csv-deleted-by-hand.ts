import { scenario } from '@/e2e/lab';
import { refOf } from '@/lib/snapshot/objects';
import { atLatest, Olm } from './_olm';

const NAME = 'archive-operator';

export default scenario({
  title: 'A Subscription counts on a CSV that someone has deleted',
  async stage(lab) {
    const olm = await Olm.in(lab, 'archive-system');
    const subscription = await olm.subscription(NAME, atLatest(`${NAME}.v1.2.0`));
    olm.onceMadeAgain(subscription, () => olm.install(NAME, '1.2.0'));
    return {
      roots: [
        {
          code: 'olm/subscription-stalled',
          object: refOf(subscription),
          says: ['has been deleted'],
          fix: [`get subscription.operators.coreos.com/${subscription.metadata.name} -o yaml`, 'replace --force'],
        },
      ],
      repair: 'suggested',
    };
  },
});
