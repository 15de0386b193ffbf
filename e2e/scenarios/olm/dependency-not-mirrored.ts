import { refTo, scenario } from '@/e2e/lab';
import { condition, Olm } from './_olm';

const CSV = 'web-terminal.v1.7.0';

export default scenario({
  title: 'A catalog pruned to one package lacks the operator that it depends on',
  source: 'https://github.com/redhat-developer/web-terminal-operator/issues/124',
  async stage(lab) {
    const olm = await Olm.in(lab, 'pruned-operators');
    const message = `constraints not satisfiable: bundle ${CSV} requires an operator with package: devworkspace-operator and with version in range: >=0.6.0, subscription web-terminal requires ${olm.bundle(CSV, 'fast')}, subscription web-terminal exists`;
    const subscription = await olm.subscription(
      'web-terminal',
      { conditions: [condition('ResolutionFailed', 'ConstraintsNotSatisfiable', message)] },
      { channel: 'fast' },
    );
    return {
      roots: [
        {
          code: 'olm/dependency-missing',
          object: refTo(subscription),
          alsoAt: [refTo(olm.catalog)],
          says: ['devworkspace-operator'],
          fix: ['a catalog that has the dependency'],
        },
      ],
      repair: () => lab.api.delete(subscription),
    };
  },
});
