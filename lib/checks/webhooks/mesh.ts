import { Kinds } from '@/lib/snapshot/kinds';
import { lastEdited, namespaceOf, podStart, refOf, titleOf } from '@/lib/snapshot/objects';
import { foundValue } from '@/lib/snapshot/snapshot';
import { toMs } from '@/lib/text/time';
import { parseCertificates } from '@/lib/x509/certificate';
import { coversHost } from '@/lib/x509/verify';
import { storedFor } from '../certificates/stored';
import type { Model } from '../scene';
import { PLAIN_HTTP } from './call-errors';
import { type BackendCheck, registrationsInWords } from './impact';
import { apiAnswers, type Inspection, type Server } from './inspection';
import { handshakeEvidence } from './listeners';
import { meshOn } from './mesh-proxies';
import { pathEvidence } from './network';
import { lastChangeTo, lastReplacement } from './repairs';

const PROXY_CERTIFICATE = /not valid for any names/;
const PROXY_REFUSAL = /certificate required|connection reset|\bEOF\b|handshake failure/i;

/** When the mesh may last have been told to let this port be: by an edited policy, one for the port, or new pods. */
function lastRelaxed(model: Model, inspection: Inspection, { pod, port }: Server): number {
  const policies = model.view.list(Kinds.PeerAuthentication, namespaceOf(pod)).items;
  const forPort = policies
    .filter(({ spec }) => spec.portLevelMtls[port])
    .map((policy) => toMs(lastEdited(policy)) || 0);
  return Math.max(lastChangeTo(policies), lastReplacement(inspection), ...forPort);
}

/** A proxy alone is no fault. It takes a policy that shuts the API server out, or somebody who saw that happen. */
export const meshInTheWay: BackendCheck = (model, inspection) => {
  const { backend, servers, path, apis } = inspection;
  const server = servers.find((candidate) => meshOn(model, candidate));
  const mesh = server && meshOn(model, server);
  if (!server || !mesh || apiAnswers(inspection)) return undefined;
  const shaken = foundValue(server.handshake);
  const own = (shaken?.outcome === 'tls' ? parseCertificates(shaken.chain) : storedFor(inspection)?.chain)?.[0];
  const ownIsFine = own !== undefined && coversHost(own, backend.host);
  const reply = path && foundValue(path);
  const relaxed = mesh.demand ? 0 : lastRelaxed(model, inspection, server);
  const failedCalls = inspection.failedCalls.filter(({ last }) => !(toMs(last) <= relaxed));
  const errors = [...failedCalls.map(({ cause }) => cause), ...apis.map((api) => foundValue(api.reply)?.detail ?? '')];
  const sawOtherCertificate =
    (!own || own.dnsNames.length > 0) && errors.some((error) => PROXY_CERTIFICATE.test(error));
  const failures = reply ? [reply.reached ? '' : reply.detail] : errors;
  const speaksPlain = shaken?.outcome === 'tls' && failures.some((error) => PLAIN_HTTP.test(error));
  // A caller can meet a reset for many reasons, so its word counts only beside a policy.
  const isTurnedAway = Boolean(reply || mesh.demand) && failures.some((error) => PROXY_REFUSAL.test(error));
  const wasSeen = sawOtherCertificate || speaksPlain || (isTurnedAway && shaken?.outcome !== 'refused');
  // Only an Istio sidecar can answer in the pod's stead; past the other proxies, an answer is the pod's own.
  if (!wasSeen && (!mesh.demand || (reply?.reached && mesh.name !== 'Istio sidecar'))) return undefined;

  const owner = model.inventory.workloads.ownerOf(server.pod) ?? server.pod;
  const deed =
    mesh.name === 'Istio sidecar'
      ? `answers on port ${server.port} ${speaksPlain ? 'in plain HTTP' : 'with its own certificate'}`
      : `shuts the API server out of port ${server.port}`;
  const [[annotation, value] = []] = Object.entries(mesh.exemption);
  return {
    code: 'webhook/mesh-intercepts',
    object: refOf(owner),
    variant: String(server.port),
    likely: !wasSeen,
    summary: `The ${mesh.name} of ${titleOf(owner)} ${deed}, so calls to ${registrationsInWords(backend)} fail${ownIsFine ? '; the stored certificate is fine' : ''}.`,
    since: podStart(server.pod),
    evidence: [
      model.fact(server.pod, `The ${mesh.name} intercepts inbound port ${server.port}.`),
      ...(mesh.demand ? [model.fact(mesh.demand.policy ?? server.pod, mesh.demand.text)] : []),
      ...(ownIsFine && shaken
        ? [
            handshakeEvidence(
              model,
              server,
              `The process itself serves a certificate for ${backend.host}. Port-forward goes around the proxy; the API server does not.`,
            ),
          ]
        : []),
      ...(reply?.reached ? [] : pathEvidence(model, inspection)),
    ],
    fix: {
      summary: `Take port ${server.port} out of the mesh by setting ${annotation} to ${value}. The pods are replaced, and their own TLS still protects the port.`,
      commands: [model.kubectl.merge(owner, { spec: { template: { metadata: { annotations: mesh.exemption } } } })],
      edits: owner,
    },
  };
};
