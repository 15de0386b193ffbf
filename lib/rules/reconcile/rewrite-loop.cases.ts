import { fires, quiet } from '@/lib/testing';

const CODE = 'reconcile/rewrite-loop';
const rewritten = (samples) => (f) => {
  const managedFields = ['enforcer', 'manager'].map((manager) => ({ manager, time: f.ago('1s') }));
  Object.assign(f.webhooks.metadata, { generation: 900, managedFields });
  const seen = samples.map(([ago, generation]) => ({ at: f.ago(ago), generation }));
  f.observations = { rewrites: { 'ValidatingWebhookConfiguration/widget-webhook': seen } };
};

/** The Ready condition has had a new time at each of these moments. */
const restamped =
  (...moments) =>
  (f) => {
    f.resource.status.conditions[0].lastTransitionTime = f.ago(moments.at(-1));
    const samples = moments.map((ago) => ({ at: f.ago(ago), generation: 1 }));
    f.observations = { rewrites: { 'Widget/widgets/first status': samples } };
  };

export default [
  fires(
    CODE,
    'two writers',
    rewritten([
      ['40s', 820],
      ['1s', 900],
    ]),
    { summary: /by enforcer and manager/ },
  ),
  fires(CODE, 'a status that is stamped every second', restamped('5s', '4s', '3s', '2s', '1s'), {
    summary: /The status of/,
  }),
  quiet(CODE, 'a high generation that stands still', rewritten([])),
  quiet(CODE, 'a status that is stamped at each poll', restamped('21s', '16s', '11s', '6s', '1s')),
  quiet(CODE, 'a burst of transitions that is over', restamped('7s', '6s', '6s', '5s', '4s')),
];
