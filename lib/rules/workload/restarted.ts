import { keepsDying } from '@/lib/model/pods/crashes';
import { defineRule } from '../rule';
import { describeExitOf, exitOf } from './_exits';
import { crashProblem, onCrashes } from './_pods';

export default defineRule({
  code: 'workload/restarted',
  signal: 'workload',
  docs: {
    title: 'A container restarted',
    meaning: 'A container ended within the last hour, and runs again.',
    impact: 'Usually none. It is a warning only if the container dies again and again after runs of under two hours.',
    decided: "From the last termination in the pod's status, which is the only one that Kubernetes keeps.",
    fix: 'Read the log of the previous run.',
  },
  on: onCrashes.on,

  check(subject, model) {
    const { status, crash, operator } = subject;
    const exit = crash.isLooping ? undefined : exitOf(model, subject);
    // lease/lost reports that restart.
    if (!exit || (exit.hasLostElection && operator)) return undefined;
    return { ...crashProblem(model, subject, keepsDying(model, status, crash) ? 'warning' : 'info'), ...exit };
  },

  describe: (facts, model) => describeExitOf(model, facts),
});
