import { parseArgs } from 'node:util';
import { loadScenarios } from '@/e2e/lab';
import { saveRecording } from '@/e2e/replay/recordings';
import { describeFinding, isPass } from '@/e2e/score/judge';
import { clusterOf, type LabRun, runScenarios } from '@/e2e/score/run';
import { tableOf } from '@/e2e/score/table';
import { withoutPermission } from '@/e2e/score/without-permission';
import { snapshotFileOf } from '@/lib/monitor';
import { runScript, seedFrom } from './script';

const flag = { type: 'boolean' } as const;

function record({ staged, diagnosis }: LabRun): void {
  const [name = 'shared'] = staged.map(clusterOf);
  const expectations = staged.map(({ lab, ...expectation }) => expectation);
  saveRecording(name, snapshotFileOf(diagnosis), expectations);
}

await runScript(async () => {
  const { values, positionals } = parseArgs({
    options: { seed: { type: 'string' }, repair: flag, permissions: flag, rbac: flag, record: flag, verbose: flag },
    allowPositionals: true,
  });
  const chosen = await loadScenarios(positionals);
  if (values.record && values.seed) throw new Error('--record takes no seed: the goldens hold names.');
  // A recording holds a whole cluster, so all that shares one with a chosen scenario is staged too.
  const clusters = chosen.map(clusterOf);
  const scenarios = values.record
    ? (await loadScenarios()).filter((each) => clusters.includes(clusterOf(each)))
    : chosen;
  const runs = await runScenarios(scenarios, {
    seed: seedFrom(values.seed),
    repair: values.repair,
    rbac: values.rbac,
  });
  if (values.record) runs.forEach(record);
  const marks = runs.flatMap((run) => run.marks);
  const unrepaired = runs.flatMap((run) => run.unrepaired);
  const lapses = runs.flatMap(({ staged, diagnosis, lapses: byRbac }) => [
    ...byRbac,
    ...(values.permissions ? withoutPermission(staged, diagnosis) : []),
  ]);

  for (const finding of values.verbose ? runs.flatMap(({ diagnosis }) => diagnosis.report.findings) : []) {
    const isRoot = finding.causedBy.length === 0;
    console.log(`${isRoot ? '' : '    '}${finding.severity} ${describeFinding(finding)}`);
    if (isRoot) console.log([finding.fix.summary, ...finding.fix.commands].map((line) => `  > ${line}`).join('\n'));
  }
  for (const { id, verdict, problems } of marks.filter((mark) => mark.verdict !== 'right')) {
    console.log([`${id}: ${verdict}`, ...problems].join('\n    '));
  }
  console.log(`\n${tableOf(marks)}\n`);
  if (values.repair) console.log([`Left after the repairs: ${unrepaired.length}`, ...unrepaired].join('\n    '));
  if (values.permissions || values.rbac)
    console.log([`Lapses with a permission taken away: ${lapses.length}`, ...lapses].join('\n    '));
  process.exitCode = marks.every(isPass) && unrepaired.length + lapses.length === 0 ? 0 : 1;
});
