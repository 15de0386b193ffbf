import { defineRule } from '../rule';
import { clusterOperatorProblem, describeClusterOperator, reportingClusterOperators } from './_cluster-operators';

export default defineRule({
  code: 'olm/cluster-operator-unavailable',
  signal: 'olm',
  docs: {
    title: 'A ClusterOperator is not available',
    meaning: 'A part of OpenShift says that it is down.',
    impact: 'What that part provides does not work.',
    decided: 'Its Available condition has been False for longer than the grace.',
    fix: 'Follow its message to the objects that it names.',
  },
  on: (model) => reportingClusterOperators(model, 'Available'),
  check: clusterOperatorProblem,
  describe: describeClusterOperator,
});
