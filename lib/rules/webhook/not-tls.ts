import { CALLS_FAIL, onBackends, withImpact } from '../_backends';
import { defineRule } from '../rule';
import { describeUnservedPort, unservedPort } from './_listeners';

export default defineRule({
  code: 'webhook/not-tls',
  signal: 'webhooks',
  docs: {
    title: 'The port speaks plain HTTP',
    meaning:
      'The API server calls only over TLS, and the target port answers without it. It is often the metrics port.',
    impact: CALLS_FAIL,
    decided: "A TLS hello, through port-forward or on the API server's own path, is answered with something else.",
    fix: 'Point targetPort at the TLS port, or start the server with its certificate and key.',
  },
  ...onBackends,

  check({ inspection }, model) {
    const problem = unservedPort(model, inspection);
    return problem?.port.outcome === 'not-tls' ? problem : undefined;
  },

  describe: ({ inspection, port }, model) =>
    withImpact(model, inspection, describeUnservedPort(model, inspection, port)),
});
