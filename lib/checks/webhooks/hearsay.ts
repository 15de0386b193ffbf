import { refOf } from '@/lib/snapshot/objects';
import { sum } from '@/lib/text/collections';
import { earliest, MINUTE, toMs } from '@/lib/text/time';
import { count, excerpt } from '@/lib/text/words';
import { type BackendCheck, callersInWords } from './impact';
import { registrationEvidence } from './registration';
import { currentWitnesses } from './repairs';

/** What the API server's errors mean, and where to look next. */
const READINGS: [RegExp, string, string][] = [
  [
    /not valid for any names/,
    'what answers presents a certificate with no DNS name, as a mesh proxy does',
    'Look for a service mesh or another proxy in front of the port.',
  ],
  [
    /legacy Common Name/,
    'its certificate has its name only in the Common Name',
    'Reissue the certificate with a DNS SAN.',
  ],
  [
    /certificate is valid for|IP SANs/,
    'its certificate is for another name',
    'Reissue the certificate for the name that is called.',
  ],
  [
    /has expired or is not yet valid/,
    'a certificate in its chain is out of date',
    'Renew the certificate, and restart the pods that serve it.',
  ],
  [
    /unknown authority|parse bytes as PEM/,
    'the caBundle does not vouch for its certificate',
    'Compare the caBundle with the certificate that each pod serves.',
  ],
  [
    /x509:/,
    'its certificate chain cannot be used by a server',
    'Check the key usages and constraints of each certificate in the chain.',
  ],
  [/HTTP response to HTTPS/, 'it speaks plain HTTP', 'Start the server with its certificate, or correct targetPort.'],
  [
    /could not find the requested resource|\b404\b/,
    'the server has no handler at the path that is called',
    'Compare clientConfig.service.path with what this version serves.',
  ],
  [
    /invalid webhook response|json parse error|couldn't get version/,
    'its reply is not a valid review',
    'Check admissionReviewVersions against what this version speaks.',
  ],
  [
    /ClusterIP "None"|unsupported service type/,
    'the API server cannot route to this type of Service',
    'Give it an ordinary ClusterIP Service.',
  ],
  [
    /no endpoints available|service ".*" not found|no service port/,
    'its Service had nothing behind it',
    'Check the Service and its endpoints.',
  ],
  [
    /No agent available/,
    'the control plane has no konnectivity agent to reach the cluster through',
    'Check the konnectivity-agent pods.',
  ],
  [
    /connection refused/,
    'the connection is refused',
    'Check that every pod behind the Service listens on the target port.',
  ],
  [
    /deadline exceeded|timeout|timed out/i,
    'they time out',
    'Check the firewall from the control plane to the pod port, and whether the handler is slow.',
  ],
  [
    /no route to host|connection reset|\bEOF\b/,
    'the connection is cut on the way',
    'Check the network between the control plane and the pod, and any proxy in front of it.',
  ],
];

export function readCallError(cause: string, podPort?: number): { why: string; next: string } {
  const [, why, next] = READINGS.find(([pattern]) => pattern.test(cause)) ?? [];
  return {
    why: why ?? (excerpt(cause) || 'the API server counts them as failed'),
    next:
      (podPort ? next?.replace('the pod port', `TCP ${podPort} on the pods`) : next) ??
      "Read the backend's log, and the API server's.",
  };
}

/** With every probe passing, only a failure this recent is more than a memory. */
const RECENT_DESPITE_PROBES_MS = 2 * MINUTE;
/** Errors that every call meets, unlike a timeout, which may have struck only a few. */
const CERTAIN = /could not find the requested resource|invalid webhook response|json parse error|ClusterIP "None"/;

/** Calls fail, and nothing that we can see says why. */
export const witnessedFailures: BackendCheck = (scene, inspection) => {
  const { backend, path, servers } = inspection;
  const wasProbed =
    path?.state === 'found' && servers.length > 0 && servers.every(({ handshake }) => handshake.state === 'found');
  // Our probes would have shown these if they were still so.
  const isRefuted = (cause: string) =>
    wasProbed && /x509:|no endpoints|not found|no service port|connection refused|HTTP response/.test(cause);
  const witnesses = currentWitnesses(scene, inspection).filter(
    ({ cause, last }) => !isRefuted(cause) && !(wasProbed && scene.age(last) >= RECENT_DESPITE_PROBES_MS),
  );
  const times = sum(witnesses.map((witness) => witness.times));
  const [latest] = witnesses;
  if (!latest || (times < 3 && wasProbed) || backend.callers.every(({ type }) => type === 'api')) return undefined;
  const { why, next } = readCallError(latest.cause, inspection.endpoints[0]?.port);
  const since = earliest(witnesses.map(({ first }) => first));
  // A burst that was over within the grace, as during a restart, is no fault.
  if (toMs(latest.last) - toMs(since) < scene.settings.graceMs) return undefined;
  return {
    code: 'webhook/calls-failing',
    object: refOf(backend.callers[0].object),
    variant: backend.key,
    severity: wasProbed && !CERTAIN.test(latest.cause) ? 'warning' : undefined,
    likely: true,
    summary: `Calls to ${callersInWords(backend)} have failed ${count(times, 'time')}: ${why}.`,
    since,
    evidence: [registrationEvidence(scene, backend)],
    fix: {
      summary: next,
      commands: [
        ...backend.workloads.map((workload) => scene.kubectl.on(workload, 'logs', '--all-containers', '--tail=200')),
        scene.kubectl.show(backend.callers[0].object),
      ],
    },
  };
};
