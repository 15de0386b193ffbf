import { fires, quiet } from '@/lib/testing';
import { POD_SECURITY, podsRefused } from '@/lib/testing/pods';

export default [
  fires('workload/pods-refused', 'by Pod Security', podsRefused(POD_SECURITY), {
    summary: /violates PodSecurity/,
    fix: /securityContext/,
  }),
  fires(
    'workload/pods-refused',
    'for a missing account',
    podsRefused('pods "x" is forbidden: error looking up service account widgets/a: serviceaccount "a" not found'),
    {
      object: { kind: 'ServiceAccount', name: 'a' },
    },
  ),
  quiet('workload/pods-refused', 'an event from before its pod was made', (f) =>
    f.warn(f.deployment, 'FailedCreate', POD_SECURITY),
  ),
];
