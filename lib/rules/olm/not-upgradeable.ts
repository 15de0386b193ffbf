import { defineRule } from '../rule';
import { clusterOperatorProblem, describeClusterOperator, reportingClusterOperators } from './_cluster-operators';

export default defineRule({
  code: 'olm/not-upgradeable',
  signal: 'olm',
  docs: {
    title: 'A ClusterOperator holds back upgrades',
    meaning: 'A part of OpenShift wants something done before the next minor version.',
    impact: 'None until you upgrade.',
    decided: 'Its Upgradeable condition is False.',
    fix: 'Do what its message asks.',
  },
  on: (model) => reportingClusterOperators(model, 'Upgradeable'),
  check: clusterOperatorProblem,
  describe: describeClusterOperator,
});
