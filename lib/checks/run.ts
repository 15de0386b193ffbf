import type { Operator } from '@/lib/discovery/inventory';
import { messageOf } from '@/lib/text/words';
import { certificates } from './certificates';
import { type Baseline, SIGNALS, type Signal, type SignalChecks } from './finding';
import { lease } from './lease';
import { olm } from './olm';
import { reconcile } from './reconcile';
import type { Model } from './scene';
import { webhooks } from './webhooks';
import { workload } from './workload';

/** In the order they run: a check can ask what those before it found broken, so likely causes go first. */
const ALL_CHECKS: Record<Signal, SignalChecks> = { workload, lease, certificates, webhooks, olm, reconcile };

export interface Outcome {
  baselines: Map<Operator, Record<Signal, Baseline>>;
  /** What a check threw. Its signal is then unknown, and the other checks still count. */
  crashes: Map<Signal, string>;
}

/** Runs every check, and pauses after each. What they find is left in `scene.drafts`. */
export function* runChecks(model: Model, signals = ALL_CHECKS): Generator<void, Outcome> {
  const crashes = new Map<Signal, string>();
  const guarded = <T>(signal: Signal, work: () => T): T | undefined => {
    try {
      return work();
    } catch (error) {
      crashes.set(signal, messageOf(error));
      return undefined;
    }
  };

  for (const signal of Object.keys(signals) as Signal[]) {
    for (const check of signals[signal].checks) {
      guarded(signal, () => {
        for (const draft of check(model)) model.record(draft);
      });
      yield;
    }
  }

  const incomplete = new Set(crashes.keys());
  const baselineOf = (operator: Operator, signal: Signal): Baseline => {
    const baseline = guarded(signal, () => signals[signal].baseline(model, operator));
    if (baseline && (baseline.status === 'none' || !incomplete.has(signal))) return baseline;
    return { status: 'unknown', summary: `A check failed, which is a bug in opvitals: ${crashes.get(signal)}` };
  };
  const baselines = model.inventory.operators.map((operator) => {
    const own = Object.fromEntries(SIGNALS.map((signal) => [signal, baselineOf(operator, signal)]));
    return [operator, own as Record<Signal, Baseline>] as const;
  });
  return { baselines: new Map(baselines), crashes };
}
