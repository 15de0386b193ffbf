import { type Causes, findCauses } from '@/lib/causes';
import { runChecks } from '@/lib/checks/run';
import { Model } from '@/lib/checks/scene';
import type { Settings } from '@/lib/config/schema';
import { discover } from '@/lib/discovery/inventory';
import type { Snapshot } from '@/lib/snapshot/snapshot';
import { View } from '@/lib/snapshot/view';
import { finish } from '@/lib/text/collections';
import { findingsOf } from './findings';
import { gapsOf } from './gaps';
import { operatorReport } from './operators';
import type { Report } from './schema';
import { statusOf, worstOf } from './status';

/** A report, and what it was made from: pages take their detail from the scene, and the monitor its reading list. */
export interface Diagnosis {
  report: Report;
  model: Model;
  causes: Causes;
}

/** The whole engine. It is pure: the same snapshot and settings always give the same report. */
export function diagnose(snapshot: Snapshot, settings: Settings): Diagnosis {
  return finish(diagnoseInSteps(snapshot, settings));
}

/** The same, with pauses in which a server can answer its viewers. */
export function* diagnoseInSteps(snapshot: Snapshot, settings: Settings): Generator<void, Diagnosis> {
  const view = new View(snapshot);
  const model = new Model(view, discover(view, settings.config), settings);
  yield;
  const { baselines, crashes } = yield* runChecks(model);
  yield;
  const causes = findCauses(model);
  const findings = findingsOf(model, causes.faults);
  const operators = [...baselines].map(([operator, own]) => operatorReport(model, causes, operator, own));
  // Finding no operator means nothing where there was nowhere to look.
  const isBlind = !model.inventory.workloads.readable || crashes.size > 0;
  const { id, name, source } = snapshot.cluster;
  const report: Report = {
    schemaVersion: 1,
    cluster: { id, name, source },
    asOf: snapshot.asOf,
    status: worstOf([
      ...findings.map(statusOf),
      ...operators.map(({ status }) => status),
      isBlind ? 'unknown' : 'none',
    ]),
    stale: false,
    loading: false,
    operators,
    findings,
    gaps: gapsOf(view, crashes),
  };
  return { report: snapshot.lost ? asStale(report, snapshot.lost) : report, model, causes };
}

/** The last known state. Whatever was wrong is still shown, but the cluster is no longer called healthy. */
export function asStale(report: Report, staleReason: string): Report {
  return { ...report, stale: true, staleReason, status: worstOf([report.status, 'unknown']) };
}

export function asLoading(report: Report): Report {
  return { ...report, loading: true, status: worstOf([report.status, 'unknown']) };
}
