import { namespaceOf, titleOf } from '@/lib/snapshot/objects';
import { formatSelector, labelSelector } from '@/lib/snapshot/selectors';
import { defineRule } from '../rule';
import { emptyService, endpointsEvidence, onEmptyServices } from './_empty';

function whyEmpty(pods: number, areUnread: boolean): string {
  if (areUnread) return 'its pods could not be read';
  if (pods === 0) return 'no pod is behind it';
  return pods === 1 ? 'its only pod is not ready' : `none of its ${pods} pods is ready`;
}

export default defineRule({
  code: 'service/no-ready-pod',
  signal: 'webhooks',
  docs: {
    title: 'The Service has no ready pod',
    meaning:
      'A Service that the API server calls, or that an error names, has no ready endpoint. It links a workload that is down to its clients.',
    impact: 'Every webhook, API and other client of this Service fails.',
    decided: 'None of its endpoints is ready, and the grace has passed.',
    fix: 'Get a pod behind it ready. The Service itself needs no change.',
  },
  ...onEmptyServices,

  check(subject, model) {
    const { selectsNothing, arePodsUnread, pods } = subject;
    return selectsNothing
      ? undefined
      : {
          ...emptyService(subject),
          isUnexplained: !model.inventory.workloads.readable,
          likely: arePodsUnread || (pods.length === 0 && !model.inventory.workloads.readable),
        };
  },

  describe: ({ service, pods, arePodsUnread }, model) => ({
    headline: `${service.metadata.name}: the Service has no ready pod`,
    summary: `${titleOf(service)} has no ready endpoint: ${whyEmpty(pods.length, arePodsUnread)}.`,
    evidence: [endpointsEvidence(model, service)],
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
});
