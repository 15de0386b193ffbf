import { namespacesOfClusterOperator } from '@/lib/discovery/cluster-operators';
import { conditionOf, refOf, titleOf } from '@/lib/snapshot/objects';
import { present } from '@/lib/text/collections';
import { excerpt } from '@/lib/text/words';
import { needsOf } from '../complaints';
import type { Check } from '../finding';
import { Link } from '../links';

/** Worst first. Progressing is left out: it is what an upgrade looks like. */
const BAD_STATES = [
  {
    type: 'Available',
    status: 'False',
    code: 'olm/cluster-operator-unavailable',
    severity: 'critical',
    is: 'is not available',
  },
  { type: 'Degraded', status: 'True', code: 'olm/cluster-operator-degraded', severity: 'warning', is: 'is degraded' },
  {
    type: 'Upgradeable',
    status: 'False',
    code: 'olm/not-upgradeable',
    severity: 'info',
    is: 'holds back the next minor upgrade',
  },
] as const;

/** What OpenShift's own operators say about themselves. */
export const clusterOperators: Check = function* (model) {
  for (const operator of model.inventory.operators) {
    const { clusterOperator, workloads } = operator;
    if (!clusterOperator) continue;
    const raised = BAD_STATES.flatMap((state) => {
      const condition = conditionOf(clusterOperator, state.type);
      return condition?.status === state.status ? { ...state, condition } : [];
    });
    const [worst] = raised;
    if (!worst) continue;
    const { code, severity, is, condition } = worst;
    const said = raised.map((each) => each.condition.message).join('\n');
    const isNamed = (name: string) => said.split(/[^\w-]+/).includes(name);
    const namespaces = namespacesOfClusterOperator(clusterOperator);
    yield {
      code,
      object: refOf(clusterOperator),
      operator,
      severity,
      summary: `${titleOf(clusterOperator)} ${is}: ${excerpt(condition.message ?? condition.reason ?? 'it gives no reason', 300)}.`,
      since: condition.lastTransitionTime,
      transient: severity !== 'info',
      evidence: raised.map((each) => model.condition(clusterOperator, each.condition)),
      needs:
        severity === 'info'
          ? []
          : [
              ...needsOf(model, said),
              ...workloads.flatMap((workload) => [
                Link.running(workload),
                ...(isNamed(workload.metadata.name) ? [Link.replicas(workload)] : []),
              ]),
            ],
      fix: {
        summary: 'Follow its message to the objects that it names.',
        commands: [
          model.kubectl.on(clusterOperator, 'describe'),
          ...namespaces
            .filter((name) => !/^(openshift-config|default$|kube-)/.test(name))
            .slice(0, 2)
            .map((name) => model.kubectl.run(name, 'get', 'pods')),
        ],
      },
    };
  }
};

export const deprecations: Check = function* (model) {
  for (const operator of model.inventory.operators) {
    for (const object of [operator.subscription, operator.extension].filter(present)) {
      const condition = object.status.conditions.find(
        ({ type, status }) => type.endsWith('Deprecated') && status === 'True',
      );
      if (!condition) continue;
      yield {
        code: 'olm/deprecated',
        object: refOf(object),
        operator,
        severity: 'info',
        summary: `${titleOf(object)} follows something that its catalog has deprecated: ${excerpt(condition.message ?? condition.type)}.`,
        since: condition.lastTransitionTime,
        evidence: [model.condition(object, condition)],
        fix: {
          summary: 'Move to what the notice recommends.',
          commands: [model.kubectl.on(object, 'edit')],
          edits: object,
        },
      };
    }
  }
};
