import { isLockError, meaningOf } from '@/lib/logs/meanings';
import { refOf, titleOf } from '@/lib/snapshot/objects';
import { formatTime, MINUTE } from '@/lib/text/time';
import { excerpt } from '@/lib/text/words';
import { allComplaints, deathOf, logEvidence, logsOf, needsOfOwn, persists } from '../complaints';
import type { Check } from '../finding';
import { Link } from '../links';
import type { Scene } from '../scene';
import { crashOf } from '../workload/crashes';
import { livenessOf } from './liveness';

const FRESH_LOSS_MS = 15 * MINUTE;

const READINGS: [RegExp, string][] = [
  [
    /etcdserver|etcd /i,
    'etcd could not store its renewal in time, which is a fault of the control plane and not of the operator',
  ],
  [/failed calling/i, 'a webhook failed the write'],
  [/is forbidden|Unauthorized/, 'the API server refused it'],
  [/rate limiter|throttl|too many requests/i, 'its requests were throttled'],
  [
    /connection refused|no route to host|connection reset|no such host|connection lost|network is unreachable/i,
    'it could not reach the API server',
  ],
  [/deadline exceeded|timed out|timeout/i, 'the API server did not answer in time'],
  [
    /^[^:]*(election lost|lost (the )?leader)[^:]*$|Stopped leading|: leader election lost$/i,
    'it could not renew it in time, and its log does not say why',
  ],
];

function readingOf(message: string): string {
  return READINGS.find(([pattern]) => pattern.test(message))?.[1] ?? excerpt(message);
}

function controlPlaneCommands({ kubectl }: Scene): string[] {
  return [kubectl.run(undefined, 'get', '--raw', '/readyz?verbose')];
}

/** After the restart the lock looks healthy, and only the log of the run before says what happened. */
export const lostElection: Check = function* (scene) {
  for (const operator of scene.inventory.operators) {
    for (const { workload, pod, status } of scene.shared(logsOf, operator)) {
      const crash = crashOf(scene, status);
      const death = crash && crash.termination.reason !== 'OOMKilled' ? deathOf(scene, pod, status) : undefined;
      if (!crash || !death || meaningOf(death.lastWords.message)?.type !== 'election-lost') continue;
      const { finishedAt } = crash.termination;
      yield {
        code: 'lease/lost',
        object: refOf(workload),
        operator,
        severity: crash.isLooping || scene.age(finishedAt) < FRESH_LOSS_MS ? 'warning' : 'info',
        summary: `${titleOf(workload)} lost its leader lease and exited at ${formatTime(finishedAt)}: ${readingOf(death.line.message)}.`,
        since: finishedAt,
        evidence: [...new Set([death.line, death.lastWords])].map((signature) =>
          logEvidence(scene, { pod, container: status.name, signature, killed: true }),
        ),
        needs: needsOfOwn(scene, workload, death.line.message),
        breaks: [Link.leading(workload)],
        fix: {
          summary:
            'Exiting is the right thing for it to do, and it recovers by itself. Check the health of the API server and etcd at that time; a longer lease duration rides out short outages.',
          commands: controlPlaneCommands(scene),
        },
      };
    }
  }
};

/** A refusal by RBAC has a check of its own, which can name the rule to add. */
export const cannotAcquire: Check = function* (scene) {
  for (const complaint of allComplaints(scene)) {
    const { operator, workload, signature, meaning } = complaint;
    if (complaint.killed || !persists(complaint) || !isLockError(signature.message) || meaning?.type === 'forbidden')
      continue;
    const locks = operator.locks.filter((lock) => lock.workload === workload);
    if (locks.some((lock) => scene.shared(livenessOf, lock).state === 'live')) continue;
    yield {
      code: 'lease/cannot-acquire',
      object: refOf(workload),
      operator,
      severity: 'critical',
      summary: `${titleOf(workload)} cannot read or write its leader lock, so it does no work: ${readingOf(signature.message)}.`,
      since: signature.first,
      transient: true,
      evidence: [logEvidence(scene, complaint)],
      needs: needsOfOwn(scene, workload, signature.message),
      breaks: [Link.leading(workload), Link.working(workload)],
      fix: {
        summary:
          "Check the pod's way to the API server (egress policies, a proxy, a mesh) and the health of the control plane.",
        commands: [
          scene.kubectl.run(workload.metadata.namespace, 'get', 'networkpolicies'),
          ...controlPlaneCommands(scene),
        ],
      },
    };
  }
};
