import { Kinds } from '@/lib/snapshot/kinds';
import { conditionOf, isActive, lastEdited, namespaceOf, refOf, replicasOf, titleOf } from '@/lib/snapshot/objects';
import type { Workload } from '@/lib/snapshot/schemas/workloads';
import { excerpt } from '@/lib/text/words';
import { needsOf } from '../complaints';
import type { Check, Draft, Evidence } from '../finding';
import { Link } from '../links';
import { listPods, type Model } from '../scene';
import { providedBy } from './pods';

function refusalOf(
  model: Model,
  workload: Workload,
): { message: string; since?: string; evidence: Evidence } | undefined {
  const condition = conditionOf(workload, 'ReplicaFailure');
  if (condition?.status === 'True') {
    return {
      message: condition.message ?? '',
      since: condition.lastTransitionTime,
      evidence: model.condition(workload, condition),
    };
  }
  const { name } = workload.metadata;
  const event = model.view.list(Kinds.Event, namespaceOf(workload)).items.find((candidate) => {
    const subject = candidate.involvedObject;
    const isOwn =
      subject.kind === 'ReplicaSet'
        ? subject.name.replace(/-[^-]+$/, '') === name
        : subject.kind === workload.kind && subject.name === name;
    return candidate.reason === 'FailedCreate' && isOwn && model.isFresh(candidate);
  });
  return event && { message: event.message ?? '', since: event.firstTimestamp, evidence: model.event(event) };
}

function refusedPods(
  model: Model,
  workload: Workload,
  refusal: NonNullable<ReturnType<typeof refusalOf>>,
): Pick<Draft, 'code' | 'object' | 'summary' | 'fix'> {
  const { kubectl } = model;
  const namespace = namespaceOf(workload);
  const [, quota, figures] = /(?:exceeded|failed) quota: ([\w.-]+)[,:] (.*)/.exec(refusal.message) ?? [];
  if (quota) {
    const object = { kind: 'ResourceQuota', namespace, name: quota };
    return {
      code: 'workload/quota-exceeded',
      object,
      summary: `${titleOf(object)} leaves no room for a pod of ${titleOf(workload)} (${excerpt(figures)}).`,
      fix: {
        summary: 'Raise the quota, or make the requests and limits of the pod fit it.',
        commands: [kubectl.on(object, 'describe'), kubectl.on(object, 'edit')],
      },
    };
  }
  const account = /serviceaccount "([^"]+)" not found/.exec(refusal.message)?.[1];
  const reason = refusal.message.replace(/^.*?(is forbidden: |Internal error occurred: )/s, '');
  const isSecurity = /violates PodSecurity|security context constraint/.test(reason);
  return {
    code: 'workload/pods-refused',
    object: account ? { kind: 'ServiceAccount', namespace, name: account } : refOf(workload),
    summary: `The API server refuses to create the pods of ${titleOf(workload)}: ${account ? `ServiceAccount ${account} does not exist` : excerpt(reason, 260)}.`,
    fix: account
      ? {
          summary: 'Create the ServiceAccount.',
          commands: [kubectl.run(namespace, 'create', 'serviceaccount', account)],
          edits: workload,
        }
      : {
          summary: isSecurity
            ? 'Give the pod template the securityContext that the message asks for, or relax the Pod Security level of the namespace.'
            : 'Change the pod template, or the policy that refuses it.',
          commands: [kubectl.on(workload, 'describe'), kubectl.on(workload, 'edit')],
          edits: workload,
        },
  };
}

/** Faults of a workload that show in no pod, because the pods are not there. */
export const missingReplicas: Check = function* (model) {
  for (const { operator, workload, pods } of model.workloads()) {
    const { wanted, ready } = replicasOf(workload);
    const active = pods.filter(isActive).length;
    const isDown = ready === 0;
    const common = {
      operator,
      transient: true,
      breaks: [Link.replicas(workload), ...(isDown ? providedBy(workload) : [])],
      severity: isDown ? ('critical' as const) : ('warning' as const),
    };
    const counts = model.fact(workload, `${ready} of ${wanted} replicas are ready.`);
    const refusal = active < wanted || conditionOf(workload, 'ReplicaFailure') ? refusalOf(model, workload) : undefined;

    if (wanted === 0 && workload.kind !== 'DaemonSet') {
      yield {
        ...common,
        code: 'workload/scaled-to-zero',
        object: refOf(workload),
        // Often on purpose. It takes the severity of whatever it breaks.
        severity: 'info',
        breaks: providedBy(workload),
        summary: `${titleOf(workload)} is scaled to zero.`,
        since: lastEdited(workload),
        evidence: [model.fact(workload, 'spec.replicas: 0')],
        fix: {
          summary: 'Scale it up again, unless it was stopped on purpose.',
          commands: [model.kubectl.on(workload, 'scale', '--replicas=1')],
          edits: workload,
        },
      };
    } else if (refusal) {
      yield {
        ...common,
        ...refusedPods(model, workload, refusal),
        since: refusal.since,
        evidence: [refusal.evidence, counts],
        needs: needsOf(model, refusal.message),
      };
    } else if (
      active === 0 &&
      ready < wanted &&
      workload.status.observedGeneration !== undefined &&
      !model.isBroken(Link.replicas(workload))
    ) {
      const { unread } = model.shared(listPods, workload);
      const available = conditionOf(workload, 'Available');
      const ended = pods.find(({ status }) => status.phase === 'Failed');
      // Without its pods, a missing replica cannot be told from a standby.
      if (unread && !isDown) continue;
      yield {
        ...common,
        code: 'workload/not-ready',
        object: refOf(workload),
        likely: true,
        summary: `${titleOf(workload)} has ${ready} of ${wanted} replicas ready, and ${unread ? 'its pods could not be read to say why' : 'no pod that runs'}.`,
        since: available?.status === 'False' ? available.lastTransitionTime : undefined,
        evidence: [counts, ...(ended ? [model.fact(ended, `${ended.status.reason}: ${ended.status.message}`)] : [])],
        fix: { summary: 'Look at its pods and events.', commands: [model.kubectl.on(workload, 'describe')] },
      };
    }
  }
};
