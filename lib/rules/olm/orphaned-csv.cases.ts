import { fires, quiet } from '@/lib/testing';
import { INSTALLED, unsatisfiable, withOlm } from '@/lib/testing/olm';

const LEFTOVER = unsatisfiable(
  'clusterserviceversion widget.v1.0.0 exists and is not referenced by a subscription',
  'subscription widget requires main/olm/stable/widget.v1.0.0',
  `${INSTALLED} and main/olm/stable/widget.v1.0.0 originate from package widget`,
);

export default [
  fires(
    'olm/orphaned-csv',
    'a Subscription that was made again',
    withOlm((_, olm) => {
      olm.subscription.status = { conditions: [] };
      olm.resolverSays(LEFTOVER);
    }),
    { severity: 'warning', fix: /delete clusterserviceversion\S+widget.v1.0.0/ },
  ),
  quiet(
    'olm/orphaned-csv',
    'the Subscription has it installed by now',
    withOlm((_, olm) => olm.resolverSays(LEFTOVER)),
    ['olm/resolution-stale'],
  ),
];
