import { containersOf, lastEdited, podStart, refOf, titleOf } from '@/lib/snapshot/objects';
import type { Workload } from '@/lib/snapshot/schemas/workloads';
import { formatSelector, labelSelector } from '@/lib/snapshot/selectors';
import { foundValue } from '@/lib/snapshot/snapshot';
import { earliest, latest } from '@/lib/text/time';
import { listOf } from '@/lib/text/words';
import type { Evidence } from '../finding';
import { Link } from '../links';
import type { Model } from '../scene';
import { PLAIN_HTTP } from './call-errors';
import { type BackendCheck, registrationsInWords } from './impact';
import { apiAnswers, type Server } from './inspection';
import { otherPort } from './other-ports';
import { registrationEvidence, unregister } from './registration';

export function handshakeEvidence(model: Model, { pod, port, handshake }: Server, text?: string): Evidence {
  const result = foundValue(handshake);
  return {
    source: `Handshake with ${pod.metadata.name}:${port}, through port-forward`,
    text: text ?? (!result ? 'Not made.' : result.outcome === 'tls' ? 'It completes a TLS handshake.' : result.detail),
    command: model.kubectl.on(pod, 'port-forward', `8443:${port}`),
  };
}

const outcomeOf = ({ handshake }: Server) => foundValue(handshake)?.outcome;
const declaresPort = ({ pod, port }: Server) =>
  containersOf(pod).some(({ ports }) => ports.some(({ containerPort }) => containerPort === port));

export const foreignPods: BackendCheck = (model, { backend, service: read, servers }) => {
  const service = read && foundValue(read);
  const ownerOf = ({ pod }: Server) => model.inventory.workloads.ownerOf(pod);
  const sawHandshake = servers.some((server) => outcomeOf(server) === 'tls');
  const serves = (server: Server) =>
    sawHandshake ? outcomeOf(server) !== 'refused' && outcomeOf(server) !== 'not-tls' : declaresPort(server);
  const rightful = servers.filter(serves).map(ownerOf);
  const strangers = servers.filter((server) => !serves(server) && !rightful.includes(ownerOf(server)));
  const meant = rightful.find((owner): owner is Workload => owner !== undefined);
  if (!service || !meant || !strangers[0]) return undefined;
  const intruders = strangers.map((server) => ownerOf(server) ?? server.pod);
  const tag = { 'app.kubernetes.io/serves': service.metadata.name };
  const distinctive = Object.entries(meant.spec.template.metadata.labels).find(([key, value]) =>
    strangers.every(({ pod }) => pod.metadata.labels[key] !== value),
  );
  return {
    code: 'webhook/foreign-pods',
    object: refOf(service),
    likely: !sawHandshake,
    summary: `${titleOf(service)} also selects pods of ${listOf(intruders.map(titleOf))}, which do not serve port ${strangers[0].port}, so ${strangers.length} in ${servers.length} calls to ${registrationsInWords(backend)} fail.`,
    since: latest([service.metadata.creationTimestamp, earliest(strangers.map(({ pod }) => podStart(pod)))]),
    transient: true,
    evidence: [
      model.fact(service, `Selector: ${formatSelector(labelSelector(service.spec.selector))}`),
      ...servers.slice(0, 4).map((server) => handshakeEvidence(model, server)),
    ],
    fix: {
      summary: `Narrow the selector to the pods of ${titleOf(meant)}${distinctive ? '' : ', after giving them a label of their own'}.`,
      commands: [
        ...(distinctive
          ? []
          : [
              model.kubectl.merge(meant, { spec: { template: { metadata: { labels: tag } } } }),
              model.kubectl.on(meant, 'rollout status'),
            ]),
        model.kubectl.merge(service, { spec: { selector: distinctive ? Object.fromEntries([distinctive]) : tag } }),
      ],
      edits: service,
    },
  };
};

export const notServing: BackendCheck = (model, inspection) => {
  const { backend, service: read, servers, path } = inspection;
  const service = read && foundValue(read);
  const reply = path && foundValue(path);
  const deaf = servers.filter((server) => ['refused', 'not-tls', 'no-answer'].includes(outcomeOf(server) ?? ''));
  const isPartial = servers.some((server) => outcomeOf(server) === 'tls');
  // Where the pod itself speaks TLS, the plain answer is a proxy's.
  const saysPlainHttp = !isPartial && PLAIN_HTTP.test(reply?.detail ?? '');
  const [first = saysPlainHttp ? servers[0] : undefined] = deaf;
  // Port-forward dials localhost, so it fails on a server that binds only the pod's address.
  if (!service || !first || (!isPartial && (reply?.reached || apiAnswers(inspection)))) return undefined;

  const owner = model.inventory.workloads.ownerOf(first.pod) ?? first.pod;
  const common = {
    likely: isPartial ? !model.inventory.workloads.readable : !reply && inspection.failedCalls.length === 0,
    since: latest([podStart(first.pod), service.metadata.creationTimestamp]),
    transient: true,
    evidence: [
      registrationEvidence(model, backend),
      ...deaf.slice(0, 3).map((server) => handshakeEvidence(model, server)),
      ...(reply && !reply.reached ? [{ source: "The API server's own path", text: reply.detail }] : []),
    ],
  };
  const better = isPartial ? undefined : otherPort(model, first, backend.host);
  const isPlain = outcomeOf(first) === 'not-tls' || saysPlainHttp;
  const trouble = isPlain
    ? 'speaks plain HTTP and not TLS'
    : outcomeOf(first) === 'no-answer'
      ? 'accepts connections and never answers'
      : 'has nothing listening';
  const code = isPlain ? 'webhook/not-tls' : 'webhook/not-listening';
  const where = `${isPartial ? `${deaf.length} of the ${servers.length} ready pods of ` : ''}${titleOf(owner)}${isPartial ? ` (${listOf(deaf.map(({ pod }) => pod.metadata.name))})` : ''}`;
  const summary = `Port ${first.port} of ${where} ${trouble}, and ${titleOf(service)} sends ${registrationsInWords(backend)} there.`;

  if (better) {
    const ports = [{ port: backend.service?.port, targetPort: better.port }];
    const fix = {
      summary: `Point targetPort at ${better.port}, which ${better.because}.`,
      commands: [model.kubectl.mergeByName(service, { spec: { ports } })],
      edits: service,
    };
    const evidence = [...common.evidence, ...(better.server ? [handshakeEvidence(model, better.server)] : [])];
    return { ...common, code, summary, evidence, fix, object: refOf(service), since: lastEdited(service) };
  }
  if (isPlain || isPartial || outcomeOf(first) === 'no-answer' || declaresPort(first)) {
    const advice = isPlain
      ? 'Start the server with its certificate and key'
      : 'Read the log for why its server does not serve, then restart it';
    const commands = [
      model.kubectl.on(first.pod, 'logs', '--all-containers', '--tail=200'),
      model.kubectl.on(owner, isPlain ? 'edit' : 'rollout restart'),
    ];
    const removal =
      isPlain || isPartial
        ? ''
        : ` If this version no longer has a webhook server, ${unregister(model, backend).summary}`;
    return {
      ...common,
      code,
      summary,
      object: refOf(owner),
      variant: String(first.port),
      needs: [Link.leading(owner), Link.stable(owner)],
      fix: { summary: `${advice}.${removal}`, commands },
    };
  }
  const removal = unregister(model, backend);
  const advice = `The pod does not declare this port either, so this version probably has no such server. Check its release notes, and if so ${removal.summary}`;
  return {
    ...common,
    code,
    summary,
    object: refOf(backend.registrations[0].object),
    fix: { ...removal, summary: advice },
  };
};
