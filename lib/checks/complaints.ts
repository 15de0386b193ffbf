import type { Backend, Registration } from '@/lib/discovery/backends';
import type { Operator } from '@/lib/discovery/inventory';
import { isSidecar } from '@/lib/discovery/names';
import { serviceAccountOf } from '@/lib/discovery/rbac';
import type { LogDigest, Signature } from '@/lib/logs/digest';
import { fatalLine, isOngoing } from '@/lib/logs/judgement';
import { type Meaning, meaningOf, OWNER_REFUSED } from '@/lib/logs/meanings';
import { silenceIn } from '@/lib/logs/silences';
import { type Kind, Kinds, WORKLOAD_KINDS } from '@/lib/snapshot/kinds';
import { isActive, statusesOf } from '@/lib/snapshot/objects';
import type { KubeObject } from '@/lib/snapshot/schemas/common';
import type { Crd } from '@/lib/snapshot/schemas/extensions';
import type { ContainerStatus, Pod, Workload } from '@/lib/snapshot/schemas/workloads';
import { foundValue, type Read } from '@/lib/snapshot/snapshot';
import { present, sortBy } from '@/lib/text/collections';
import { formatTime } from '@/lib/text/time';
import { count } from '@/lib/text/words';
import type { Evidence } from './finding';
import { Link } from './links';
import type { Model } from './scene';
import { crashOf } from './workload/crashes';

/** An error in an operator's log that is still going on, or that killed a container which has not yet recovered. */
export interface Complaint {
  operator: Operator;
  workload: Workload;
  pod: Pod;
  container: string;
  signature: Signature;
  meaning?: Meaning;
  killed: boolean;
}

export interface ContainerLog {
  workload: Workload;
  pod: Pod;
  status: ContainerStatus;
  read: Read<LogDigest>;
}

/** A DaemonSet can have thousands of pods, and they say much the same. */
const MAX_PODS_READ = 4;
const REPEATS_TO_PERSIST = 3;

export function logsOf(model: Model, operator: Operator): ContainerLog[] {
  const leaders = operator.locks.map(({ pod }) => pod?.metadata.name);
  return operator.workloads.flatMap((workload) => {
    const isTroubled = (pod: Pod) => statusesOf(pod).some(({ ready }) => !ready);
    const pods = sortBy(
      model.podsOf(workload).filter(isActive),
      (pod) => !leaders.includes(pod.metadata.name),
      (pod) => !isTroubled(pod),
    );
    return pods.slice(0, MAX_PODS_READ).flatMap((pod) =>
      statusesOf(pod)
        .filter((status) => (status.state.running && !isSidecar(status.name)) || crashOf(model, status))
        .map((status) => ({ workload, pod, status, read: model.log(pod, status.name) })),
    );
  });
}

/** The line that ended a container's last run. Between runs the kubelet serves that run as the current log too. */
export function terminationError(model: Model, pod: Pod, status: ContainerStatus): ReturnType<typeof fatalLine> {
  const previous = status.state.terminated ? undefined : foundValue(model.log(pod, status.name, true));
  const digest = previous?.entries
    ? previous
    : status.state.running
      ? undefined
      : foundValue(model.log(pod, status.name));
  return digest && fatalLine(digest);
}

export function knownSignature({ products, version }: Operator, message: string) {
  return products
    .flatMap(({ logSignatures = [] }) => logSignatures)
    .find(
      ({ match, versions }) =>
        new RegExp(match).test(message) && (!versions || new RegExp(versions).test(version ?? '')),
    );
}

export function complaintsOf(model: Model, operator: Operator): Complaint[] {
  return model.shared(logsOf, operator).flatMap(({ workload, pod, status, read }) => {
    const digest = status.state.running && foundValue(read);
    const ongoing = digest ? digest.signatures.filter((signature) => isOngoing(signature, digest)) : [];
    const killer = crashOf(model, status)?.isLooping ? terminationError(model, pod, status)?.line : undefined;
    return [killer, ...ongoing]
      .filter(present)
      .map((signature) => ({
        operator,
        workload,
        pod,
        container: status.name,
        signature,
        meaning: meaningOf(signature.message),
        killed: signature === killer,
      }))
      .filter(
        ({ meaning, signature }) =>
          meaning?.type !== 'routine' && !knownSignature(operator, signature.message)?.routine,
      );
  });
}

export function allComplaints(model: Model): Complaint[] {
  return model.inventory.operators.flatMap((operator) => model.shared(complaintsOf, operator));
}

export function persists({ signature, killed }: Complaint): boolean {
  return killed || signature.count >= REPEATS_TO_PERSIST;
}

/** A place in the operator's own code, and not in its runtime or a library. */
function isOwnFrame(line: string): boolean {
  return /^\s.*\.go:\d+/.test(line) && !/\/go\/src\/runtime\/|\/pkg\/mod\/|\/vendor\/|\sruntime\/|k8s\.io\//.test(line);
}

export function logEvidence(
  model: Model,
  { pod, container, signature, killed }: Pick<Complaint, 'pod' | 'container' | 'signature' | 'killed'>,
): Evidence {
  const { message, first, last } = signature;
  const span =
    first && signature.count > 1
      ? `, from ${formatTime(first)} to ${formatTime(last)}`
      : last
        ? `, at ${formatTime(last)}`
        : '';
  const origin = signature.level === 'fatal' && signature.trace.find(isOwnFrame)?.trim();
  return {
    source: `${killed ? 'Log of the last run' : 'Log'} of ${pod.metadata.name}, container ${container}`,
    text: `${message} (${count(signature.count, 'time')}${span})${origin ? ` at ${origin.replace(/ \+0x\w+$/, '')}` : ''}`,
    command: model.kubectl.logs(pod, container, killed),
  };
}

function isNamedBy(meaning: Meaning | undefined, { type, name, object }: Registration): boolean {
  if (meaning?.type === 'api')
    return (
      type === 'api' &&
      meaning.groupVersions.some((named) => name === named || (named.endsWith('/') && name.startsWith(named)))
    );
  if (meaning?.type !== 'webhook') return false;
  if (meaning.name) return name === meaning.name;
  const spec = type === 'conversion' ? (object as Crd).spec : undefined;
  const { group, kind } = meaning.converts ?? {};
  return spec !== undefined && spec.group === group && [spec.names.kind, `${spec.names.kind}List`].includes(kind ?? '');
}

/** The backends, and their callers, that an error names. A hook's name is not unique, so the Service in the URL counts first. */
export function backendsNamedBy(
  model: Model,
  meaning: Meaning | undefined,
): { backend: Backend; registrations: Registration[] }[] {
  const call = meaning?.type === 'webhook' ? meaning : undefined;
  return model.inventory.backends.flatMap(({ backend }) => {
    const { service } = backend;
    if (call?.service && (call.service.name !== service?.name || call.service.namespace !== service.namespace))
      return [];
    const registrations = backend.registrations.filter((registration) => isNamedBy(meaning, registration));
    return registrations.length > 0 || (call?.service && !call.name) ? [{ backend, registrations }] : [];
  });
}

/** Where a backend would be registered that an error names and we do not know. */
function unreadRegistrations({ view }: Model, meaning: Meaning): Link[] {
  const hooks: Kind[] =
    meaning.type === 'webhook' && meaning.name ? [Kinds.ValidatingWebhooks, Kinds.MutatingWebhooks] : [Kinds.Crd];
  return (meaning.type === 'api' ? [Kinds.ApiService] : hooks)
    .filter((kind) => view.list(kind).unread)
    .map((kind) => Link.sight(kind));
}

/** What would explain an error in a workload's own log. */
export function needsOfOwn(model: Model, workload: KubeObject, text: string | undefined): Link[] {
  const lost = silenceIn(text ?? '')
    ? [Link.egress(workload), Link.sight(Kinds.NetworkPolicy, workload.metadata.namespace)]
    : [];
  const mayNotOwn =
    OWNER_REFUSED.test(text ?? '') && WORKLOAD_KINDS.some(({ kind }) => kind === workload.kind)
      ? [Link.permissions(serviceAccountOf(workload as Workload))]
      : [];
  return [...needsOf(model, text), ...lost, ...mayNotOwn];
}

/** What would explain an error, going by what the error itself names. */
export function needsOf(model: Model, text: string | undefined): Link[] {
  const meaning = meaningOf(text ?? '');
  switch (meaning?.type) {
    case 'webhook':
    case 'api': {
      const named = backendsNamedBy(model, meaning);
      if (named.length === 0) return unreadRegistrations(model, meaning);
      return named.flatMap(({ backend: { key, registrations, service } }) => [
        ...(meaning.type === 'api' ? registrations.map(({ name }) => Link.api(name)) : [Link.backend(key)]),
        ...(service ? [Link.sight(Kinds.Service, service.namespace)] : []),
      ]);
    }
    case 'forbidden':
      return [Link.permissions(meaning.account)];
    case 'missing-kind':
      return [Link.crdGroup(meaning.group)];
    case 'unresolved':
      return [Link.host(meaning.host)];
    default:
      return [];
  }
}
