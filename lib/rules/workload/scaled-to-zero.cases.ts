import { fires, quiet } from '@/lib/testing';

export default [
  fires(
    'workload/scaled-to-zero',
    'with nothing that depends on it',
    (f) => {
      f.deployment.spec.replicas = 0;
      f.down();
      f.remove(f.pod, f.webhooks);
    },
    { severity: 'info' },
  ),
  quiet('workload/scaled-to-zero', 'replicas left unset', (f) => delete f.deployment.spec.replicas),
];
