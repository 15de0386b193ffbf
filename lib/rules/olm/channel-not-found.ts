import { defineRule } from '../rule';
import { describeNotOffered, notOffered, notOfferedProblem } from './_not-offered';

export default defineRule({
  code: 'olm/channel-not-found',
  signal: 'olm',
  docs: {
    title: 'The package has no such channel',
    meaning: 'A Subscription or ClusterExtension follows a channel that the catalog does not have, or has dropped.',
    impact: 'It does not install or upgrade. A Subscription also blocks every other in its namespace.',
    decided: "From the resolver's error, while the catalog is up and the channel is still the one asked for.",
    fix: 'Choose a channel that exists.',
  },
  on: (model) => notOffered(model, 'channel'),
  check: notOfferedProblem,
  describe: describeNotOffered,
});
