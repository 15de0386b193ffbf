import { fires, quiet } from '@/lib/testing';
import { FORBIDDEN, failPath } from '@/lib/testing/backends';

const CODE = 'webhook/not-tls';

export default [
  fires(
    CODE,
    "seen on the API server's path alone",
    (f) => {
      f.answers.handshake = FORBIDDEN;
      failPath(f, 'http: server gave HTTP response to HTTPS client');
    },
    { fix: /Start the server with its certificate/ },
  ),
  quiet(CODE, 'the pod itself speaks TLS', (f) => failPath(f, 'http: server gave HTTP response to HTTPS client')),
];
