import { hasReason, parseError } from '@/lib/errors/parse';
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
  // Most resources that are not Active are only idle, so that counts only where it names an object that is missing.
  const lacksObject = type === 'Active' && status === 'False' && hasReason(parseError(message ?? ''), 'not-found');
  return {
    source: 'condition',
    name: type,
    value: status,
    tone: lacksObject ? 'bad' : toneOfCondition(condition),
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

const isFine = ({ tone }: Statement) => tone === 'good' || tone === 'resting';

/** A field that stands for the whole resource even beside a phase, unlike `licenceStatus`. */
const MAIN_FIELD = /^(status|(overall|current|printable)\w+)$|health|error|fail|valid/i;

/** Stopped, suspended or finished as a whole. `backupStatus: Completed` does not say so of a resource with a phase. */
function isAtRest(all: Statement[]): boolean {
  const hasPhase = all.some(({ source }) => source === 'phase');
  return all.some(({ tone, source, name }) => {
    if (tone !== 'resting') return false;
    if (source === 'condition') return toneOfState(name) === 'resting';
    return source === 'phase' || (source === 'field' && !hasPhase && MAIN_FIELD.test(name));
  });
}

/** The statement that shows a fault, unless a weightier one says that the resource is fine or at rest. */
function faultAmong(all: Statement[]): Statement | undefined {
  const saysFine = isAtRest(all) || all.some((each) => isFine(each) && isWhole(each));
  const stands = (each: Statement) => {
    const { source, name, value, tone, reason = '', message = '' } = each;
    // Where nothing speaks for the whole, a part that lacks something is all that there is to go by.
    if (tone !== 'bad') return !saysFine && isUnmet(each) && (saysFault(reason) || saysFailure(message));
    if (source === 'phase') return true;
    if (source === 'part') return !saysFine || (/^last\w*(Status|State|Result)$/.test(name) && saysFailure(value));
    if (source === 'field') return !saysFine || MAIN_FIELD.test(name) || saysFailure(value);
    // A controller keeps `Synced=False` current, whenever `Ready` last turned.
    if (speaksForWhole(name) && saysFailure(reason)) return true;
    // What is stopped is not ready, and that is no fault unless the condition names one.
    const namesFault = saysFault(name) || saysFault(reason) || saysFailure(message);
    return (namesFault || !isAtRest(all)) && !all.some((other) => supersedes(other, each));
  };
  const faults = all.filter(stands);
  return faults.find((each) => each.source === 'condition' && isWhole(each)) ?? faults[0];
}

/** A condition that should be True and is not, for a reason that is not known to be harmless. */
function isUnmet({ source, name, value, tone, reason = '' }: Statement): boolean {
  const isOpen = source === 'condition' && !tone && !/^true$/i.test(value);
  return isOpen && toneOfState(name) === 'good' && toneOfState(reason) !== 'resting';
}

function workAmong(all: Statement[]): Statement | undefined {
  const isGood = all.some((each) => each.source === 'condition' && each.tone === 'good' && isWhole(each));
  // A rollout that waits for a person to promote it is still "progressing".
  if (all.some(({ source, value }) => source !== 'part' && /paused|suspended/i.test(value))) return undefined;
  return all.find(({ source, name, tone }) => {
    if (tone !== 'busy') return false;
    if (source === 'condition') return !isGood || name === 'Ready';
    // Of the parts, only a count of what is ready says that the whole is waiting.
    if (source === 'part') return name.includes('/') && !all.some(isFine);
    return source === 'field' ? !all.some((each) => isFine(each) && isWhole(each)) : !isGood;
  });
}

function proofOfHealth(all: Statement[]): Statement | undefined {
  const whole = all.find((each) => isFine(each) && isWhole(each));
  return whole ?? (all.some(isUnmet) ? undefined : all.find(isFine));
}

export function healthOf(resource: CustomResource): Health {
  const { metadata, status } = resource;
  if (!status) return { state: 'blank', detail: 'no status', since: metadata.creationTimestamp };
  const phase = status.phase ?? status.state;
  // Most resources say only this, and thousands are looked at whenever one of them changes.
  const [only, second] = status.conditions;
  if (only?.type === 'Ready' && only.status === 'True' && !second && !phase && !status.signs)
    return { state: 'ok', detail: 'Ready' };

  const all = statementsOf(resource);
  const fault = faultAmong(all);
  if (fault) return decidedBy(resource, 'failing', fault, all);
  const work = workAmong(all);
  if (work) return decidedBy(resource, 'progressing', work, all);
  const proof = proofOfHealth(all);
  if (proof) {
    const isPlain = proof.source === 'condition' && proof.value === 'True';
    return { state: 'ok', detail: phase || (isPlain ? proof.name : proof.detail) };
  }
  // With no word for its state, the explanation is all that there is to go by.
  const why = status.message ?? status.phaseReason ?? status.reason;
  if (why && saysFaultOrWarning(why))
    return decidedBy(resource, 'failing', { source: 'field', name: '', value: why, message: why, detail: why }, all);
  const said = (all.find(({ source }) => source === 'phase') ?? all.find(isUnmet) ?? all[0])?.detail ?? why;
  return { state: 'unknown', detail: said ? `status not understood: ${said}` : 'status not understood' };
}

/** Whether the status itself reports a fault or unfinished work. One that is not understood reports neither. */
export function reportsTrouble({ state }: Health): boolean {
  return state === 'failing' || state === 'progressing';
}
