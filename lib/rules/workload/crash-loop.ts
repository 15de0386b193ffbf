import { errorNode } from '@/lib/graph/nodes';
import { defineRule } from '../rule';
import { describeExitOf, exitOf } from './_exits';
import { crashProblem, onCrashes } from './_pods';

export default defineRule({
  code: 'workload/crash-loop',
  signal: 'workload',
  docs: {
    title: 'A container keeps crashing',
    meaning: 'A container ends soon after each start, and the kubelet waits longer each time before it tries again.',
    impact: 'With no other replica, the operator does no work and serves no webhook.',
    decided:
      'It is in CrashLoopBackOff, or keeps restarting after short runs. The first two restarts count only if it then stays down for the grace. The log of its last run is read for the error that ended it, which is often not the last line.',
    fix: 'Fix that error. If the loop began with a rollout, undo the rollout.',
  },
  ...onCrashes,

  check(subject, model) {
    const exit = subject.crash.isLooping ? exitOf(model, subject) : undefined;
    if (!exit) return undefined;
    const problem = crashProblem(model, subject, 'info');
    // A resource that it crashes on fails because of the crash.
    const onResources = exit.errors.filter(({ about }) => about.length > 0).map(errorNode);
    return { ...problem, ...exit, breaks: [...('breaks' in problem ? problem.breaks : []), ...onResources] };
  },

  describe: (facts, model) => describeExitOf(model, facts),
});
