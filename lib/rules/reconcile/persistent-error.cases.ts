import { fires, quiet } from '@/lib/testing';
import { failing, repeats } from '@/lib/testing/resources';

const CODE = 'reconcile/persistent-error';
const UNKNOWN = failing('shard map is inconsistent');

export default [
  fires(
    CODE,
    'a Java operator names the resource after its kind',
    repeats(
      '2026-01-01 10:00:00 ERROR AbstractOperator:284 - Reconciliation #7(timer) Widget(widgets/first): createOrUpdate failed',
    ),
    { severity: 'warning', object: { kind: 'Widget' } },
  ),
  fires(CODE, 'an unknown error on one resource', repeats(UNKNOWN), {
    severity: 'warning',
    confidence: 'likely',
    object: { kind: 'Widget', name: 'first' },
    summary: /8 times/,
  }),
  fires(CODE, 'on a built-in resource', repeats(failing('no backend', { controllerKind: 'Ingress', name: 'shop' })), {
    severity: 'warning',
  }),
  fires(
    CODE,
    'on a resource that has been deleted',
    repeats(failing('no backend', { controllerKind: 'Widget', name: 'gone' })),
    { severity: 'info' },
  ),
  fires(CODE, 'on no resource', repeats('level=error msg="could not send telemetry"'), { severity: 'info' }),
  fires(CODE, 'a recovered panic', repeats(failing('', { msg: 'Observed a panic', panic: 'index out of range' })), {
    summary: /because of a bug in the operator/,
  }),
  fires(
    CODE,
    'a denial by a policy',
    repeats(failing('admission webhook "policy.example.com" denied the request: no latest tag')),
    { summary: /a working webhook denies/ },
  ),
  fires(
    CODE,
    "ssh's permission denied gets no advice on volumes",
    repeats(failing('git@git.example.com: permission denied (publickey)')),
    { confidence: 'likely', fix: /^(?!.*(volume|mount))/is },
  ),
  fires(
    CODE,
    'a kind that is served all along',
    repeats(failing('no matches for kind "Widget" in version "widget.example.com/v1"')),
    { fix: /^The kind is served.*Restart it/ },
  ),
  fires(
    CODE,
    'an event on a ready resource, which names nothing at fault',
    (f) => f.warn(f.resource, 'SyncFailed', 'shard map is inconsistent'),
    { severity: 'info', causedBy: [] },
  ),
  fires(
    CODE,
    'an event on a ready resource, which names a missing Secret',
    (f) => f.warn(f.resource, 'SyncFailed', 'secrets "db-login" not found'),
    { severity: 'warning', causedBy: ['reconcile/object-missing'] },
  ),
  quiet(CODE, 'an Ansible task whose failure is ignored', (f) => {
    for (let minute = 1; minute < 9; minute += 1) {
      f.log('fatal: [localhost]: FAILED! => {"msg": "not there"}', { ago: `${minute * 60}s` });
      f.log('...ignoring', { ago: `${minute * 60 - 1}s` });
    }
  }),
  quiet(CODE, 'it stopped an hour ago', repeats(UNKNOWN, { ago: '1h' })),
  quiet(CODE, 'update conflicts', repeats(failing('the object has been modified; please apply your changes'))),
  quiet(CODE, 'handshake EOFs', repeats('2026/01/01 10:00:00 http: TLS handshake error from 192.0.2.7:4411: EOF')),
  quiet(CODE, 'the resource has turned Ready since', (f) => {
    repeats(UNKNOWN, { ago: '1m' })(f);
    f.resource.status.conditions[0].lastTransitionTime = f.ago('30s');
  }),
  fires(
    'reconcile/persistent-error',
    'a remark on a resource that is ready is a note',
    repeats(failing('expected 20Gi, but found 17Gi', { msg: 'consistency error' })),
    { severity: 'info' },
  ),
  fires(
    'reconcile/persistent-error',
    'a failed reconcile that names no resource is a warning',
    repeats(JSON.stringify({ level: 'error', msg: 'error reconciling dashboard: status 503' })),
    { severity: 'warning' },
  ),
];
