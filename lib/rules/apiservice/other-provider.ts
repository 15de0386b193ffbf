import { mainImageOf } from '@/lib/discovery/names';
import { nodeOf } from '@/lib/graph/nodes';
import { inspections } from '@/lib/model/webhooks/inspection';
import { Kinds } from '@/lib/snapshot/kinds';
import { refOf, titleOf } from '@/lib/snapshot/objects';
import { defineRule } from '../rule';

export default defineRule({
  code: 'apiservice/other-provider',
  signal: 'webhooks',
  docs: {
    title: 'Another product answers this API',
    meaning: 'An operator needs to serve an API itself, and the APIService points at the Service of something else.',
    impact: "Every availability check passes, and the operator's own requests get another product's answers.",
    decided:
      "The product table says which API the operator serves; the APIService's Service does not lead to its server.",
    fix: 'A cluster has room for one provider of each API. Choose one, and point the APIService at it.',
  },
  on: (model) =>
    model.inventory.operators.flatMap((operator) =>
      operator.products.flatMap(({ servesApi }) => (servesApi ? { operator, ...servesApi } : [])),
    ),

  check({ operator, apiService: name, image }, model) {
    const server = model.inventory.workloads
      .in(operator.namespace)
      .find((workload) => new RegExp(image).test(`${mainImageOf(workload)} ${workload.metadata.name}`));
    const registered = model.view.find(Kinds.ApiService, undefined, name);
    const target = registered?.spec.service;
    if (!server || !registered || !target) return undefined;
    const behind =
      inspections(model).find(({ apis }) => apis.some(({ registration }) => registration.object === registered))
        ?.backend.workloads ?? [];
    const isAnothers = target.namespace !== operator.namespace || (behind.length > 0 && !behind.includes(server));
    return isAnothers
      ? {
          at: nodeOf('valid', registered),
          object: refOf(registered),
          severity: 'warning',
          registered,
          server,
          service: `${target.namespace}/${target.name}`,
        }
      : undefined;
  },

  describe: ({ operator, apiService: name, registered, server, service }, model) => ({
    headline: `${name}: served by ${service}, and not by ${operator.name}`,
    summary: `APIService ${name} points at Service ${service}, so requests meant for ${titleOf(server)} are answered by another product.`,
    evidence: [
      model.fact(registered, `spec.service: ${service}`),
      model.fact(server, 'It is there to serve this API, and nothing sends it requests.'),
    ],
    fix: {
      summary:
        'A cluster has room for one provider of this API. Choose one and point the APIService at it; whatever relies on the other then stops working.',
      commands: [model.kubectl.run(operator.namespace, 'get', 'services'), model.kubectl.on(registered, 'edit')],
      edits: registered,
    },
  }),
});
