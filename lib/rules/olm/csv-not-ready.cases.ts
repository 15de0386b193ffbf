import { fires, quiet } from '@/lib/testing';
import { csvIs, WAITING, withOlm } from '@/lib/testing/olm';

export default [
  fires(
    'olm/csv-not-ready',
    'beneath its crashing pod, though the Subscription is AtLatestKnown',
    csvIs(WAITING, (f) => f.crashLoop()),
    { causedBy: ['workload/crash-loop'] },
  ),
  fires(
    'olm/csv-not-ready',
    'it cycles, so that its phase is always young',
    csvIs(WAITING, (f, { csv }) => {
      const conditions = Object.entries({ Succeeded: '5h', Failed: '40m', Installing: '5s' }).map(([phase, ago]) => ({
        phase,
        lastTransitionTime: f.ago(ago),
      }));
      Object.assign(csv.status, { conditions, lastTransitionTime: f.ago('5s') });
    }),
  ),
  fires(
    'olm/csv-not-ready',
    'another namespace provides its API',
    csvIs({ phase: 'Failed', reason: 'InterOperatorGroupOwnerConflict' }, (_, olm) => {
      olm.addCsv('widget.v0.9.0', { phase: 'Succeeded' }).metadata.namespace = 'shop';
    }),
    { summary: /shop\/widget.v0.9.0/ },
  ),
  quiet(
    'olm/csv-not-ready',
    'a failed copy',
    withOlm((_, olm) => {
      Object.assign(olm.addCsv('gadget.v1.0.0', { phase: 'Failed' }).metadata.labels, { 'olm.copiedFrom': 'shop' });
    }),
  ),
];
