import { defineRule } from '../rule';
import { describeNotOffered, notOffered, notOfferedProblem } from './_not-offered';

export default defineRule({
  code: 'olm/package-not-found',
  signal: 'olm',
  docs: {
    title: 'The catalog has no such package',
    meaning: 'A Subscription or ClusterExtension asks for a package that is not on offer.',
    impact: 'It does not install. A Subscription also blocks every other in its namespace.',
    decided: "From the resolver's error, while the catalog is up and the package is still the one asked for.",
    fix: 'Correct the name, or name a catalog that has it.',
  },
  on: (model) => notOffered(model, 'package'),
  check: notOfferedProblem,
  describe: describeNotOffered,
});
