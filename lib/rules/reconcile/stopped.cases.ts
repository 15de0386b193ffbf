import { fires, quiet } from '@/lib/testing';
import { blankIn, both, says, threeEdited, WIDGET } from '@/lib/testing/resources';

const CODE = 'reconcile/stopped';

export default [
  fires(CODE, 'three changes wait', threeEdited('3h'), {
    severity: 'critical',
    confidence: 'likely',
    object: { kind: 'Deployment' },
    fix: /rollout restart deployment\/widget-operator$/,
  }),
  fires(
    CODE,
    'every refresh is overdue',
    (f) => {
      for (const name of ['a', 'b', 'c'])
        f.add(WIDGET, 'shop', name, {
          spec: { refreshInterval: '5m' },
          status: { ...f.resource.status, refreshTime: f.ago('4h') },
        });
    },
    { summary: /3 resources wait/ },
  ),
  quiet(
    CODE,
    'it has worked on another resource since',
    both(threeEdited('3h'), says('Ready', 'True', 'Reconciled', '1h')),
    ['reconcile/behind-generation'],
  ),
  quiet(CODE, 'the changes are ten minutes old', threeEdited('10m'), ['reconcile/behind-generation']),
  quiet(
    CODE,
    'it has crashed',
    both(threeEdited('3h'), (f) => {
      f.remove(f.webhooks);
      f.crashLoop();
    }),
    ['reconcile/behind-generation', 'workload/crash-loop'],
  ),
  quiet(
    CODE,
    'only new resources wait',
    (f) => {
      for (const namespace of ['a', 'b', 'c']) blankIn(namespace, { creationTimestamp: f.ago('3h') })(f);
    },
    ['reconcile/untouched'],
  ),
];
