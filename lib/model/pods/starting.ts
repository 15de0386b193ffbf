import type { CauseOf, Scope } from '@/lib/errors/cause';
import { type Hint, hasReason, hintFor } from '@/lib/errors/parse';
import { type Kind, Kinds } from '@/lib/snapshot/kinds';
import { conditionOf, isActive, namespaceOf, podStart, replicasOf, statusesOf } from '@/lib/snapshot/objects';
import type { Claim } from '@/lib/snapshot/schemas/storage';
import type { ContainerStatus, KubeEvent, Pod, Workload } from '@/lib/snapshot/schemas/workloads';
import type { Some } from '@/lib/text/collections';
import { fromCondition, fromEvent, fromStatus, type ObservedError } from '../errors/observed';
import { type Model, once } from '../model';
import { isWorkload, type PodOwner } from './owners';

export const PULL_FAILURE =
  /ImagePull|ErrImage|InvalidImageName|ImageInspectError|RegistryUnavailable|SignatureValidation/;

/** Why a container, or a whole pod, has not got as far as running. */
export interface StartFailure {
  type: 'pull' | 'missing-config' | 'other';
  container?: string;
  /** The kubelet's words, from the container's status and from events. */
  errors: Some<ObservedError>;
  missing?: { kind: Kind; name: string; key?: string };
}

/** The kubelet rations a pod's events, so those that explain a long wait may all be old. Newer ones displace them. */
function latestEvents(model: Model, pod: Pod, isWanted: (event: KubeEvent) => boolean, scope: Scope): ObservedError[] {
  const events = model.view.eventsAbout(pod).filter(isWanted);
  const fresh = events.filter((event) => model.isFresh(event));
  return (fresh.length > 0 ? fresh : events).map((event) => fromEvent(model, event, { about: [pod], scope }));
}

function classify(error: ObservedError, container?: string): StartFailure {
  const cause = error.causes.find(
    (each): each is CauseOf<'object'> =>
      each.type === 'object' &&
      hasReason([each], 'not-found', 'key-missing') &&
      /(secret|configmap)s?$/i.test(each.target.type),
  );
  if (!cause) return { type: 'other', container, errors: [error] };
  const kind = /secrets?$/i.test(cause.target.type) ? Kinds.Secret : Kinds.ConfigMap;
  return {
    type: 'missing-config',
    container,
    errors: [error],
    missing: { kind, name: cause.target.name, key: cause.detail },
  };
}

function ofContainer(model: Model, pod: Pod, { name, state: { waiting } }: ContainerStatus): StartFailure | undefined {
  if (!waiting?.reason || /^(CrashLoopBackOff|ContainerCreating|PodInitializing)$/.test(waiting.reason))
    return undefined;
  const text = `${waiting.reason} in container ${name}: ${waiting.message ?? 'no message'}`;
  const error = fromStatus(model, pod, text, podStart(pod), {
    scope: PULL_FAILURE.test(waiting.reason) ? 'pull' : 'start',
  });
  if (!PULL_FAILURE.test(waiting.reason)) return classify(error, name);
  const isOfPull = ({ reason, message = '', involvedObject: { fieldPath } }: KubeEvent) =>
    /Failed/.test(reason) && /^(?!Error: ).*pull/is.test(message) && (fieldPath?.includes(`{${name}}`) ?? true);
  const events = latestEvents(
    model,
    pod,
    (event) => event.reason !== 'FailedToRetrieveImagePullSecret' && isOfPull(event),
    'pull',
  );
  return { type: 'pull', container: name, errors: [error, ...events.slice(0, 1)] };
}

export const startFailuresOf = once((model, pod: Pod): StartFailure[] => {
  const ofContainers = statusesOf(pod).flatMap((status) => ofContainer(model, pod, status) ?? []);
  if (ofContainers.length > 0 || statusesOf(pod).some(({ state, restartCount }) => state.running || restartCount))
    return ofContainers;
  const reported = latestEvents(
    model,
    pod,
    ({ reason }) => /FailedMount|FailedAttachVolume|FailedCreatePodSandBox/.test(reason),
    'start',
  )
    .map((error) => classify(error))
    // An event outlives its cause.
    .filter(({ missing }) => !missing || missing.key || !model.view.find(missing.kind, namespaceOf(pod), missing.name));
  const missing = reported.filter(({ type }) => type === 'missing-config');
  return missing.length > 0 ? missing : reported.slice(0, 1);
});

/** Why the API server refuses to create a workload's pods, if it does. */
export const podRefusalOf = once((model, { owner, pods }: PodOwner): ObservedError | undefined => {
  if (!isWorkload(owner) && owner.kind !== Kinds.Job.kind) return undefined;
  const workload = owner as Workload;
  const condition = conditionOf(workload, 'ReplicaFailure');
  if (condition?.status === 'True') return fromCondition(model, workload, condition);
  if (pods.filter(isActive).length >= replicasOf(workload).wanted) return undefined;
  const { name } = workload.metadata;
  const event = model.view.list(Kinds.Event, namespaceOf(workload)).items.find((candidate) => {
    const subject = candidate.involvedObject;
    const isOwn =
      subject.kind === 'ReplicaSet'
        ? subject.name.replace(/-[^-]+$/, '') === name
        : subject.kind === workload.kind && subject.name === name;
    return candidate.reason === 'FailedCreate' && isOwn && model.isFresh(candidate);
  });
  return event && fromEvent(model, event, { about: [workload] });
});

export function claimsOf(model: Model, pod: Pod): Claim[] {
  return pod.spec.volumes.flatMap(
    ({ persistentVolumeClaim }) =>
      model.view.find(Kinds.Claim, namespaceOf(pod), persistentVolumeClaim?.claimName) ?? [],
  );
}

export function readPullError(text: string): Hint {
  const { why, advice } = hintFor(text, 'pull') ?? {};
  return {
    why: why ? `: ${why}` : '',
    advice: advice ?? "Check the image's name and tag, the pull secret, and the node's way to the registry.",
  };
}
