import { MISSING_CONFIG, type Readings, readFrom } from '@/lib/logs/readings';
import { type Kind, Kinds } from '@/lib/snapshot/kinds';
import { containersOf, namespaceOf, podStart, statusesOf, titleOf } from '@/lib/snapshot/objects';
import type { KubeEvent, Pod } from '@/lib/snapshot/schemas/workloads';
import { excerpt } from '@/lib/text/words';
import type { Evidence } from '../finding';
import { Link } from '../links';
import type { Model } from '../scene';
import { needsToSupply, type PodCheck, type PodFault, type PodOwner } from './site';
import { readStartError } from './start-errors';

export const PULL_FAILURE =
  /ImagePull|ErrImage|InvalidImageName|ImageInspectError|RegistryUnavailable|SignatureValidation/;

const PULL_READINGS: Readings = [
  [/toomanyrequests|rate limit/i, 'the registry is rate-limiting the node', 'Pull with credentials, or from a mirror.'],
  [
    /no match for platform|no matching manifest/i,
    "it is not built for the node's architecture",
    'Use a multi-architecture image, or pin the pod to matching nodes.',
  ],
  [
    /unauthorized|access denied|authorization failed|authentication required|403 Forbidden/i,
    'the registry refuses the credentials, or has no such repository',
    "Check the image's name, and the pod's imagePullSecrets.",
  ],
  [/not found|manifest unknown/i, 'the registry has no such image or tag', 'Correct the name or tag.'],
  [/x509|certificate/i, "the node does not trust the registry's certificate", "Add the registry's CA to the nodes."],
  [
    /no such host|i\/o timeout|connection refused|unreachable|deadline exceeded/i,
    'the node cannot reach the registry',
    'Open the way to the registry, or mirror the image.',
  ],
  [/invalid reference|InvalidImageName/i, 'its name is not valid', 'Correct the name.'],
];

export function readPullError(text: string): { why: string; advice: string } {
  const { why, advice } = readFrom(PULL_READINGS, text) ?? {};
  return {
    why: why ? `: ${why}` : '',
    advice: advice ?? "Check the image's name and tag, the pull secret, and the node's way to the registry.",
  };
}

/** The kubelet rations a pod's events, so those that explain a long wait may all be old. Newer ones displace them. */
function lastWordsOn(model: Model, pod: Pod, isWanted: (event: KubeEvent) => boolean): KubeEvent[] {
  const events = model.view.eventsAbout(pod).filter(isWanted);
  const fresh = events.filter((event) => model.isFresh(event));
  return fresh.length > 0 ? fresh : events;
}

function imagePull(model: Model, { owner }: PodOwner, pod: Pod, container: string, said: Evidence): PodFault {
  const image = containersOf(pod).find(({ name }) => name === container)?.image;
  const events = lastWordsOn(
    model,
    pod,
    ({ reason, message = '', involvedObject: { fieldPath } }) =>
      /Failed/.test(reason) && /^(?!Error: ).*pull/is.test(message) && (fieldPath?.includes(`{${container}}`) ?? true),
  ).slice(0, 1);
  const { why, advice } = readPullError([said.text, ...events.map(({ message }) => message)].join(' '));
  const canUndo = Number(owner.metadata.annotations['deployment.kubernetes.io/revision']) > 1;
  return {
    code: 'workload/image-pull',
    summary: `Container ${container} of ${titleOf(owner)} cannot pull image ${image}${why}.`,
    evidence: [said, ...events.map((event) => model.event(event))],
    fix: {
      summary: `${advice}${canUndo ? ' If the last rollout brought this image, undo it.' : ''}`,
      commands: [model.kubectl.on(owner, canUndo ? 'rollout undo' : 'edit')],
      edits: owner,
    },
  };
}

function missingConfig(model: Model, { owner }: PodOwner, pod: Pod, said: Evidence): PodFault | undefined {
  const whole = MISSING_CONFIG.exec(said.text);
  const part = /couldn't find key (\S+) in (Secret|ConfigMap) [^/\s]+\/([\w.-]*\w)/.exec(said.text);
  const [word, name] = whole ? [whole[1], whole[2]] : [part?.[2], part?.[3]];
  if (!word || !name) return undefined;
  const kind: Kind = /secret/i.test(word) ? Kinds.Secret : Kinds.ConfigMap;
  const object = { kind: kind.kind, namespace: namespaceOf(pod), name };
  // The event outlives its cause.
  if (whole && said.source.startsWith('Event') && model.view.find(kind, object.namespace, name)) return undefined;
  return {
    code: 'workload/missing-config',
    object,
    summary: `${titleOf(object)} ${part ? `has no key ${part[1]}` : 'does not exist'}, so ${titleOf(owner)} cannot start.`,
    evidence: [said],
    needs: [
      Link.object(object),
      ...(whole ? needsToSupply(owner, kind) : []),
      ...(kind === Kinds.Secret ? [Link.sight(Kinds.Certificate, object.namespace)] : []),
    ],
    fix: {
      summary: `${part ? 'Add the key' : `Create the ${kind.kind}`}, or correct the reference to it. The pod then starts by itself.`,
      commands: [
        model.kubectl.run(object.namespace, 'get', kind.plural),
        model.kubectl.on(part ? object : owner, 'edit'),
      ],
      edits: owner,
    },
  };
}

function cannotStart(model: Model, { owner }: PodOwner, pod: Pod, said: Evidence): PodFault {
  const reading = readStartError(said.text);
  return {
    code: 'workload/cannot-start',
    summary: `A pod of ${titleOf(owner)} cannot start${reading ? `, because ${reading.why}` : ''}: ${excerpt(said.text, 260)}.`,
    evidence: [said],
    fix: {
      summary: `${reading?.advice ?? 'Remove what the kubelet reports.'} The kubelet keeps trying by itself.`,
      commands: [model.kubectl.on(pod, 'describe')],
    },
  };
}

/** Containers that have not got as far as running. */
export const starting: PodCheck = (model, site, pod) => {
  const faults = statusesOf(pod).flatMap(({ name, state: { waiting } }) => {
    if (!waiting?.reason || /^(CrashLoopBackOff|ContainerCreating|PodInitializing)$/.test(waiting.reason)) return [];
    const said = {
      source: titleOf(pod),
      text: `${waiting.reason} in container ${name}: ${waiting.message ?? 'no message'}`,
      command: model.kubectl.on(pod, 'describe'),
    };
    return PULL_FAILURE.test(waiting.reason)
      ? imagePull(model, site, pod, name, said)
      : (missingConfig(model, site, pod, said) ?? cannotStart(model, site, pod, said));
  });
  const hasBegun = statusesOf(pod).some(({ state, restartCount }) => state.running || restartCount);
  const events =
    faults.length > 0 || hasBegun
      ? []
      : lastWordsOn(model, pod, ({ reason }) => /FailedMount|FailedAttachVolume|FailedCreatePodSandBox/.test(reason));
  const reports = events.map((event) => model.event(event));
  const missing = reports.flatMap((said) => missingConfig(model, site, pod, said) ?? []);
  const other = missing.length === 0 && reports[0] ? [cannotStart(model, site, pod, reports[0])] : [];
  return [...faults, ...missing, ...other].map((fault) => ({ ...fault, since: podStart(pod), transient: true }));
};
