import { fires, quiet } from '@/lib/testing';

const CODE = 'webhook/no-ready-endpoint';

export default [
  fires(CODE, 'beneath a crash', (f) => f.crashLoop(), {
    causedBy: ['service/no-ready-pod'],
    severity: 'critical',
  }),
  quiet(CODE, 'a pod that has been unready for seconds', (f) => f.down({}, '20s')),
  quiet(CODE, 'neither endpoints nor pods can be read', (f) => {
    Object.assign(f.unread, { EndpointSlice: 'forbidden', Endpoints: 'forbidden', Pod: 'forbidden' });
  }),
];
