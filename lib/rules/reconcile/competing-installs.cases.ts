import { fires, quiet } from '@/lib/testing';
import { addRival, addStatefulSet, both, failing } from '@/lib/testing/resources';

const CODE = 'reconcile/competing-installs';
const rewritten = (f) => {
  Object.assign(addStatefulSet(f).set.metadata, {
    generation: 900,
    managedFields: [{ manager: 'manager', time: f.ago('1s') }],
  });
  const samples = [
    { at: f.ago('40s'), generation: 880 },
    { at: f.ago('1s'), generation: 900 },
  ];
  f.observations = { rewrites: { 'StatefulSet/widgets/first-db': samples } };
};
const CONFLICT = failing(
  'Operation cannot be fulfilled on widgets.widget.example.com "first": the object has been modified',
);

export default [
  fires(CODE, 'they rewrite a StatefulSet in turn', both(addRival, rewritten), {
    confidence: 'confirmed',
    object: { namespace: 'team' },
    summary: /team\/rival-operator \(2\.0\.0\) and widgets\/widget-operator \(1\.0\.0\)/,
    fix: /-n team scale deployment\/rival-operator --replicas=0/,
  }),
  fires(
    CODE,
    'both keep logging conflicts, which is no reason to stop one',
    (f) => {
      for (const pod of [f.pod, addRival(f).pod]) f.log(CONFLICT, { times: 20, pod });
    },
    { confidence: 'likely', fix: /^(?!.*--replicas=0)/s },
  ),
  fires(
    CODE,
    'the newer serves a webhook, so it is not stopped',
    (f) => {
      addRival(f);
      rewritten(f);
      f.deployment.metadata.creationTimestamp = f.ago('5h');
    },
    { object: { namespace: 'widgets' }, fix: /^(?!.*--replicas=0)/s },
  ),
  quiet(CODE, 'an overlap alone', addRival),
  quiet(
    CODE,
    'the other watches another namespace',
    (f) => {
      addRival(f).container.env.push({ name: 'WATCH_NAMESPACE', value: 'team' });
      rewritten(f);
    },
    ['reconcile/rewrite-loop'],
  ),
];
