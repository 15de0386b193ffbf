import { fires, quiet } from '@/lib/testing';
import { addStatefulSet, both, reports } from '@/lib/testing/resources';

const CODE = 'reconcile/immutable-field';
const refused = (detail) => reports(`StatefulSet.apps "first-db" is invalid: ${detail}`);
const TEMPLATES = refused(
  "spec: Forbidden: updates to statefulset spec for fields other than 'replicas' are forbidden",
);

export default [
  fires(CODE, 'a claim template', both(addStatefulSet, TEMPLATES), {
    object: { kind: 'StatefulSet', name: 'first-db' },
    fix: /^Undo the change to Widget[\s\S]*delete statefulset\/first-db --cascade=orphan$/,
  }),
  fires(
    CODE,
    'a selector, whose orphaned pods nothing would adopt',
    both(addStatefulSet, refused('spec.selector: Invalid value: {}: field is immutable')),
    { fix: /^(?!.*--cascade)/s },
  ),
  quiet(CODE, 'the StatefulSet is gone', TEMPLATES, ['reconcile/resource-failing']),
];
