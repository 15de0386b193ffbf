import { fires, quiet } from '@/lib/testing';
import { failPath, TIMEOUT } from '@/lib/testing/backends';

const CODE = 'webhook/unreachable';

const PANIC = 'http: panic serving 192.0.2.1:39392: assignment to entry in nil map';

function panicOnProbe(f) {
  f.answers.path = { reached: false, status: 503, detail: 'error trying to reach service: EOF' };
  f.log(PANIC, { times: 10 });
}

export default [
  quiet(CODE, 'the handler panics on our probe, which therefore arrived', panicOnProbe, ['reconcile/persistent-error']),
  fires(CODE, 'the pod answers and the path does not', (f) => failPath(f, TIMEOUT), {
    confidence: 'likely',
    summary: /the network between/,
    fix: /TCP 9443/,
  }),
  fires(CODE, 'konnectivity is down', (f) => failPath(f, 'No agent available'), {
    summary: /No agent available/,
  }),
  quiet(CODE, 'the server wants a client certificate', (f) => failPath(f, 'remote error: tls: certificate required')),
];
