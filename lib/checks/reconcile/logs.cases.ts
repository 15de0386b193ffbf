import { fires, quiet } from '../testing';

const failing = (error, fields = {}) =>
  JSON.stringify({ level: 'error', msg: 'Reconciler error', namespace: 'widgets', name: 'first', error, ...fields });
const repeats =
  (line, options = {}) =>
  (f) =>
    f.log(line, { times: 8, ...options });
const ACCOUNT = 'User "system:serviceaccount:widgets:widget-operator"';
const NO_SECRETS = failing(
  `secrets is forbidden: ${ACCOUNT} cannot create resource "secrets" in API group "" in the namespace "shop"`,
);
const NO_WATCH = `widgets.widget.example.com is forbidden: ${ACCOUNT} cannot list resource "widgets" in API group "widget.example.com" at the cluster scope`;
const NO_KIND = (version) => failing(`no matches for kind "Widget" in version "widget.example.com/${version}"`);
const NO_HOST = failing('dial tcp: lookup store.widgets.svc on 192.0.2.53:53: no such host');
const NO_HOOK = failing(
  'Internal error occurred: failed calling webhook "validate.widget.example.com": Post "https://widget-webhook.widgets.svc:443/v": EOF',
);
const notReady = (f, message) => [{ type: 'Ready', status: 'False', message, lastTransitionTime: f.ago('30m') }];

export default [
  fires(
    'reconcile/persistent-error',
    'a Java operator names the resource after its kind',
    (f) =>
      f.log(
        '2026-01-01 10:00:00 ERROR AbstractOperator:284 - Reconciliation #7(timer) Widget(widgets/first): createOrUpdate failed',
        { times: 9 },
      ),
    { severity: 'warning', object: { kind: 'Widget' } },
  ),
  fires(
    'reconcile/untouched',
    'one object that does not decode stops the whole watch',
    (f) => {
      repeats(
        'E0101 10:00:00.000000       1 reflector.go:1] Failed to list *v1.Widget: json: cannot unmarshal string into Go struct field Spec.size of type int',
      )(f);
      f.add('widget.example.com/v1/Widget', 'widgets', 'second', { spec: {} });
    },
    { causedBy: ['reconcile/persistent-error'] },
  ),
  quiet('reconcile/persistent-error', 'an Ansible task whose failure is ignored', (f) => {
    for (let minute = 1; minute < 9; minute += 1) {
      f.log('fatal: [localhost]: FAILED! => {"msg": "not there"}', { ago: `${minute * 60}s` });
      f.log('...ignoring', { ago: `${minute * 60 - 1}s` });
    }
  }),
  fires('reconcile/forbidden', 'a verb that no role grants', repeats(NO_SECRETS), {
    severity: 'warning',
    summary: /cannot create secrets in shop/,
    fix: /create role .* --verb=create --resource=secrets/,
  }),
  fires(
    'reconcile/forbidden',
    'in the wording of Kubernetes 1.11',
    repeats(failing(`statefulsets.apps is forbidden: ${ACCOUNT} cannot list statefulsets.apps at the cluster scope`)),
    {
      object: { kind: 'ClusterRole' },
      fix: /"apiGroups":\["apps"\],"resources":\["statefulsets"\],"verbs":\["get","list","watch"\]/,
    },
  ),
  fires(
    'reconcile/forbidden',
    'a binding whose role is gone',
    (f) => {
      f.remove(f.role);
      repeats(failing(NO_WATCH))(f);
    },
    { object: { kind: 'ClusterRoleBinding' }, summary: /ClusterRole widget-operator, which does not exist/ },
  ),
  fires(
    'reconcile/forbidden',
    'RBAC that cannot be read',
    (f) => {
      f.unread.RoleBinding = 'forbidden';
      repeats(NO_SECRETS)(f);
    },
    { confidence: 'likely' },
  ),
  quiet('reconcile/forbidden', 'granted since', repeats(failing(NO_WATCH))),
  quiet('reconcile/forbidden', 'one refusal of something optional', repeats(NO_SECRETS, { times: 1 })),

  fires('reconcile/crd-missing', 'a version that the CRD does not serve', repeats(NO_KIND('v2')), {
    summary: /does not serve that version/,
  }),
  fires(
    'reconcile/crd-missing',
    'an API that Kubernetes has removed',
    repeats(failing('no matches for kind "PodDisruptionBudget" in version "policy/v1beta1"')),
    { fix: /Upgrade the operator/, object: { kind: 'Deployment' } },
  ),
  quiet('reconcile/crd-missing', 'installed since', repeats(NO_KIND('v1'))),

  fires('reconcile/name-unresolved', 'a Service that is not there', repeats(NO_HOST), {
    object: { kind: 'Widget' },
    summary: /Service widgets\/store does not exist/,
  }),
  quiet('reconcile/name-unresolved', 'a Service that is there', (f) => {
    f.add('v1/Service', 'widgets', 'store', { spec: { clusterIP: '192.0.2.9' } });
    repeats(NO_HOST)(f);
  }),

  fires(
    'reconcile/blocked',
    'by its own broken webhook',
    (f) => {
      f.remove(f.service, f.slice);
      repeats(NO_HOOK)(f);
    },
    { causedBy: ['webhook/service-missing'] },
  ),
  quiet('reconcile/blocked', 'by a webhook that has recovered', repeats(NO_HOOK, { ago: '1h' })),

  fires(
    'reconcile/persistent-error',
    'an unknown error on one resource',
    repeats(failing('shard map is inconsistent')),
    { severity: 'warning', object: { kind: 'Widget', name: 'first' }, summary: /8 times/ },
  ),
  fires(
    'reconcile/persistent-error',
    'on a built-in resource',
    repeats(failing('no backend', { controllerKind: 'Ingress', name: 'shop' })),
    { severity: 'warning' },
  ),
  fires(
    'reconcile/persistent-error',
    'on a resource that has been deleted',
    repeats(failing('no backend', { controllerKind: 'Widget', name: 'gone' })),
    { severity: 'info' },
  ),
  fires('reconcile/persistent-error', 'on no resource', repeats('level=error msg="could not send telemetry"'), {
    severity: 'info',
  }),
  fires(
    'reconcile/persistent-error',
    'a recovered panic',
    repeats(failing('', { msg: 'Observed a panic', panic: 'index out of range' })),
    { summary: /because of a bug in the operator/ },
  ),
  fires(
    'reconcile/persistent-error',
    'a denial by a policy',
    repeats(failing('admission webhook "policy.example.com" denied the request: no latest tag')),
    { summary: /a working webhook denies/ },
  ),
  quiet(
    'reconcile/persistent-error',
    'it stopped an hour ago',
    repeats(failing('shard map is inconsistent'), { ago: '1h' }),
  ),
  quiet(
    'reconcile/persistent-error',
    'update conflicts',
    repeats(failing('the object has been modified; please apply your changes')),
  ),
  quiet(
    'reconcile/persistent-error',
    'handshake EOFs',
    repeats('2026/01/01 10:00:00 http: TLS handshake error from 192.0.2.7:4411: EOF'),
  ),
  quiet('reconcile/persistent-error', 'the resource has turned Ready since', (f) => {
    repeats(failing('shard map is inconsistent'), { ago: '1m' })(f);
    f.resource.status.conditions[0].lastTransitionTime = f.ago('30s');
  }),

  fires(
    'reconcile/resource-failing',
    'more resources than the log names, all beneath its error',
    (f) => {
      for (let index = 0; index < 60; index += 1) {
        f.add('widget.example.com/v1/Widget', 'widgets', `w${index}`, {
          status: { conditions: notReady(f, `w${index} has no licence`) },
        });
        f.log(failing('the licence has expired', { name: `w${index}` }), { times: 4 });
      }
    },
    { summary: /^60 of 61/, causedBy: ['reconcile/persistent-error'] },
  ),
];
