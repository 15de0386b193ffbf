import { fires, quiet } from '@/lib/testing';
import { NEXT, stopCatalogOperator, withOlm } from '@/lib/testing/olm';

export default [
  fires(
    'olm/subscription-stalled',
    'no plan and no error',
    withOlm((_, olm) => olm.subscribe('gadget')),
    { confidence: 'likely' },
  ),
  fires(
    'olm/subscription-stalled',
    'its plan has been deleted',
    withOlm((f, olm) => f.remove(olm.planFor(olm.subscription, NEXT, {}))),
    { summary: /install-x, which has been deleted/ },
  ),
  fires(
    'olm/subscription-stalled',
    'its CSV has been deleted',
    withOlm((f, olm) => f.remove(olm.csv)),
    { severity: 'critical' },
  ),
  quiet(
    'olm/subscription-stalled',
    'a new Subscription',
    withOlm((f, olm) => Object.assign(olm.subscribe('gadget').metadata, { creationTimestamp: f.ago('10s') })),
  ),

  fires(
    'olm/subscription-stalled',
    'the installed CSV goes with the Subscription, so that it is no orphan',
    withOlm((f, olm) => {
      f.remove(olm.planFor(olm.subscription, NEXT, {}));
      olm.subscription.status.lastUpdated = f.ago('30m');
    }),
    { fix: /webhooks are down.*delete clusterserviceversions widget.v1.0.0.*replace --force/s },
  ),
  fires(
    'olm/subscription-stalled',
    'nothing is to be deleted while OLM is down',
    withOlm((f, olm) => {
      f.remove(olm.planFor(olm.subscription, NEXT, {}));
      stopCatalogOperator(f);
    }),
    { causedBy: ['workload/scaled-to-zero'], fix: /^(?!.*(delete clusterserviceversions|replace))/s },
  ),
];
