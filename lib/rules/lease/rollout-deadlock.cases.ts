import { fires, quiet } from '@/lib/testing';
import { LOCK } from '@/lib/testing/leases';
import { addReplica } from '@/lib/testing/pods';

const successor = (line) => (f) => {
  const pod = addReplica(f, '7c8d9f4b5-q2w4z', {
    conditions: [{ type: 'Ready', status: 'False', lastTransitionTime: f.ago('10m') }],
  });
  pod.status.containerStatuses[0].ready = false;
  f.log(line, { pod });
};

export default [
  fires(
    'lease/rollout-deadlock',
    'the new pod waits for the lock',
    successor('"Attempting to acquire leader lease..." lock="widgets/widget-operator-lock"'),
    { fix: /patch deployment\/widget-operator .*"type":"Recreate"/ },
  ),
  quiet('lease/rollout-deadlock', 'the new pod waits for something else', successor('warming the cache'), [
    'workload/not-ready',
  ]),

  fires(
    'lease/rollout-deadlock',
    'its own webhook has to admit its pods',
    (f) => {
      f.hook.rules = [{ apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE'], resources: ['pods'] }];
      successor(`attempting to acquire leader lease ${LOCK}...`)(f);
    },
    { fix: /^(?!.*Recreate).*Do not stop the old pod first/s },
  ),
];
