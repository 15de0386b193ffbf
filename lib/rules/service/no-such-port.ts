import { targetPortOf } from '@/lib/discovery/backends';
import { hasReason } from '@/lib/errors/parse';
import { nodeOf } from '@/lib/graph/nodes';
import { destinationOf, isLostOnTheWay, podsNamedBy } from '@/lib/model/errors/destinations';
import { portsEvidence } from '@/lib/model/webhooks/services';
import { containersOf, isReady, refOf, titleOf } from '@/lib/snapshot/objects';
import { present } from '@/lib/text/collections';
import { listOf } from '@/lib/text/words';
import { defineRule } from '../rule';
import { causeOf, forResource, onReachedErrors, reporterOf } from '../subjects';

export default defineRule({
  code: 'service/no-such-port',
  signal: 'reconcile',
  docs: {
    title: 'A client calls a port that is not served',
    meaning:
      'An operator cannot connect to a Service, which lacks the port that it calls, or sends it to a port that the pods do not declare.',
    impact: 'Every such call fails, while the Service and its pods look healthy.',
    decided:
      "The address in the error is followed through the Service to the containers' ports. A pod may listen on a port that it does not declare, so that case says likely.",
    fix: "Call a port that the Service has, or correct the Service's targetPort.",
  },
  ...onReachedErrors,

  check({ error }, model) {
    const destination =
      hasReason(error.causes, 'refused') || isLostOnTheWay(error) ? destinationOf(model, error) : undefined;
    if (destination?.type !== 'service' || destination.read.state !== 'found') return undefined;
    const {
      port,
      read: { value: service },
    } = destination;
    if (!port || service.spec.type === 'ExternalName' || service.spec.clusterIP === 'None') return undefined;
    const target = targetPortOf(service, port);
    const pod = podsNamedBy(model, destination)?.find(isReady);
    const declared = pod ? containersOf(pod).flatMap(({ ports }) => ports) : [];
    const isUndeclared =
      declared.length > 0 && !declared.some(({ name, containerPort }) => name === target || containerPort === target);
    if (target !== undefined && !(isUndeclared && hasReason(error.causes, 'refused'))) return undefined;
    const variant = String(port);
    return {
      ...causeOf(error),
      at: nodeOf('reachable', service, variant),
      object: refOf(service),
      variant,
      likely: typeof target === 'number',
      service,
      port,
      target,
      pod,
    };
  },

  describe({ error, service, port, target, pod }, model) {
    const offered = listOf(service.spec.ports.map((entry) => entry.port ?? '')) || 'no ports';
    const fault =
      target === undefined ? `has only ${offered}` : `sends it to port ${target}, which its pods do not declare`;
    return {
      headline: `${service.metadata.name}: port ${port} of the Service leads nowhere`,
      summary: `${reporterOf(error)} calls port ${port} of ${titleOf(service)}${forResource(error)}, and the Service ${fault}.`,
      evidence: [error.evidence(), ...[service, pod].filter(present).map((each) => portsEvidence(model, each))],
      fix: {
        summary:
          target === undefined
            ? `Have it call ${offered}, or add port ${port} to the Service.`
            : 'Point targetPort at the port that the server listens on.',
        commands: [model.kubectl.on(service, 'edit')],
        edits: service,
      },
    };
  },
});
