import { probeFix } from '@/lib/fixes/probes';
import { withReplacement } from '@/lib/fixes/workloads';
import { exitErrorsOf } from '@/lib/model/errors/streams';
import { probeKillOf } from '@/lib/model/pods/probe-kills';
import { RESTARTS_TO_RECUR } from '@/lib/model/thresholds';
import { titleOf } from '@/lib/snapshot/objects';
import { count, excerpt } from '@/lib/text/words';
import { defineRule } from '../rule';
import { crashEvidence, crashProblem, onCrashes } from './_pods';

export default defineRule({
  code: 'workload/liveness-killed',
  signal: 'workload',
  docs: {
    title: 'The kubelet keeps killing a container',
    meaning: 'A liveness or startup probe fails, so the kubelet restarts a process that did not end by itself.',
    impact: 'The same as a crash loop, though the log shows no error.',
    decided:
      'The container loops, an event names the probe, and the exit code is one that a signal gives. It is only likely if that event is old, or if events have expired or cannot be read and the last run took as long as the probe needs to give up.',
    fix: "Correct the probe's port and path, or give a slow process more time.",
  },
  ...onCrashes,

  check(subject, model) {
    const { owner, pod, status, crash } = subject;
    const kill = probeKillOf(model, pod, status, crash);
    if (!kill) return undefined;
    return {
      ...crashProblem(model, subject, crash.restarts >= RESTARTS_TO_RECUR ? 'warning' : 'info'),
      likely: kill.likely,
      // Many serve their health check only once their caches are full.
      errors: exitErrorsOf(model, owner, pod, status)
        .slice(0, 1)
        .filter(({ about }) => about.length === 0),
      kill,
    };
  },

  describe(facts, model) {
    const { owner, pod, status, crash, kill } = facts;
    const restarts = count(crash.restarts, 'restart');
    const how = kill.failure ? `: ${excerpt(kill.failure.replace(/^\w+ probe failed: /, ''), 140)}` : '';
    return {
      headline: `${owner.metadata.name}: killed by its ${kill.probe} probe (${restarts})`,
      summary: `The kubelet ${crash.restarts > 1 ? 'keeps killing' : 'killed'} container ${status.name} of ${titleOf(owner)} because its ${kill.probe} probe fails (${restarts})${how}.`,
      evidence: [crashEvidence(model, facts), kill.evidence],
      fix: withReplacement(model, owner, pod, probeFix(model, owner, pod, status.name, kill)),
    };
  },
});
