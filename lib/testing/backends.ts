export const FORBIDDEN = { state: 'forbidden' };
export const HOST = 'widget-webhook.widgets.svc';
export const API = 'stats.example.com/v1';

/** As with a dump, or a least-privilege account. */
export function withoutProbes(fixture) {
  Object.assign(fixture.answers, { handshake: FORBIDDEN, path: FORBIDDEN, api: FORBIDDEN, counters: FORBIDDEN });
}

export function failPath(fixture, error) {
  fixture.answers.path = { reached: false, status: 503, detail: `error trying to reach service: ${error}` };
}

export function callError(cause) {
  return `Internal error occurred: failed calling webhook "validate.widget.example.com": failed to call webhook: Post "https://${HOST}:443/validate?timeout=10s": ${cause}`;
}

/** The operator logs that calls to its webhook have failed for ten minutes. */
export function logFailedCalls(fixture, cause, options = {}) {
  fixture.log(JSON.stringify({ level: 'error', msg: 'Reconciler error', error: callError(cause) }), {
    times: 10,
    ...options,
  });
}

/** Makes the webhook's server an aggregated API instead. `available` is laid over its condition. */
export function serveApi(fixture, available = {}) {
  fixture.remove(fixture.webhooks);
  const condition = { type: 'Available', status: 'True', lastTransitionTime: fixture.ago('10m'), ...available };
  return fixture.add('apiregistration.k8s.io/v1/APIService', undefined, 'v1.stats.example.com', {
    spec: { group: 'stats.example.com', version: 'v1', ...fixture.hook.clientConfig },
    status: { conditions: [condition] },
  });
}

/** Another operator, which logs that the aggregated API fails. */
export function addApiClient(fixture) {
  const { pod } = fixture.operator('gadget');
  const error = `unable to retrieve the complete list of server APIs: ${API}: the server is currently unable to handle the request`;
  fixture.log(JSON.stringify({ level: 'error', msg: error }), { times: 10, pod });
}

export function editedAgo(fixture, object, span) {
  object.metadata.managedFields = [{ manager: 'kubectl', operation: 'Update', time: fixture.ago(span) }];
}

export const REFUSED = { outcome: 'refused', detail: 'connection refused' };
export const TIMEOUT = 'dial tcp 192.0.2.10:9443: i/o timeout';
export const API_UNAVAILABLE = { reached: false, status: 503, detail: 'service unavailable' };

export function loseEndpoints(fixture) {
  fixture.slice.endpoints = [];
}

/** Adds a NetworkPolicy with these ingress rules for every pod of a namespace. */
export function restrictIngress(fixture, ingress, namespace = 'widgets') {
  fixture.add('networking.k8s.io/v1/NetworkPolicy', namespace, 'ingress', {
    spec: { podSelector: {}, policyTypes: ['Ingress'], ingress },
  });
}
