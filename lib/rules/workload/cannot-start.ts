import { hintFor } from '@/lib/errors/parse';
import { titleOf } from '@/lib/snapshot/objects';
import { excerpt } from '@/lib/text/words';
import { defineRule } from '../rule';
import { onStartFailures, unreadyPod } from './_pods';

export default defineRule({
  code: 'workload/cannot-start',
  signal: 'workload',
  docs: {
    title: 'A pod cannot start',
    meaning: "The kubelet cannot mount a volume, set up the pod's network or create a container.",
    impact: 'The pod never runs.',
    decided: "From the container's waiting reason or the pod's events, where no more exact code fits.",
    fix: 'Fix the error that the kubelet reports. The kubelet keeps trying by itself.',
  },
  ...onStartFailures,

  check(subject, model) {
    if (subject.type !== 'other') return undefined;
    const { errors } = subject;
    const hint = hintFor(errors[0].text, 'start');
    // The kubelet's own refusal is the test.
    return { ...unreadyPod(model, subject), errors, hint, isUnexplained: !hint };
  },

  describe: ({ owner, pod, errors: [error], hint }, model) => ({
    headline: `${owner.metadata.name}: pod cannot start${hint ? `, ${hint.why}` : ''}`,
    summary: `A pod of ${titleOf(owner)} cannot start${hint ? `, because ${hint.why}` : ''}: ${excerpt(error.text, 260)}.`,
    evidence: [error.evidence()],
    fix: {
      summary: `${hint?.advice ?? 'Fix the error that the kubelet reports.'} The kubelet keeps trying by itself.`,
      commands: [model.kubectl.on(pod, 'describe')],
    },
  }),
});
