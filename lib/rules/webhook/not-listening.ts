import { CALLS_FAIL, onBackends, withImpact } from '../_backends';
import { defineRule } from '../rule';
import { describeUnservedPort, unservedPort } from './_listeners';
import { withSwitch } from './_switches';

export default defineRule({
  code: 'webhook/not-listening',
  signal: 'webhooks',
  docs: {
    title: 'Nothing serves the port',
    meaning: 'A ready pod refuses connections on the target port, or accepts them and never answers.',
    impact: CALLS_FAIL,
    decided:
      "A handshake through port-forward fails, and the API server's own path does not get through. Port-forward alone is not enough: it also fails on a server that binds only the pod's address.",
    fix: 'Correct targetPort, or get the server started. If this version has no webhook any more, remove the registration.',
  },
  ...onBackends,

  check({ inspection }, model) {
    const problem = unservedPort(model, inspection);
    return problem?.port.outcome === 'not-tls' ? undefined : problem;
  },

  describe: ({ inspection, backend, port }, model) =>
    withImpact(model, inspection, withSwitch(model, backend, describeUnservedPort(model, inspection, port))),
});
