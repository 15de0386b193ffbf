import { fires, quiet } from '@/lib/testing';
import { LOCK, LOCK_ERROR, renewed } from '@/lib/testing/leases';
import { klogError } from '@/lib/testing/pods';
import { texts } from '@/lib/testing/texts';

const REFUSED = 'dial tcp 10.96.0.1:443: connect: connection refused';
const structured = (message) => `"${message}" err="${REFUSED}" lock="${LOCK}"`;

export default [
  fires(
    'lease/cannot-acquire',
    'no way to the API server',
    (f) => {
      renewed(f, '20m');
      f.log(
        klogError(
          `"Error retrieving lease lock" err="dial tcp 192.0.2.1:443: connect: no route to host" lock="widgets/widget-operator-lock"`,
        ),
        { times: 9 },
      );
    },
    { summary: /could not reach the API server/, causedBy: [] },
  ),
  quiet('lease/cannot-acquire', 'errors, while the lock is renewed all the same', (f) =>
    f.log(klogError(`${LOCK_ERROR}: i/o timeout`), { times: 9 }),
  ),
  ...texts(
    (f, text) => {
      f.remove(f.lease);
      f.log(klogError(text), { times: 9 });
    },
    [
      ...[
        `error retrieving resource lock ${LOCK}: ${REFUSED}`,
        `error initially creating leader election record: ${REFUSED}`,
        `Failed to update lock: ${REFUSED}`,
        ...['Error retrieving lease lock', 'Error initially creating lease lock', 'Failed to update lease'].map(
          structured,
        ),
      ].map((text) => [text, 'lease/cannot-acquire', /could not reach the API server/]),
      [`Failed to update lock optimistically: ${REFUSED}, falling back to slow path`, 'lease/cannot-acquire'],
      [
        'error initially creating leader election record: Lease.coordination.k8s.io "a." is invalid: metadata.name: Invalid value',
        'lease/cannot-acquire',
        /not a valid one/,
      ],
      [
        'error initially creating leader election record: configmaps "a" is forbidden: exceeded quota: objects',
        'lease/cannot-acquire',
        /ResourceQuota refuses its lock/,
      ],
    ],
  ),
];
