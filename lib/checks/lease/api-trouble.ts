import { isLockError, meaningOf } from '@/lib/logs/meanings';
import { refOf, titleOf } from '@/lib/snapshot/objects';
import type { Workload } from '@/lib/snapshot/schemas/workloads';
import { formatTime, MINUTE } from '@/lib/text/time';
import { excerpt } from '@/lib/text/words';
import { allComplaints, logEvidence, logsOf, needsOfOwn, persists, terminationError } from '../complaints';
import type { Check, Fix } from '../finding';
import { Link } from '../links';
import type { Model } from '../scene';
import { crashOf } from '../workload/crashes';
import { livenessOf } from './liveness';

const FRESH_LOSS_MS = 15 * MINUTE;

type Remedy = (model: Model, workload: Workload) => Fix;

function byRestart(summary: string): Remedy {
  return ({ kubectl }, workload) => ({ summary, commands: [kubectl.restart(workload)] });
}

function byEdit(summary: string): Remedy {
  return ({ kubectl }, workload) => ({ summary, commands: [kubectl.on(workload, 'edit')], edits: workload });
}

function byLookingAt(resources: string, summary: string): Remedy {
  return ({ kubectl }, { metadata }) => ({ summary, commands: [kubectl.run(metadata.namespace, 'get', resources)] });
}

/** An error about the lock, what it means, and what to do where that is not to look at the control plane. */
const READINGS: [RegExp, string, Remedy?][] = [
  [
    /etcdserver|etcd /i,
    'etcd could not store its renewal in time, which is a fault of the control plane and not of the operator',
  ],
  [/failed calling/i, 'a webhook failed the write'],
  [
    /denied the request/,
    'an admission policy denies the write',
    byLookingAt('validatingwebhookconfigurations,validatingadmissionpolicies', 'Exempt its lock from that policy.'),
  ],
  [
    /namespaces "[^"]+" not found|being terminated/,
    'the namespace of its lock does not exist',
    byEdit('Set its leader-election namespace to the one in which it runs, or create that namespace.'),
  ],
  [
    /Unauthorized|provide credentials/,
    'the API server does not accept its token',
    byRestart('Restart it, so that it gets a new ServiceAccount token.'),
  ],
  [
    /" is invalid: metadata\./,
    'the name that it gives its lock is not a valid one',
    byEdit(
      'Set its leader election id to a valid name: lower-case letters, digits, "-" and ".", with neither of those at an end.',
    ),
  ],
  [
    /exceeded quota|failed quota/,
    'a ResourceQuota refuses its lock',
    byLookingAt('resourcequotas', 'Raise the quota.'),
  ],
  [/is forbidden/, 'the API server refused it'],
  [
    /client rate limiter Wait returned an error: rate:/,
    'its renewals queued behind its other requests, in its own rate limiter',
    byEdit('Raise the QPS and burst of its Kubernetes client, or find what makes so many requests.'),
  ],
  [
    /throttl|too many requests/i,
    'the API server throttled its requests',
    byLookingAt(
      'flowschemas,prioritylevelconfigurations',
      'Check API Priority and Fairness, and what else loads the API server.',
    ),
  ],
  [
    /x509: /,
    "it does not trust the API server's certificate",
    byRestart("Restart it, so that it loads the cluster's current CA, and check that no proxy is in the way."),
  ],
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

function readingOf(message: string): { why: string; remedy?: Remedy } {
  const [, why, remedy] = READINGS.find(([pattern]) => pattern.test(message)) ?? [];
  return { why: why ?? excerpt(message), remedy };
}

function controlPlaneCommands({ kubectl }: Model): string[] {
  return [kubectl.run(undefined, 'get', '--raw', '/readyz?verbose')];
}

/** After the restart the lock looks healthy, and only the log of the run before says what happened. */
export const lostElection: Check = function* (model) {
  for (const operator of model.inventory.operators) {
    for (const { workload, pod, status } of model.shared(logsOf, operator)) {
      const crash = crashOf(model, status);
      const death =
        crash && crash.termination.reason !== 'OOMKilled' ? terminationError(model, pod, status) : undefined;
      if (!crash || !death || meaningOf(death.lastError.message)?.type !== 'election-lost') continue;
      const { finishedAt } = crash.termination;
      const { why, remedy } = readingOf(death.line.message);
      yield {
        code: 'lease/lost',
        object: refOf(workload),
        operator,
        severity: crash.isLooping || model.age(finishedAt) < FRESH_LOSS_MS ? 'warning' : 'info',
        summary: `${titleOf(workload)} lost its leader lease and exited at ${formatTime(finishedAt)}: ${why}.`,
        since: finishedAt,
        evidence: [...new Set([death.line, death.lastError])].map((signature) =>
          logEvidence(model, { pod, container: status.name, signature, killed: true }),
        ),
        needs: needsOfOwn(model, workload, death.line.message),
        breaks: [Link.leading(workload)],
        fix: remedy?.(model, workload) ?? {
          summary:
            'Exiting is the right thing for it to do, and it recovers by itself. Check the health of the API server and etcd at that time; a longer lease duration rides out short outages.',
          commands: controlPlaneCommands(model),
        },
      };
    }
  }
};

/** A refusal by RBAC has a check of its own, which can name the rule to add. */
export const cannotAcquire: Check = function* (model) {
  for (const complaint of allComplaints(model)) {
    const { operator, workload, signature, meaning } = complaint;
    if (complaint.killed || !persists(complaint) || !isLockError(signature.message) || meaning?.type === 'forbidden')
      continue;
    const locks = operator.locks.filter((lock) => lock.workload === workload);
    if (locks.some((lock) => model.shared(livenessOf, lock).state === 'live')) continue;
    const { why, remedy } = readingOf(signature.message);
    yield {
      code: 'lease/cannot-acquire',
      object: refOf(workload),
      operator,
      severity: 'critical',
      summary: `${titleOf(workload)} cannot read or write its leader lock, so it does no work: ${why}.`,
      since: signature.first,
      transient: true,
      evidence: [logEvidence(model, complaint)],
      needs: needsOfOwn(model, workload, signature.message),
      breaks: [Link.leading(workload), Link.working(workload)],
      fix: remedy?.(model, workload) ?? {
        summary:
          "Check the pod's way to the API server (egress policies, a proxy, a mesh) and the health of the control plane.",
        commands: [
          model.kubectl.run(workload.metadata.namespace, 'get', 'networkpolicies'),
          ...controlPlaneCommands(model),
        ],
      },
    };
  }
};
