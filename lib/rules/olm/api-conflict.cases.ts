import { fires, quiet } from '@/lib/testing';
import { CONFLICT, gadget, withOlm } from '@/lib/testing/olm';

export default [
  fires('olm/api-conflict', 'two providers of one API', gadget(CONFLICT), {
    object: { name: 'gadget' },
    summary: /beside Subscription widget.*Widget/,
  }),
  fires('olm/api-conflict', 'with a clause that is not known', gadget(`${CONFLICT}, the moon is full`), {
    evidence: [{ text: /provide Widget/ }, { text: 'the moon is full' }],
  }),
  quiet(
    'olm/api-conflict',
    'the newcomer has been deleted since',
    withOlm((_, olm) => olm.resolverSays(CONFLICT)),
    ['olm/resolution-stale'],
  ),

  fires('olm/api-conflict', 'the Subscription that has installed nothing may be deleted', gadget(CONFLICT), {
    fix: /get subscriptions.*delete subscription\S+gadget$/s,
  }),
  fires(
    'olm/api-conflict',
    'deleting the Subscription of an installed operator would leave an orphan',
    withOlm((_, olm) => {
      olm.subscribe('gadget', { currentCSV: 'gadget.v1.0.0', installedCSV: 'gadget.v1.0.0' });
      olm.resolverSays(CONFLICT);
    }),
    { fix: /^(?!.*kubectl.* delete ).*together with its CSV/s },
  ),
];
