import { fires, quiet } from '@/lib/testing';
import { callError, editedAgo, logFailedCalls, withoutProbes } from '@/lib/testing/backends';

const CODE = 'webhook/calls-failing';

const PANIC = 'http: panic serving 192.0.2.1:39392: assignment to entry in nil map';

function panicOnProbe(f) {
  f.answers.path = { reached: false, status: 503, detail: 'error trying to reach service: EOF' };
  f.log(PANIC, { times: 10 });
}

const conversionFails = (kind, how) => (f) => {
  f.crd.spec.conversion = { strategy: 'Webhook', webhook: { clientConfig: f.hook.clientConfig } };
  const error = `conversion webhook for ${f.crd.spec.group}/v1, Kind=${kind} ${how}`;
  f.log(JSON.stringify({ level: 'error', msg: 'Reconciler error', error }), { times: 10 });
};

function countFailures(f, samples) {
  f.hook.failurePolicy = 'Ignore';
  f.answers.counters = samples.map(([ago, failures, instance = 'a']) => ({
    at: f.ago(ago),
    instance,
    failures: { [f.hook.name]: failures },
  }));
}

export default [
  fires(CODE, 'its handler keeps panicking', (f) => f.log(PANIC, { times: 10 }), {
    object: { kind: 'Deployment' },
    confidence: 'likely',
    summary: /EOF: assignment to entry in nil map/,
  }),
  quiet(CODE, 'its handler panics on our probe, and no caller reports a failure', panicOnProbe, [
    'reconcile/persistent-error',
  ]),
  fires(
    CODE,
    'its handler panics on our probe, and on callers too',
    (f) => {
      panicOnProbe(f);
      logFailedCalls(f, 'EOF');
    },
    { summary: /nil map/, confidence: 'confirmed' },
  ),
  quiet(CODE, 'its handler panicked once', (f) => f.log(PANIC)),
  fires(CODE, 'a timeout names the port to open', (f) => logFailedCalls(f, 'context deadline exceeded'), {
    severity: 'warning',
    fix: /timeoutSeconds.*TCP 9443/,
  }),
  fires(
    CODE,
    'a conversion is rejected, in an error with no address',
    conversionFails('Widget', 'failed: the server rejected our request for an unknown reason'),
    {
      object: { kind: 'CustomResourceDefinition' },
      summary: /rejects the request/,
    },
  ),
  fires(
    CODE,
    'a conversion returns the wrong objects',
    conversionFails('WidgetList', 'returned 0 objects, expected 1'),
    {
      fix: /bug in its conversion/,
    },
  ),
  quiet(CODE, 'the conversion of another kind fails', conversionFails('Gadget', 'failed: unknown version'), [
    'reconcile/persistent-error',
  ]),
  fires(
    CODE,
    'a wrong path fails every call',
    (f) => logFailedCalls(f, 'the server could not find the requested resource'),
    {
      severity: 'critical',
    },
  ),
  fires(CODE, 'an event reports the failed call', (f) => {
    f.warn(
      { kind: 'ReplicaSet', metadata: { namespace: 'shop', name: 'web' } },
      'FailedCreate',
      callError('context deadline exceeded'),
    );
  }),
  fires(
    CODE,
    'only the counters show a webhook that fails open',
    (f) =>
      countFailures(f, [
        ['4m', 10],
        ['10s', 25],
      ]),
    { summary: /15 times/, impact: /Silently/ },
  ),
  quiet(CODE, 'counters that stand still', (f) =>
    countFailures(f, [
      ['4m', 25],
      ['10s', 25],
    ]),
  ),
  quiet(CODE, 'counters of two API servers', (f) =>
    countFailures(f, [
      ['4m', 10],
      ['10s', 25, 'b'],
    ]),
  ),
  quiet(CODE, 'our probes refute the error', (f) => logFailedCalls(f, 'connect: connection refused')),
  quiet(CODE, 'the backend was changed after the last error', (f) => {
    withoutProbes(f);
    logFailedCalls(f, 'context deadline exceeded', { ago: '1m' });
    editedAgo(f, f.service, '30s');
  }),
  quiet(
    CODE,
    'a denial, which shows that it works',
    (f) => {
      f.log(`{"level":"error","msg":"admission webhook \\"${f.hook.name}\\" denied the request: size too large"}`, {
        times: 10,
      });
    },
    ['reconcile/persistent-error'],
  ),
];
