import { type Fault, idOf, rankOf, signalOf } from '@/lib/causes/fault';
import { CATALOGUE } from '@/lib/checks/catalogue';
import { managedBy } from '@/lib/checks/provenance';
import type { Model } from '@/lib/checks/scene';
import { keyOf } from '@/lib/snapshot/objects';
import { sortBy, unique } from '@/lib/text/collections';
import { toIso, toMs } from '@/lib/text/time';
import type { Finding } from './schema';
import { causeTrees, membersOf } from './tree';

/** A symptom is silenced with its causes, unless one of them still speaks. */
function silenceOf(model: Model, fault: Fault): Finding['silenced'] {
  const own = model.settings.config.silences.find(
    ({ code, object, until }) =>
      code === fault.code && keyOf(object) === keyOf(fault.object) && toMs(until) > model.now,
  );
  if (own) return { reason: own.reason, until: toIso(toMs(own.until)) };
  const inherited = fault.causes.map((cause) => silenceOf(model, cause));
  return inherited.every(Boolean) ? inherited[0] : undefined;
}

function findingOf(model: Model, fault: Fault): Finding {
  const { code, severity, object, summary, impact, since, evidence, fix } = fault;
  return {
    id: idOf(fault),
    code,
    title: CATALOGUE.get(code)?.title ?? code,
    signal: signalOf(fault),
    severity,
    confidence: fault.likely ? 'likely' : 'confirmed',
    operator: fault.operator?.id ?? null,
    object,
    summary,
    impact,
    since,
    evidence,
    fix: {
      summary: [fix.summary, fix.edits && managedBy(fix.edits)].filter(Boolean).join(' '),
      commands: unique(fix.commands),
    },
    causedBy: fault.causes.map(idOf).sort(),
    silenced: silenceOf(model, fault),
  };
}

/** Worst first, each root followed by its symptoms. Ties go by id, so that nothing moves while it is being read. */
export function inReadingOrder(findings: Finding[]): Finding[] {
  const worstFirst = sortBy(
    findings,
    ({ silenced }) => silenced !== undefined,
    rankOf,
    ({ id }) => id,
  );
  return unique(causeTrees(worstFirst).flatMap(membersOf));
}

export function findingsOf(model: Model, faults: Fault[]): Finding[] {
  return inReadingOrder(faults.map((fault) => findingOf(model, fault)));
}
