import { fires, quiet } from '@/lib/testing';

const CODE = 'webhook/port-mismatch';

export default [
  fires(CODE, 'the Service lacks the port', (f) => Object.assign(f.service.spec.ports[0], { port: 8443 }), {
    fix: /"port":8443/,
  }),
  fires(
    CODE,
    'no pod declares the named port',
    (f) => Object.assign(f.service.spec.ports[0], { targetPort: 'https' }),
    { fix: /"targetPort":9443/ },
  ),
  fires(
    CODE,
    'the Service has only a port for metrics',
    (f) => Object.assign(f.service.spec.ports[0], { name: 'http-metrics', port: 8080 }),
    { fix: /Add port 443 to the Service/ },
  ),
  quiet(CODE, 'a named port that the pod declares', (f) =>
    Object.assign(f.service.spec.ports[0], { targetPort: 'webhook' }),
  ),
];
