import type { Operator } from '@/lib/discovery/inventory';
import { isRoutine, parseError } from '@/lib/errors/parse';
import { isOngoing, type LogDigest } from '@/lib/logs/digest';
import { knownSignature } from '@/lib/model/errors/streams';
import type { Model } from '@/lib/model/model';
import { logsOf } from '@/lib/model/pods/logs';
import { logProbe } from '@/lib/probes/log';
import { apiPath, Kinds } from '@/lib/snapshot/kinds';
import { namespaceOf } from '@/lib/snapshot/objects';
import { foundValue, isUnread, type Read } from '@/lib/snapshot/snapshot';
import { sortBy } from '@/lib/text/collections';

const TELLING_FIRST = ['ongoing', 'stopped', 'routine'] as const;

function signaturesOf(operator: Operator, digest: LogDigest, isRunning: boolean) {
  const rows = digest.signatures.map((signature) => {
    const { key, level, message, trace, count, first, last, resources } = signature;
    const isNormal = isRoutine(parseError(message)) || knownSignature(operator, message)?.routine;
    const state = TELLING_FIRST[isNormal ? 2 : isRunning && isOngoing(signature, digest) ? 0 : 1];
    return { key, level, message, trace, count, first, last, state, resources: resources.map(({ name }) => name) };
  });
  return sortBy(
    rows,
    ({ state }) => TELLING_FIRST.indexOf(state),
    ({ count }) => -count,
  );
}

/** Each container's log, folded. The run before a crash is listed too, where a check has read it. */
export function logsTab(model: Model, operator: Operator) {
  return logsOf(model, operator).flatMap(({ pod, status, read }) => {
    const where = { namespace: namespaceOf(pod), pod: pod.metadata.name, container: status.name };
    const entry = (previous: boolean, log: Read<LogDigest>) => {
      const digest = foundValue(log);
      return {
        ...where,
        key: [where.pod, where.container, ...(previous ? ['previous'] : [])].join('/'),
        path: `${apiPath(Kinds.Pod, where.namespace, where.pod)}/log`,
        previous,
        unread: isUnread(log) ? { state: log.state, detail: log.detail } : undefined,
        readAt: digest?.readAt,
        from: digest?.from,
        skippedMs: digest?.skippedMs,
        entries: digest?.entries ?? 0,
        signatures: digest ? signaturesOf(operator, digest, !previous && Boolean(status.state.running)) : [],
      };
    };
    const before = model.view.snapshot.probes[logProbe({ ...where, previous: true }).key];
    return [entry(false, read), ...(before ? [entry(true, before.read as Read<LogDigest>)] : [])];
  });
}
