import { fires, quiet } from '@/lib/testing';

const CODE = 'certificate/secret-missing';

const loseSecret = (f) => f.remove(f.secret);

export default [
  fires(CODE, 'a running pod mounts it', loseSecret, {
    object: { kind: 'Secret', name: 'widget-webhook-cert' },
    severity: 'warning',
    fix: /Do not restart(?!.*rollout restart)/s,
  }),
  quiet(CODE, 'its volume is optional', (f) => {
    loseSecret(f);
    f.pod.spec.volumes[0].secret.optional = true;
  }),
  quiet(CODE, 'Secrets cannot be read', (f) => {
    loseSecret(f);
    f.unread.Secret = 'forbidden';
  }),
];
