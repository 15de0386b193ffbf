import { fires, quiet } from '@/lib/testing';
import { addRival, both, deleted, seenUntil, statusWritten, uninstalled, WIDGET } from '@/lib/testing/resources';

const CODE = 'reconcile/operator-removed';
const removed = (...stages) => both(uninstalled, seenUntil('30m'), ...stages);

export default [
  fires(
    CODE,
    'eight resources are left',
    removed((f) => {
      for (let index = 0; index < 7; index += 1) f.add(WIDGET, 'shop', `w${index}`);
    }),
    {
      id: 'reconcile/operator-removed:Deployment/widgets/widget-operator',
      severity: 'warning',
      summary: /was removed after .* and left 8 Widget resources/,
      affects: { count: 8, summary: '8 Widgets in shop and widgets are not being reconciled.' },
    },
  ),
  fires('reconcile/no-controller', 'a deletion waits beneath the removal', removed(deleted('5m')), {
    causedBy: [CODE],
  }),
  quiet(
    CODE,
    'nothing is left',
    removed((f) => f.remove(f.resource)),
  ),
  quiet(CODE, 'removed a moment ago, as by a reinstall', both(uninstalled, seenUntil('20s'))),
  quiet(CODE, 'it is still there', seenUntil('30m')),
  quiet(CODE, 'another install has taken over', removed(addRival)),
  quiet(CODE, 'its controller now runs outside the cluster', removed(statusWritten('5m'))),
  quiet(
    CODE,
    'Deployments could not be read',
    removed((f) => Object.assign(f.unread, { Deployment: 'forbidden' })),
  ),
];
