import { defineRule } from '../rule';
import { clusterOperatorProblem, describeClusterOperator, reportingClusterOperators } from './_cluster-operators';

export default defineRule({
  code: 'olm/cluster-operator-degraded',
  signal: 'olm',
  docs: {
    title: 'A ClusterOperator is degraded',
    meaning: 'A part of OpenShift works, but not as it should.',
    impact: 'Service is reduced, and a cluster upgrade may stop at it.',
    decided: 'Its Degraded condition has been True for longer than the grace.',
    fix: 'Follow its message to the objects that it names.',
  },
  on: (model) => reportingClusterOperators(model, 'Degraded'),
  check: clusterOperatorProblem,
  describe: describeClusterOperator,
});
