import { fires, quiet } from '@/lib/testing';
import { blankIn, both, repeats } from '@/lib/testing/resources';

const CODE = 'reconcile/untouched';
const NO_LOCK =
  'Reconciliation #7(timer) Widget(shop/second): Failed to acquire lock lock::shop::Widget::second within 10000ms.';
const ignoredAfter = (msg) =>
  both(blankIn('shop'), (f) => f.log(JSON.stringify({ level: 'warn', msg }), { ago: '50m' }));

export default [
  fires(CODE, 'beside one that has a status', blankIn('shop'), { confidence: 'likely' }),
  fires(
    CODE,
    'one object that does not decode stops the whole watch',
    both(
      repeats(
        'E0101 10:00:00.000000       1 reflector.go:1] Failed to list *v1.Widget: json: cannot unmarshal string into Go struct field Spec.size of type int',
      ),
      blankIn('widgets'),
    ),
    { causedBy: ['reconcile/persistent-error'] },
  ),
  fires(CODE, 'the log says what holds it up', ignoredAfter(NO_LOCK), {
    summary: /Failed to acquire lock/,
    fix: /no progress/,
  }),
  fires(CODE, 'the log says that its watch ended', ignoredAfter('watcher exited'), { summary: /watcher exited/ }),
  fires(
    CODE,
    'a routine end of a watch is no lead',
    ignoredAfter('watch of *v1.Widget ended with: too old resource version'),
    { fix: /^Check which namespaces/ },
  ),
  quiet(
    CODE,
    'it has a finalizer, and no status unlike its sibling',
    blankIn('shop', { finalizers: ['widget.example.com/cleanup'] }),
    ['reconcile/stalled'],
  ),
  quiet(CODE, 'a kind that never carries status', (f) => {
    delete f.crd.spec.versions[0].subresources;
    delete f.resource.status;
  }),
  fires(
    CODE,
    'without a label that its siblings have',
    both(blankIn('shop'), (f) => {
      f.resource.metadata.labels = { 'app.kubernetes.io/name': 'first', 'widget.example.com/pool': 'main' };
    }),
    { summary: /lacks the label widget.example.com\/pool,/ },
  ),
  fires(
    CODE,
    'beneath a refusal that concerns its kind',
    both(
      blankIn('shop'),
      repeats(
        JSON.stringify({
          level: 'error',
          msg: "cannot set blockOwnerDeletion if an ownerReference refers to a resource you can't set finalizers on",
        }),
      ),
    ),
    { causedBy: ['reconcile/forbidden'] },
  ),
];
