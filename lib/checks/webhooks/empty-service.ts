import { conditionOf, lastEdited, namespaceOf, podStart, refOf, titleOf } from '@/lib/snapshot/objects';
import { formatSelector, labelSelector } from '@/lib/snapshot/selectors';
import { foundValue } from '@/lib/snapshot/snapshot';
import { groupBy, unique } from '@/lib/text/collections';
import { latest } from '@/lib/text/time';
import { capitalise, count } from '@/lib/text/words';
import type { Check, Draft } from '../finding';
import { Link } from '../links';
import type { Model } from '../scene';
import { type BackendCheck, registrationsInWords, unknownServer } from './impact';
import { type Inspection, inspections } from './inspection';
import { patchWebhooks, registrationEvidence, unregister } from './registration';
import { selfBlockingWebhooks, starvationOf } from './self-blocking';
import { portMismatch } from './service';

function emptinessOf(model: Model, inspection: Inspection) {
  const { service: read, endpoints, unread, pods, backend, changedAt } = inspection;
  const service = read && foundValue(read);
  if (!service || service.spec.type === 'ExternalName' || unread || endpoints.some(({ ready }) => ready))
    return undefined;
  if (portMismatch(model, inspection)) return undefined;
  const sincePods = latest(pods.map((pod) => conditionOf(pod, 'Ready')?.lastTransitionTime ?? podStart(pod)));
  return {
    service,
    since: sincePods ?? latest([changedAt, lastEdited(service), ...backend.workloads.map(lastEdited)]),
  };
}

function whyEmpty(pods: number, areUnread: boolean): string {
  if (areUnread) return 'its pods could not be read';
  if (pods === 0) return 'no pod is behind it';
  return pods === 1 ? 'its only pod is not ready' : `none of its ${pods} pods is ready`;
}

/** Nothing is meant to serve it: the selector is wrong, or the workload is gone. */
function selectsNothing(
  model: Model,
  { backend, operator }: Inspection,
  service: NonNullable<ReturnType<typeof emptinessOf>>['service'],
): Pick<Draft, 'code' | 'object' | 'summary' | 'fix'> {
  const selector = formatSelector(labelSelector(service.spec.selector)) || 'none';
  const neighbours = operator?.workloads.filter((workload) => namespaceOf(workload) === namespaceOf(service)) ?? [];
  const meant = neighbours.find(({ metadata }) => /webhook/.test(metadata.name)) ?? neighbours[0];
  const removal = unregister(model, backend);
  return {
    code: 'service/selects-nothing',
    object: refOf(meant ? service : backend.registrations[0].object),
    summary: `${titleOf(service)} selects no pod: no workload has the labels ${selector}.`,
    fix: meant
      ? {
          summary: `If ${titleOf(meant)} is what serves it, select its pods. If its server was a workload of its own, restore that.`,
          commands: [
            model.kubectl.jsonPatch(service, [
              { op: 'add', path: '/spec/selector', value: meant.spec.selector.matchLabels },
            ]),
          ],
          edits: service,
        }
      : {
          ...removal,
          summary: `Restore the workload behind it or, if that was removed on purpose, ${removal.summary}`,
        },
  };
}

/** The link between a workload that is down and each backend on its Service. */
export const emptyServices: Check = function* (model) {
  for (const [, [inspection]] of groupBy(
    inspections(model).filter((each) => emptinessOf(model, each)),
    ({ backend }) => backend.host,
  )) {
    const { service, since } = emptinessOf(model, inspection) as NonNullable<ReturnType<typeof emptinessOf>>;
    const { backend, operator, pods, podsUnread } = inspection;
    const isUnserved =
      backend.workloads.length === 0 && pods.length === 0 && !podsUnread && model.inventory.workloads.readable;
    yield {
      ...(isUnserved
        ? selectsNothing(model, inspection, service)
        : {
            code: 'service/no-ready-pod',
            object: refOf(service),
            likely: podsUnread !== undefined || (pods.length === 0 && !model.inventory.workloads.readable),
            summary: `${titleOf(service)} has no ready endpoint: ${whyEmpty(pods.length, podsUnread !== undefined)}.`,
            fix: {
              summary: 'Get a pod behind it ready. The Service itself needs no change.',
              commands: [
                model.kubectl.run(
                  namespaceOf(service),
                  'get',
                  'pods',
                  '-o',
                  'wide',
                  '-l',
                  formatSelector(labelSelector(service.spec.selector)),
                ),
              ],
            },
          }),
      operator,
      severity: 'warning',
      since,
      transient: true,
      evidence: [
        {
          source: `Endpoints of ${titleOf(service)}`,
          text: `${count(inspection.endpoints.length, 'endpoint')}, none of them ready.`,
          command: model.kubectl.run(
            namespaceOf(service),
            'get',
            'endpointslices',
            '-l',
            `kubernetes.io/service-name=${service.metadata.name}`,
          ),
        },
      ],
      needs: [...backend.workloads.map(Link.running), ...unknownServer(backend)],
      breaks: [Link.endpoints(namespaceOf(service), service.metadata.name)],
    };
  }
};

export const noReadyEndpoint: BackendCheck = (model, inspection) => {
  const empty = emptinessOf(model, inspection);
  if (!empty) return undefined;
  const { backend } = inspection;
  const { service, since } = empty;
  const failOpen = patchWebhooks(
    model,
    backend.registrations.filter(({ failsClosed }) => failsClosed),
    { failurePolicy: 'Ignore' },
  );
  const starvation = starvationOf(model, backend);
  const selfBlocking = unique([...selfBlockingWebhooks(model, backend), ...(starvation?.hooks ?? [])]);
  const blocked = starvation
    ? `the ${starvation.kind.kind} without which its own server cannot start`
    : 'the very pods that would bring it back';
  const [{ object }] = backend.registrations;
  return {
    code: 'webhook/no-ready-endpoint',
    object: refOf(object),
    variant: `${service.metadata.name}:${backend.service?.port}`,
    summary: `${capitalise(registrationsInWords(backend))} cannot be called: ${titleOf(service)} has no ready endpoint.`,
    since,
    transient: true,
    evidence: [registrationEvidence(model, backend), ...(starvation?.lack.evidence ?? [])],
    needs: [Link.endpoints(namespaceOf(service), service.metadata.name)],
    breaks: starvation && [starvation.link],
    fix: {
      summary: `Bring its pods back.${failOpen.length > 0 ? ' As a stopgap it can be made to fail open; requests then go unchecked until you set it back.' : ''}`,
      commands: failOpen.length > 0 ? failOpen : [model.kubectl.on(service, 'describe')],
      edits: failOpen.length > 0 ? object : undefined,
    },
    ifDeadlocked: {
      code: 'webhook/deadlock',
      summary: `${capitalise(registrationsInWords(backend))} is in a deadlock: it is down, fails closed, and so blocks ${blocked}.`,
      fix: {
        summary: `Make it fail open until its pods are up${starvation ? `, and have the ${starvation.kind.kind} created` : ''}; requests go unchecked meanwhile. Then set it back, with a namespaceSelector that leaves out ${namespaceOf(service)}.`,
        commands: selfBlocking.length > 0 ? patchWebhooks(model, selfBlocking, { failurePolicy: 'Ignore' }) : failOpen,
        edits: object,
      },
    },
  };
};
