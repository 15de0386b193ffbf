import type { Operator } from '@/lib/discovery/inventory';
import type { Ref } from '@/lib/snapshot/objects';
import type { KubeObject } from '@/lib/snapshot/schemas/common';
import type { Code } from './catalogue';
import type { Link } from './links';
import type { Model } from './scene';

export const SIGNALS = ['workload', 'lease', 'webhooks', 'certificates', 'olm', 'reconcile'] as const;
export type Signal = (typeof SIGNALS)[number];
export type Severity = 'critical' | 'warning' | 'info';

export interface Evidence {
  source: string;
  text: string;
  command?: string;
}

export interface Fix {
  summary: string;
  commands: string[];
  /** The object that the commands change. If something else manages it, the fix goes on to say where the change belongs. */
  edits?: KubeObject;
}

/** What one check has to say, before it is linked to the others. */
export interface Draft {
  code: Code;
  /** Where to act. */
  object: Ref;
  /** Tells apart two findings with one code on one object. Never a message or a pod's name. */
  variant?: string;
  operator?: Operator;
  severity: Severity;
  /** Inferred, and not seen. */
  likely?: boolean;
  summary: string;
  impact?: string;
  since?: string;
  evidence: Evidence[];
  fix: Fix;
  /** What does not work because of this. */
  breaks?: Link[];
  /** What would explain this, if it were broken. */
  needs?: Link[];
  /** Normal for a while: it counts once the grace has passed from `since`, or without that from first sight. */
  transient?: boolean;
  /** Reported only beneath a cause. */
  onlyAsSymptom?: boolean;
  /** Signals that it turns red besides its own. */
  alsoAffects?: Signal[];
  /** What to say instead if it turns out to be its own cause. */
  ifDeadlocked?: Pick<Draft, 'code' | 'summary' | 'fix'>;
}

export type Check = (model: Model) => Iterable<Draft>;

/** What a signal says about an operator when no finding speaks for it. */
export interface Baseline {
  status: 'healthy' | 'unknown' | 'none';
  summary: string;
}

export interface SignalChecks {
  checks: Check[];
  baseline(model: Model, operator: Operator): Baseline;
}

/** A code's page in the manual. */
export interface CodeEntry {
  title: string;
  meaning: string;
  impact: string;
  decided: string;
  fix: string;
}
