import { fires, quiet } from '@/lib/testing';

const CODE = 'certificate/ca-bundle-invalid';

export default [
  fires(CODE, 'it was encoded twice', (f) =>
    Object.assign(f.hook.clientConfig, { caBundle: btoa(f.authority.bundle) }),
  ),
  quiet(CODE, 'text before the PEM block', (f) =>
    Object.assign(f.hook.clientConfig, { caBundle: btoa(`# widget-ca\n${f.authority.cert}`) }),
  ),
];
