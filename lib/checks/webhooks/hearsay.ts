import { refOf } from '@/lib/snapshot/objects';
import { sum } from '@/lib/text/collections';
import { earliest, MINUTE, toMs } from '@/lib/text/time';
import { count } from '@/lib/text/words';
import { readCallError } from './call-errors';
import { type BackendCheck, callersInWords } from './impact';
import { registrationEvidence } from './registration';
import { currentWitnesses } from './repairs';

/** With every probe passing, only a failure this recent is more than a memory. */
const RECENT_DESPITE_PROBES_MS = 2 * MINUTE;
/** Errors that every call meets, unlike a timeout, which may have struck only a few. */
const CERTAIN =
  /could not find the requested resource|invalid webhook response|json parse error|ClusterIP "None"|unsupported service type|proxyconnect/;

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
  const { why, advice } = readCallError(latest.cause, inspection.endpoints[0]?.port);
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
      summary: advice,
      commands: [
        ...backend.workloads.map((workload) => scene.kubectl.on(workload, 'logs', '--all-containers', '--tail=200')),
        scene.kubectl.show(backend.callers[0].object),
      ],
    },
  };
};
