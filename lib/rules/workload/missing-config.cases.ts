import { fires, quiet } from '@/lib/testing';
import { oldEvent, WEBHOOK_DOWN, waiting } from '@/lib/testing/pods';

const failedMount = (message) => (f) => {
  waiting('ContainerCreating')(f);
  f.warn(f.pod, 'FailedMount', `MountVolume.SetUp failed for volume "config" : ${message}`);
};

export default [
  fires(
    'workload/missing-config',
    'the failed mount was last recorded long ago',
    (f) => {
      waiting('ContainerCreating')(f);
      f.warn(
        f.pod,
        'FailedMount',
        'MountVolume.SetUp failed for volume "config" : configmap "settings" not found',
        oldEvent(f),
      );
    },
    { object: { kind: 'ConfigMap', name: 'settings' } },
  ),
  quiet(
    'workload/missing-config',
    'an old failed mount, where the pod now waits for its network',
    (f) => {
      waiting('ContainerCreating')(f);
      f.warn(
        f.pod,
        'FailedMount',
        'MountVolume.SetUp failed for volume "config" : configmap "settings" not found',
        oldEvent(f),
      );
      f.warn(f.pod, 'FailedCreatePodSandBox', 'failed to assign an IP address to container');
    },
    ['workload/cannot-start', ...WEBHOOK_DOWN],
  ),
  fires(
    'workload/missing-config',
    'a key',
    waiting('CreateContainerConfigError', "couldn't find key region in ConfigMap widgets/settings"),
    {
      object: { kind: 'ConfigMap', name: 'settings' },
      summary: /has no key region/,
    },
  ),
  fires('workload/missing-config', 'a mounted Secret', failedMount('secret "licence" not found'), {
    object: { kind: 'Secret', name: 'licence' },
  }),
  quiet(
    'workload/missing-config',
    'it has been created since the event',
    (f) => {
      failedMount('secret "licence" not found')(f);
      f.add('v1/Secret', 'widgets', 'licence');
    },
    ['workload/not-ready', ...WEBHOOK_DOWN],
  ),
];
