import { fires, quiet } from '@/lib/testing';
import { addKind, notReady } from '@/lib/testing/resources';

const CODE = 'reconcile/shared-error';
const failingKinds = (messages) => (f) => {
  for (const [index, message] of messages.entries())
    f.add(addKind(f, `Part${index}`), 'widgets', `p${index}`, { status: { conditions: notReady(f, message) } });
};
const SAME = 'cannot observe: the licence server has revoked this key';

export default [
  fires(CODE, 'three kinds', failingKinds([SAME, SAME, SAME]), {
    confidence: 'likely',
    object: { kind: 'Deployment', name: 'widget-operator' },
    summary: /resources of 3 kinds/,
  }),
  quiet(CODE, 'two kinds', failingKinds([SAME, SAME]), ['reconcile/resource-failing']),
  quiet(
    CODE,
    'three kinds with three errors',
    failingKinds([SAME, 'the shard map is inconsistent', 'no zone has that machine type']),
    ['reconcile/resource-failing'],
  ),
  quiet(
    CODE,
    'three kinds that say only that they are not ready',
    failingKinds(['not ready', 'not ready', 'not ready']),
    ['reconcile/resource-failing'],
  ),
];
