import { fires, quiet } from '@/lib/testing';
import { csvIs, withOlm } from '@/lib/testing/olm';

export default [
  fires(
    'olm/operator-group-missing',
    'a Subscription that shows no error',
    withOlm((f, olm) => {
      f.remove(olm.group);
      olm.subscribe('gadget');
    }),
    { severity: 'critical', causedBy: [], fix: /"kind":"OperatorGroup"/ },
  ),
  quiet(
    'olm/operator-group-missing',
    'groups cannot be read',
    csvIs({ phase: 'Pending', reason: 'NoOperatorGroup' }, (f) =>
      Object.assign(f.unread, { OperatorGroup: 'forbidden' }),
    ),
    ['olm/csv-not-ready'],
  ),

  fires(
    'olm/operator-group-missing',
    'a new one for all namespaces carries a warning',
    withOlm((f, olm) => {
      f.remove(olm.group);
      olm.subscribe('gadget');
    }),
    { fix: /permissions in every namespace/ },
  ),
];
