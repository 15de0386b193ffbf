import type { Backend } from '@/lib/discovery/backends';
import { refOf } from '@/lib/snapshot/objects';
import { foundValue } from '@/lib/snapshot/snapshot';
import { sum } from '@/lib/text/collections';
import { earliest, MINUTE, toMs } from '@/lib/text/time';
import { count } from '@/lib/text/words';
import type { Model } from '../scene';
import { readCallError, TIMEOUT } from './call-errors';
import { type BackendCheck, registrationsInWords } from './impact';
import type { Inspection } from './inspection';
import { registrationEvidence } from './registration';
import { currentFailedCalls, mayBeBackingOff } from './repairs';
import type { FailedCall } from './witnesses';

/** With every probe passing, only a failure this recent is more than a memory. */
const RECENT_DESPITE_PROBES_MS = 2 * MINUTE;
/** Errors that every call meets, unlike a timeout, which may have struck only a few. */
const CERTAIN =
  /could not find the requested resource|invalid webhook response|rejected our request|json parse error|ClusterIP "None"|unsupported service type|proxyconnect/;
const SHOWN_BY_PROBES = /x509:|no endpoints|not found|no service port|connection refused|HTTP response/;

function slowHandler(port: number | undefined): string {
  return `Our probe gets through at once, so the handler is probably slow: find what it waits for, or raise timeoutSeconds (30 at most). If its log shows no such call, check the firewall from the control plane to TCP ${port} on the pods.`;
}

function isFullyProbed({ path, servers }: Inspection): boolean {
  return path?.state === 'found' && servers.length > 0 && servers.every(({ handshake }) => handshake.state === 'found');
}

/** The current witnesses, less those whose error our probes would have met too. */
export function unrefutedCalls(model: Model, inspection: Inspection): FailedCall[] {
  const failedCalls = currentFailedCalls(model, inspection);
  return isFullyProbed(inspection) ? failedCalls.filter(({ cause }) => !SHOWN_BY_PROBES.test(cause)) : failedCalls;
}

/** Calls fail, and nothing that we can see says why. */
export const witnessedFailures: BackendCheck = (model, inspection) => {
  const { backend, path } = inspection;
  const wasProbed = isFullyProbed(inspection);
  const failedCalls = unrefutedCalls(model, inspection).filter(
    (call) =>
      !(wasProbed && model.age(call.last) >= RECENT_DESPITE_PROBES_MS) ||
      (CERTAIN.test(call.cause) && mayBeBackingOff(model, inspection, call)),
  );
  const times = sum(failedCalls.map((call) => call.times));
  const [latest] = failedCalls;
  if (!latest || (times < 3 && wasProbed) || backend.registrations.every(({ type }) => type === 'api'))
    return undefined;
  const port = inspection.endpoints[0]?.port;
  const { why, advice } = readCallError(latest.cause, port);
  const since = earliest(failedCalls.map(({ first }) => first));
  // A burst that was over within the grace, as during a restart, is no fault.
  if (toMs(latest.last) - toMs(since) < model.settings.graceMs) return undefined;
  const isSlow = TIMEOUT.test(latest.cause) && path && foundValue(path)?.reached;
  const [first, ...rest] = backend.registrations.filter((registration) =>
    failedCalls.some(({ registrations }) => registrations?.includes(registration)),
  );
  const failing: Backend = first ? { ...backend, registrations: [first, ...rest] } : backend;
  const [{ object }] = failing.registrations;
  return {
    code: 'webhook/calls-failing',
    object: refOf(object),
    variant: backend.key,
    severity: wasProbed && !CERTAIN.test(latest.cause) ? 'warning' : undefined,
    likely: true,
    summary: `Calls to ${registrationsInWords(failing)} have failed ${count(times, 'time')}: ${why}.`,
    since,
    evidence: [registrationEvidence(model, failing)],
    fix: {
      summary: isSlow ? slowHandler(port) : advice,
      commands: [
        ...backend.workloads.map((workload) => model.kubectl.on(workload, 'logs', '--all-containers', '--tail=200')),
        model.kubectl.show(object),
      ],
    },
  };
};
