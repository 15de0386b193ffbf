import pLimit from 'p-limit';
import { stageAll, startLab, until } from '@/e2e/lab';
import type { NamedScenario, Staged } from '@/e2e/lab/scenario';
import type { Diagnosis } from '@/lib/engine/diagnose';
import { checkOnce } from '@/lib/monitor';
import type { Report } from '@/lib/report/schema';
import { groupBy, sortBy } from '@/lib/text/collections';
import { messageOf } from '@/lib/text/words';
import { describeFinding, findingsOf, judgeAll, type Mark, rootsOf } from './judge';
import { withoutPermissionByRbac } from './without-permission';

/** One cluster full of scenarios, and what was made of it. */
export interface LabRun {
  staged: Staged[];
  diagnosis: Diagnosis;
  marks: Mark[];
  /** What still stood after the repairs, if those were asked for. */
  unrepaired: string[];
  /** What went wrong with a permission withheld by RBAC, if that was asked for. */
  lapses: string[];
}

const LABS_AT_ONCE = 3;

export function look(kubeconfig: string): Promise<Diagnosis> {
  return checkOnce({ kubeconfig, graceMs: 0 });
}

async function repair(staged: Staged, report: Report): Promise<void> {
  if (staged.repair !== 'suggested') await staged.repair?.();
  else
    for (const command of rootsOf(staged, report).flatMap(({ fix }) => fix.commands)) await staged.lab.shell(command);
}

async function repairAll(staged: Staged[], report: Report, kubeconfig: string): Promise<string[]> {
  const repairable = staged.filter((one) => one.repair);
  const failures = await pLimit(4).map(repairable, (one) =>
    repair(one, report).then(
      () => [],
      (error) => [`${one.id}: ${messageOf(error)}`],
    ),
  );
  let standing = ['The cluster could not be read after the repairs.'];
  const allClear = async () => {
    const after = (await look(kubeconfig)).report;
    standing = repairable.flatMap((one) =>
      findingsOf(one, after).map((finding) => `${one.id}: ${describeFinding(finding)}`),
    );
    return standing.length === 0;
  };
  await until('the repairs to show', allClear).catch(() => {});
  return [...failures.flat(), ...standing];
}

/** A blind set was staged without sight of the other scenarios, so its names may clash with theirs. */
export function clusterOf({ id, area, alone }: NamedScenario): string {
  return alone ? id : area.startsWith('blind') ? area : 'shared';
}

/** Stages scenarios in one cluster, apart from those that need their own, and reads each cluster as `check` does. */
export function runScenarios(
  scenarios: NamedScenario[],
  options: { seed?: number; repair?: boolean; rbac?: boolean } = {},
): Promise<LabRun[]> {
  return pLimit(LABS_AT_ONCE).map(
    sortBy([...groupBy(scenarios, clusterOf).values()], (group) => -group.length),
    async (group) => {
      const lab = await startLab({ seed: options.seed });
      try {
        const staged = await stageAll(lab, group);
        const diagnosis = await look(lab.kubeconfig);
        const lapses = options.rbac ? await withoutPermissionByRbac(lab, staged, diagnosis) : [];
        const unrepaired = options.repair ? await repairAll(staged, diagnosis.report, lab.kubeconfig) : [];
        return { staged, diagnosis, marks: judgeAll(staged, diagnosis.report), unrepaired, lapses };
      } finally {
        await lab.stop();
      }
    },
  );
}
