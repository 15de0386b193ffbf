import { fires, quiet } from '@/lib/testing';
import { NEXT, withOlm } from '@/lib/testing/olm';

const IMAGE = 'example.com/widget-bundle:1.1.0';
const unpacking = (type, reason, message) => (olm) =>
  olm.planFor(olm.subscription, NEXT, {
    phase: 'Installing',
    bundleLookups: [{ identifier: NEXT, path: IMAGE, conditions: [olm.condition(type, reason, message)] }],
  });

export default [
  fires(
    'olm/unpack-failed',
    'the Job and its pod are gone',
    withOlm((_, olm) =>
      unpacking('BundleLookupFailed', 'DeadlineExceeded', 'Job was active longer than specified deadline')(olm),
    ),
    { confidence: 'likely', summary: new RegExp(IMAGE) },
  ),
  fires(
    'olm/unpack-failed',
    "before the Job's deadline",
    withOlm((f, olm) => {
      unpacking('BundleLookupPending', 'JobIncomplete')(olm);
      f.add('batch/v1/Job', 'olm', '5f2c', {
        spec: { template: { spec: { initContainers: [{ name: 'pull', image: IMAGE }] } } },
      });
      const initContainerStatuses = [
        { name: 'pull', state: { waiting: { reason: 'ErrImagePull', message: 'unauthorized' } } },
      ];
      f.add('v1/Pod', 'olm', '5f2c-x7k2p', {
        metadata: { labels: { 'job-name': '5f2c' } },
        status: { initContainerStatuses },
      });
    }),
    { confidence: 'confirmed', object: { kind: 'Job' }, summary: /refuses the credentials/ },
  ),
  quiet(
    'olm/unpack-failed',
    'still unpacking',
    withOlm((_, olm) => unpacking('BundleLookupPending', 'JobIncomplete')(olm)),
    ['olm/subscription-stalled'],
  ),

  fires(
    'olm/unpack-failed',
    'with no proof of the cause, nothing is to be deleted',
    withOlm((f, olm) => {
      unpacking('BundleLookupFailed', 'DeadlineExceeded', 'Job was active longer than specified deadline')(olm);
      f.add('batch/v1/Job', 'olm', '5f2c', {
        spec: { template: { spec: { initContainers: [{ name: 'pull', image: IMAGE }] } } },
      });
    }),
    { object: { kind: 'Job' }, fix: /^(?!.*kubectl.* delete ).*not confirmed/s },
  ),
  quiet(
    'olm/unpack-failed',
    'its namespace is being deleted',
    withOlm((f, olm) => {
      unpacking('BundleLookupFailed', 'DeadlineExceeded', 'Job was active longer than specified deadline')(olm);
      const namespace = f.objects.find(({ kind, metadata }) => kind === 'Namespace' && metadata.name === 'widgets');
      (namespace ?? f.add('v1/Namespace', undefined, 'widgets')).metadata.deletionTimestamp = f.ago('10s');
    }),
  ),
];
