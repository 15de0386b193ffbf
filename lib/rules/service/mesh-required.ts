import { hasReason } from '@/lib/errors/parse';
import { exemptPort } from '@/lib/fixes/mesh';
import { nodeOf } from '@/lib/graph/nodes';
import { destinationOf, serverAt } from '@/lib/model/errors/destinations';
import { isInMesh, meshOn } from '@/lib/model/pods/mesh';
import { ownerOfPod } from '@/lib/model/pods/owners';
import { refOf, titleOf } from '@/lib/snapshot/objects';
import { defineRule } from '../rule';
import { causeOf, onReachedErrors, reporterOf } from '../subjects';

export default defineRule({
  code: 'service/mesh-required',
  signal: 'reconcile',
  docs: {
    title: 'A service mesh refuses an operator',
    meaning:
      'A pod that an operator calls accepts only clients with a mesh identity, and the operator runs outside the mesh.',
    impact: 'Its connections are reset, while both look healthy.',
    decided:
      "The address in the error is followed to a ready pod, whose proxy has a strict policy for that port. The operator's pod has no proxy.",
    fix: 'Add the operator to the mesh, or exempt the port.',
  },
  ...onReachedErrors,

  check({ error }, model) {
    const client = error.reporter?.pod;
    const isCutOff = hasReason(error.causes, 'reset', 'connection-lost', 'no-names', 'client-certificate');
    const destination = client && isCutOff && !isInMesh(client) ? destinationOf(model, error) : undefined;
    const server = destination && serverAt(model, destination);
    const mesh = server && meshOn(model, server);
    if (!server || !mesh?.demand) return undefined;
    const owner = ownerOfPod(model, server.pod);
    const variant = String(server.port);
    return {
      ...causeOf(error),
      at: nodeOf('reachable', owner, `mesh ${variant}`),
      object: refOf(mesh.demand.policy ?? owner),
      variant,
      owner,
      server,
      mesh,
      demand: mesh.demand,
    };
  },

  describe({ error, owner, server: { pod, port }, mesh, demand }, model) {
    const fix = exemptPort(model, mesh, pod, port);
    return {
      headline: `${owner.metadata.name}: the ${mesh.name} turns away clients outside the mesh`,
      summary: `The ${mesh.name} of ${titleOf(owner)} demands mutual TLS on port ${port}, and ${reporterOf(error)} is not in the mesh.`,
      evidence: [error.evidence(), model.fact(demand.policy ?? pod, `${demand.text}.`)],
      fix: { ...fix, summary: `Add ${reporterOf(error)} to the mesh. Or: ${fix.summary}` },
    };
  },
});
