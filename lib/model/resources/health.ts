import {
  saysFailure,
  saysFault,
  saysFaultOrWarning,
  speaksForWhole,
  type Tone,
  toneOfCondition,
  toneOfState,
} from '@/lib/knowledge/status-words';
import { describeCondition } from '@/lib/snapshot/objects';
import type { Condition } from '@/lib/snapshot/schemas/common';
import type { CustomResource } from '@/lib/snapshot/schemas/custom';
import { type Sign, toneOfSign } from '@/lib/snapshot/schemas/custom-status';
import { present, unique } from '@/lib/text/collections';
import { latest, toMs } from '@/lib/text/time';

/** What a resource's own status says. */
export interface Health {
  /** `progressing` is work under way, and `unknown` a status that is not understood. */
  state: 'ok' | 'failing' | 'progressing' | 'unknown' | 'blank';
  detail: string;
  since?: string;
  /** The operator's own words for what is wrong, the most telling first. */
  messages?: string[];
}

/** One thing that a status says: a condition, the phase, or another field. */
export interface Statement {
  source: 'condition' | 'nested' | 'phase' | 'field' | 'part';
  /** The type of a condition, or the path of a field. */
  name: string;
  value: string;
  tone?: Tone;
  reason?: string;
  message?: string;
  detail: string;
  since?: string;
}

function ofCondition(condition: Condition): Statement {
  const { type, status, reason, message, lastTransitionTime, lastUpdateTime } = condition;
  return {
    source: 'condition',
    name: type,
    value: status,
    tone: toneOfCondition(condition),
    reason,
    message,
    detail: describeCondition(condition),
    since: lastTransitionTime ?? lastUpdateTime,
  };
}

function ofSign(sign: Sign): Statement {
  const { path = '', type, value = '', reason, message, since, isPart } = sign;
  if (type !== undefined) {
    const statement = ofCondition({ type, status: value, reason, message, lastTransitionTime: since });
    return { ...statement, source: 'nested', detail: `${path}: ${statement.detail}` };
  }
  const detail = [path, value, message].filter(present).join(': ');
  return { source: isPart ? 'part' : 'field', name: path, value, tone: toneOfSign(sign), message: detail, detail };
}

export function statementsOf({ status }: CustomResource): Statement[] {
  if (!status) return [];
  // Where a type repeats, the list is a history, and its last entry is the present.
  const conditions = [...new Map(status.conditions.map((condition) => [condition.type, condition])).values()];
  const why = status.message ?? status.phaseReason ?? status.reason;
  const phases = (['phase', 'state'] as const).flatMap((name): Statement[] => {
    const value = status[name];
    if (!value) return [];
    const detail = [value, why].filter(Boolean).join(': ');
    return [{ source: 'phase', name, value, tone: toneOfState(value), message: detail, detail }];
  });
  return [...conditions.map(ofCondition), ...phases, ...(status.signs ?? []).map(ofSign)];
}

/** The health that one statement decides, with the messages of the others that are not fine. */
export function decidedBy(resource: CustomResource, state: Health['state'], by: Statement, all: Statement[]): Health {
  const isCondition = by.source === 'condition' || by.source === 'nested';
  const others = all.filter(({ source, tone }) => tone === 'bad' || tone === 'busy' || source === 'phase');
  return {
    state,
    detail: by.detail,
    since: isCondition ? by.since : latest(resource.metadata.managedFields.map(({ time }) => time)),
    messages: unique([by, ...others].map(({ message }) => message).filter(present)),
  };
}

const SUCCESS = /^(Reconciled|(Reconcile)?Succe(ss|ssful|eded))$/i;

/** Some operators never clear a bad condition. `Available` alone does not outdate one: it can hold beside a real fault. */
function supersedes({ source, name, tone, reason = '', since }: Statement, trouble: Statement): boolean {
  const saysAllIsWell = /^ready$/i.test(name) || (speaksForWhole(name) && SUCCESS.test(reason));
  return source === 'condition' && saysAllIsWell && tone === 'good' && toMs(since) > toMs(trouble.since);
}

const isWhole = ({ source, name }: Statement) =>
  source === 'condition' ? speaksForWhole(name) : source === 'phase' || source === 'field';

/** The statement that shows a fault, unless a weightier one says that the resource is fine or at rest. */
function faultAmong(all: Statement[]): Statement | undefined {
  const isResting = all.some(({ tone, source }) => tone === 'resting' && source !== 'part' && source !== 'nested');
  const isFine = isResting || all.some((each) => each.tone === 'good' && isWhole(each));
  const isAtRest = all.some(
    (each) =>
      each.tone === 'resting' &&
      (each.source === 'condition'
        ? /^true$/i.test(each.value) && toneOfState(each.name) === 'resting'
        : each.source === 'phase' || (each.source === 'field' && !isFineElsewhere(all))),
  );
  const stands = (each: Statement) => {
    if (each.source === 'part') return !isFine || /^last\w*(Status|State|Result)$/.test(each.name);
    if (each.source === 'phase' || each.source === 'field') return true;
    // What is stopped is not ready, and that is no fault unless the condition names one.
    const namesFault = saysFault(each.name) || saysFault(each.reason ?? '') || saysFailure(each.message ?? '');
    return (namesFault || !isAtRest) && !all.some((other) => supersedes(other, each));
  };
  const faults = all.filter((each) => each.tone === 'bad' && stands(each));
  return faults.find((each) => each.source === 'condition' && isWhole(each)) ?? faults[0];
}

/** A field such as `backupStatus: Completed` does not put at rest a resource that has a phase of its own. */
const isFineElsewhere = (all: Statement[]) => all.some(({ source }) => source === 'phase');

export function healthOf(resource: CustomResource): Health {
  const { metadata, status } = resource;
  if (!status) return { state: 'blank', detail: 'no status', since: metadata.creationTimestamp };
  const all = statementsOf(resource);
  const fault = faultAmong(all);
  if (fault) return decidedBy(resource, 'failing', fault, all);

  const phase = all.find(({ source }) => source === 'phase');
  const good = all.find((each) => each.source === 'condition' && each.tone === 'good' && isWhole(each));
  const fine = all.filter(({ tone }) => tone === 'good' || tone === 'resting');
  const isBusy = ({ source, name, tone }: Statement) => {
    if (tone !== 'busy') return false;
    if (source === 'condition') return !good || name === 'Ready';
    if (source === 'part') return fine.length === 0 && name.includes('/');
    return source === 'field' ? !fine.some(isWhole) : !good;
  };
  const busy = all.find(isBusy);
  if (busy) return decidedBy(resource, 'progressing', busy, all);
  if (fine[0]) return { state: 'ok', detail: phase?.value ?? good?.name ?? fine[0].detail };

  // With no word for its state, the explanation is all that there is to go by.
  const why = status.message ?? status.phaseReason ?? status.reason;
  const unmet = all.find(({ source, value, name, reason = '' }) => {
    return source === 'condition' && /^false$/i.test(value) && toneOfState(name) === 'good' && saysFault(reason);
  });
  if (unmet) return decidedBy(resource, 'failing', unmet, all);
  if (why && saysFaultOrWarning(why))
    return decidedBy(resource, 'failing', { source: 'field', name: '', value: why, message: why, detail: why }, all);
  // `Degraded=False` is all that some operators say of a resource that is well.
  const denial = all.find(({ source, name, value }) => source === 'condition' && saysFault(name) && value === 'False');
  if (denial && !phase) return { state: 'ok', detail: denial.detail };
  const said = (phase ?? all[0])?.detail ?? why;
  return { state: 'unknown', detail: said ? `status not understood: ${said}` : 'status not understood' };
}

/** Whether the status itself reports a fault or unfinished work. One that is not understood reports neither. */
export function reportsTrouble({ state }: Health): boolean {
  return state === 'failing' || state === 'progressing';
}
