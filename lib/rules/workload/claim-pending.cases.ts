import { fires, quiet } from '@/lib/testing';
import { addDatabase } from '@/lib/testing/pods';

const UNBOUND = '0/3 nodes are available: pod has unbound immediate PersistentVolumeClaims.';

const addClass = (f, name, fields = {}) =>
  f.add('storage.k8s.io/v1/StorageClass', undefined, name, { provisioner: 'csi.example.com', ...fields });

function waitsForClaim(f, storageClassName = undefined, message = UNBOUND) {
  const conditions = [{ type: 'PodScheduled', status: 'False', message, lastTransitionTime: f.ago('1h') }];
  const { pod, claim } = addDatabase(f, { phase: 'Pending', conditions });
  delete pod.spec.nodeName;
  claim.spec.storageClassName = storageClassName;
  claim.status.phase = 'Pending';
  return claim;
}

export default [
  fires(
    'workload/claim-pending',
    'it names no StorageClass, and none is the default',
    (f) => {
      waitsForClaim(f);
      addClass(f, 'fast');
    },
    {
      object: { name: 'data-first-db-0' },
      confidence: 'confirmed',
      causedBy: [],
      summary: /none is the default/,
      fix: /Mark a StorageClass as the default.*There are: fast\./,
    },
  ),
  fires('workload/unschedulable', 'beneath its claim', (f) => waitsForClaim(f), {
    object: { name: 'first-db' },
    causedBy: ['workload/claim-pending'],
  }),
  fires(
    'workload/claim-pending',
    'its provisioner says nothing',
    (f) => {
      waitsForClaim(f, 'fast');
      addClass(f, 'fast');
    },
    { confidence: 'likely', summary: /csi.example.com has made no volume/ },
  ),
  fires(
    'workload/claim-pending',
    'its provisioner reports an error',
    (f) => {
      f.warn(waitsForClaim(f, 'fast'), 'ProvisioningFailed', 'failed to provision volume: pool is offline');
      addClass(f, 'fast', { volumeBindingMode: 'WaitForFirstConsumer' });
    },
    { summary: /pool is offline/, fix: /provisioner csi.example.com runs/ },
  ),
  fires('workload/claim-pending', 'beneath a StorageClass that does not exist', (f) => waitsForClaim(f, 'fast'), {
    causedBy: ['reconcile/object-missing'],
  }),
  quiet(
    'workload/claim-pending',
    'it waits for its first consumer, which no node has room for',
    (f) => {
      waitsForClaim(f, 'fast', '0/3 nodes are available: 3 Insufficient cpu.');
      addClass(f, 'fast', { volumeBindingMode: 'WaitForFirstConsumer' });
    },
    ['workload/unschedulable', 'reconcile/resource-failing'],
  ),
  quiet('workload/claim-pending', 'nothing waits for it', (f) =>
    f.add('v1/PersistentVolumeClaim', 'widgets', 'spare', { spec: {}, status: { phase: 'Pending' } }),
  ),
  fires(
    'workload/claim-pending',
    'an empty storageClassName, beside a default class',
    (f) => {
      waitsForClaim(f, '');
      addClass(f, 'standard', { metadata: { annotations: { 'storageclass.kubernetes.io/is-default-class': 'true' } } });
    },
    {
      confidence: 'confirmed',
      summary: /storageClassName is empty/,
      fix: /^Name a StorageClass .*There are: standard/,
    },
  ),
];
