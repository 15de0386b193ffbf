import { memoryFix } from '@/lib/fixes/memory';
import { withReplacement } from '@/lib/fixes/workloads';
import { keepsDying } from '@/lib/model/pods/crashes';
import { FRESH_CRASH_MS } from '@/lib/model/thresholds';
import { containersOf, titleOf } from '@/lib/snapshot/objects';
import { count } from '@/lib/text/words';
import { defineRule } from '../rule';
import { crashEvidence, crashProblem, onCrashes } from './_pods';

export default defineRule({
  code: 'workload/oom-killed',
  signal: 'workload',
  docs: {
    title: 'A container is OOMKilled',
    meaning:
      'The kernel killed a container at its own memory limit, however much the node had free. Without a limit, the node itself ran out.',
    impact: 'The operator or catalog is down between kills, and starts its work afresh after each.',
    decided: 'The last termination has reason OOMKilled. Failed probes around it are its effects.',
    fix: 'Raise the limit. Under OLM, set it in the Subscription or the CatalogSource, since a direct edit is undone.',
  },
  ...onCrashes,

  check(subject, model) {
    const { pod, status, crash } = subject;
    const container = containersOf(pod).find(({ name }) => name === status.name);
    if (crash.termination.reason !== 'OOMKilled' || !container) return undefined;
    const isFresh = model.age(crash.termination.finishedAt) < FRESH_CRASH_MS || keepsDying(model, status, crash);
    return { ...crashProblem(model, subject, isFresh ? 'warning' : 'info'), container };
  },

  describe(facts, model) {
    const { owner, pod, container, crash } = facts;
    const limit = container.resources.limits.memory;
    const restarts = count(crash.restarts, 'restart');
    const how = limit
      ? `at its own ${limit} memory limit`
      : 'for lack of memory on its node, and has no limit of its own';
    return {
      headline: `${owner.metadata.name}: OOMKilled (${limit ? `limit ${limit}` : 'no limit'}, ${restarts})`,
      summary: `Container ${container.name} of ${titleOf(owner)} ${crash.isLooping ? 'is' : 'was'} OOM-killed ${how} (${restarts}).`,
      evidence: [crashEvidence(model, facts)],
      fix: withReplacement(model, owner, pod, memoryFix(model, facts, pod, container)),
    };
  },
});
