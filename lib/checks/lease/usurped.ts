import type { Operator } from '@/lib/discovery/inventory';
import type { Lock } from '@/lib/discovery/locks';
import { isActive, namespaceOf, refOf, titleOf } from '@/lib/snapshot/objects';
import type { Workload } from '@/lib/snapshot/schemas/workloads';
import { foundValue } from '@/lib/snapshot/snapshot';
import { listOf } from '@/lib/text/words';
import { logsOf } from '../complaints';
import type { Check, Draft } from '../finding';
import { Link } from '../links';
import type { Model } from '../scene';
import { livenessOf } from './liveness';

type Fault = Pick<Draft, 'severity' | 'summary' | 'evidence' | 'fix' | 'likely'>;

/** Whether the holder does the work that the one who waits would do, which makes that one a standby. */
function standsIn(holder: Operator, waiter: Operator): boolean {
  const [watched, wanted] = [holder.scope.namespaces, waiter.scope.namespaces];
  const coversScope =
    !Array.isArray(watched) || (Array.isArray(wanted) && wanted.every((name) => watched.includes(name)));
  const coversKinds = waiter.crds.every((crd) => holder.crds.includes(crd));
  return coversScope && coversKinds && holder.scope.claim?.value === waiter.scope.claim?.value;
}

function sharedLock(model: Model, operator: Operator, workload: Workload, name: string | undefined): Fault | undefined {
  const isIt = ({ object }: Lock) => `${namespaceOf(object)}/${object.metadata.name}` === name;
  const holder = model.inventory.operators.find(({ locks }) => locks.some(isIt));
  const lock = holder?.locks.find(isIt);
  if (!holder || !lock?.pod || !lock.workload || holder === operator) return undefined;
  if (model.shared(livenessOf, lock).state !== 'live') return undefined;
  const isStandby = standsIn(holder, operator);
  return {
    severity: isStandby ? 'info' : 'critical',
    summary: `${titleOf(workload)} never leads: ${titleOf(lock.workload)} uses the same lock, ${titleOf(lock.object)}, and ${isStandby ? 'does the same work' : 'does not do its work'}.`,
    evidence: [model.fact(lock.object, `Held by ${lock.pod.metadata.name}, and renewed.`)],
    fix: {
      summary: `Give one of the two a lock of its own, with its setting for the leader election's id or namespace${isStandby ? ', or remove the installation that is not needed' : ''}.`,
      commands: [model.kubectl.on(workload, 'edit')],
      edits: workload,
    },
  };
}

function sharedPeering(model: Model, workload: Workload, peers: string): Fault {
  const hosts = [...peers.matchAll(/Peer[ (](?:identity=)?'?(?:[\w.-]+@)?([\w.-]+)/g)].map(([, host = '']) => host);
  return {
    severity: 'critical',
    // The line that it has resumed may lie beyond what was read.
    likely: true,
    summary: `Every pod of ${titleOf(workload)} has paused itself for another kopf operator in its peering${hosts.length > 0 ? ` (${listOf(hosts)})` : ''}.`,
    evidence: [],
    fix: {
      summary:
        'Give each operator a peering of its own (--peering), and each replica a priority of its own. If the peer is a copy on a laptop, stop that.',
      commands: [model.kubectl.run(undefined, 'get', 'clusterkopfpeerings,kopfpeerings', '-A', '-o', 'yaml')],
      edits: workload,
    },
  };
}

/** Every pod is green and waits, because something else leads in its name. */
export const usurped: Check = function* (model) {
  for (const { operator, workload, pods } of model.workloads()) {
    const waiting = model.shared(logsOf, operator).flatMap(({ workload: own, pod, status, read }) => {
      const election = own === workload && status.state.running ? foundValue(read)?.election : undefined;
      return election?.state === 'waiting' ? [{ pod, container: status.name, election }] : [];
    });
    const [first] = waiting;
    if (!first || !pods.filter(isActive).every((pod) => waiting.some((each) => each.pod === pod))) continue;
    const { lock, peers, at } = first.election;
    const fault = peers ? sharedPeering(model, workload, peers) : sharedLock(model, operator, workload, lock);
    if (!fault) continue;
    const said = {
      source: `Log of ${first.pod.metadata.name}, container ${first.container}`,
      text: peers ? `It has paused for ${peers}` : `It has been waiting for ${lock}, as has every replica.`,
      command: model.kubectl.logs(first.pod, first.container),
    };
    yield {
      ...fault,
      code: 'lease/held-by-another',
      object: refOf(workload),
      operator,
      since: at,
      transient: true,
      evidence: [said, ...fault.evidence],
      breaks: fault.severity === 'info' ? [] : [Link.leading(workload), Link.working(workload)],
    };
  }
};
