import { decidingCause, hintFor } from '@/lib/errors/parse';
import type { Fix } from '@/lib/fixes/fix';
import { restart } from '@/lib/fixes/workloads';
import { nodeOf } from '@/lib/graph/nodes';
import type { ObservedError } from '@/lib/model/errors/observed';
import type { LeaderlessWorkload } from '@/lib/model/leases/elections';
import type { Model } from '@/lib/model/model';
import { isActive, refOf } from '@/lib/snapshot/objects';
import type { KubeObject } from '@/lib/snapshot/schemas/common';
import { excerpt } from '@/lib/text/words';
import type { Problem } from '../rule';

/** What is the same whether the Lease has expired or was released. */
export function withoutLeader({ workload, lock, isStopped }: LeaderlessWorkload) {
  return {
    at: nodeOf('renewed', lock.object),
    object: refOf(lock.object),
    severity: 'critical',
    role: isStopped ? 'symptom' : 'cause',
    dependsOn: [nodeOf('available', workload), nodeOf('leading', workload)],
    breaks: [nodeOf('reconciling', workload)],
  } satisfies Problem;
}

export function restartCandidate(model: Model, { workload, lock }: Pick<LeaderlessWorkload, 'workload' | 'lock'>): Fix {
  const pod = lock.pod ?? model.podsOf(workload).find(isActive);
  return {
    summary:
      'Read the log for why it takes no part in the election, then restart it. The Lease itself needs no change: a new process takes it over.',
    commands: [
      ...(pod ? [model.kubectl.on(pod, 'logs', '--all-containers', '--tail=200')] : []),
      restart(model, workload, lock.pod),
    ],
  };
}

/** The command that goes with the hint for an error about the Lease. */
export function leaseFix(model: Model, workload: KubeObject, { text, causes }: ObservedError, otherwise: string): Fix {
  const { kubectl } = model;
  const { type, reason } = decidingCause(causes);
  const summary = hintFor(text, 'lease')?.advice ?? otherwise;
  if (reason === 'unauthorized' || type === 'tls') return { summary, commands: [restart(model, workload)] };
  if (type === 'object' || reason === 'own-rate-limit')
    return { summary, commands: [kubectl.on(workload, 'edit')], edits: workload };
  const look = {
    quota: 'resourcequotas',
    denied: 'validatingwebhookconfigurations,validatingadmissionpolicies',
    net: 'networkpolicies',
  }[type as string];
  return {
    summary,
    commands: [
      ...(look ? [kubectl.run(workload.metadata.namespace, 'get', look)] : []),
      kubectl.run(undefined, 'get', '--raw', '/readyz?verbose'),
    ],
  };
}

export function whyLeaseFails({ text }: ObservedError): string {
  return hintFor(text, 'lease')?.why ?? excerpt(text);
}
