import type { Backend } from '@/lib/discovery/backends';
import { targetPortOf } from '@/lib/discovery/backends';
import { Kinds } from '@/lib/snapshot/kinds';
import { containersOf, isReady, lastEdited, namespaceOf, refOf, titleOf } from '@/lib/snapshot/objects';
import type { Crd } from '@/lib/snapshot/schemas/extensions';
import type { Service } from '@/lib/snapshot/schemas/network';
import { isEmptySelector, labelSelector, matches } from '@/lib/snapshot/selectors';
import { foundValue } from '@/lib/snapshot/snapshot';
import { latest } from '@/lib/text/time';
import { capitalise, listOf } from '@/lib/text/words';
import type { Model } from '../scene';
import { resolvePort } from './endpoints';
import { type BackendCheck, registrationsInWords } from './impact';
import { patchClients, registrationEvidence, unregister } from './registration';

/** The webhook Service of the operator whose kinds a backend is for: what was meant, if a chart left a default name in. */
function serviceMeantFor({ inventory, view }: Model, { registrations, service: wanted }: Backend): Service | undefined {
  const groups = registrations.flatMap(({ type, webhook, object }) =>
    type === 'conversion' ? (object as Crd).spec.group : (webhook?.rules ?? []).flatMap(({ apiGroups }) => apiGroups),
  );
  const owners = inventory.operators.filter(({ crdGroups }) => crdGroups.some((group) => groups.includes(group)));
  const isConversion = registrations.every(({ type }) => type === 'conversion');
  return (
    owners
      .flatMap(({ namespace, workloads }) =>
        view.list(Kinds.Service, namespace).items.filter(({ spec }) => {
          const selector = labelSelector(spec.selector);
          return (
            !isEmptySelector(selector) && workloads.some((own) => matches(selector, own.spec.template.metadata.labels))
          );
        }),
      )
      // A hook under another Service's name may as well be left over from an earlier version.
      .find(({ metadata: { name } }) => name === wanted?.name || (isConversion && /webhook/.test(name)))
  );
}

export const serviceMissing: BackendCheck = (model, { backend, operator, service }) => {
  if (!backend.service) return undefined;
  const { namespace, name } = backend.service;
  const isNamespaceGone =
    service?.state !== 'found' &&
    service?.state !== 'absent' &&
    model.view.snapshot.observations &&
    model.view.get(Kinds.Namespace, undefined, namespace).state === 'absent';
  if (service?.state !== 'absent' && !isNamespaceGone) return undefined;
  const [{ object }] = backend.registrations;
  const missing = { kind: 'Service', namespace, name };
  const removal = unregister(model, backend);
  const meant = serviceMeantFor(model, backend);
  const isOrphan = !meant && !operator?.workloads.length;
  return {
    code: 'webhook/service-missing',
    object: isOrphan || meant ? refOf(object) : missing,
    summary: `${capitalise(registrationsInWords(backend))} calls ${titleOf(missing)}, which does not exist${isOrphan ? ', and no operator is left to serve it' : ''}${meant ? `; its operator has ${titleOf(meant)}` : ''}.`,
    since: object.metadata.creationTimestamp,
    transient: true,
    evidence: [
      registrationEvidence(model, backend),
      { source: titleOf(missing), text: 'Not found.', command: model.kubectl.show(missing) },
    ],
    fix: meant
      ? {
          summary: `Point it at ${titleOf(meant)}, and see that its caBundle is that Service's CA.`,
          commands: patchClients(model, backend.registrations, {
            service: { namespace: namespaceOf(meant), name: meant.metadata.name },
          }),
          edits: object,
        }
      : isOrphan
        ? {
            ...removal,
            summary: `Reinstall its operator or, if that was removed on purpose, ${removal.summary} Do this first: until then, leftover finalizers cannot be removed either.`,
          }
        : {
            ...removal,
            summary: `Apply the operator's manifests again to restore the Service. Only if this version no longer serves it, ${removal.summary}`,
          },
  };
};

export const portMismatch: BackendCheck = (model, { backend, service: read, pods }) => {
  const service = read && foundValue(read);
  const port = backend.service?.port;
  if (!service || !port || service.spec.type === 'ExternalName') return undefined;
  const [{ object }] = backend.registrations;
  const target = targetPortOf(service, port);
  const common = {
    code: 'webhook/port-mismatch' as const,
    object: refOf(service),
    since: latest([lastEdited(service), object.metadata.creationTimestamp]),
    transient: true,
  };
  const evidence = [
    registrationEvidence(model, backend),
    model.fact(
      service,
      `Ports: ${service.spec.ports.map((entry) => `${entry.port} → ${entry.targetPort ?? entry.port}`).join(', ') || 'none'}.`,
    ),
  ];

  if (target === undefined) {
    const candidates = service.spec.ports.filter(({ name }) => !/metrics|health|prom|pprof/.test(name ?? ''));
    const offered = candidates.find(({ name }) => /https|webhook/.test(name ?? '')) ?? candidates[0];
    return {
      ...common,
      summary: `${capitalise(registrationsInWords(backend))} calls port ${port} of ${titleOf(service)}, which has only ${listOf(service.spec.ports.map((entry) => entry.port ?? '')) || 'no ports'}.`,
      evidence,
      fix: offered
        ? {
            summary: `Call port ${offered.port}, or add port ${port} to the Service.`,
            commands: patchClients(model, backend.registrations, { service: { port: offered.port } }),
            edits: object,
          }
        : {
            summary: `Add port ${port} to the Service, and see that the webhook server is turned on. If there is to be none, ${unregister(model, backend).summary}`,
            commands: [model.kubectl.on(service, 'edit')],
            edits: service,
          },
    };
  }
  const [pod] = pods.filter(isReady);
  if (!pod || pods.some((candidate) => resolvePort(candidate, target) !== undefined)) return undefined;
  const declared = containersOf(pod).flatMap(({ ports }) => ports);
  const likeliest = declared.find(({ name }) => /https|webhook/.test(name ?? '')) ?? declared[0];
  return {
    ...common,
    summary: `${titleOf(service)} sends ${registrationsInWords(backend)} to a port named ${target}, which none of its pods declares.`,
    evidence: [
      ...evidence,
      model.fact(
        pod,
        `Declares ${listOf(declared.map((entry) => `${entry.name ?? 'unnamed'}=${entry.containerPort}`)) || 'no port'}.`,
      ),
    ],
    fix: {
      summary: 'Point targetPort at the port that the webhook server listens on.',
      commands: [
        likeliest
          ? model.kubectl.mergeByName(service, { spec: { ports: [{ port, targetPort: likeliest.containerPort }] } })
          : model.kubectl.on(service, 'edit'),
      ],
      edits: service,
    },
  };
};
