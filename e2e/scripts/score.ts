import { parseArgs } from 'node:util';
import { loadScenarios } from '@/e2e/lab';
import { deprive } from '@/e2e/score/deprivation';
import { describeFinding, isPass } from '@/e2e/score/judge';
import { tableOf } from '@/e2e/score/table';
import { runTrials } from '@/e2e/score/trial';
import { runScript, seedFrom } from './script';

const flag = { type: 'boolean' } as const;

await runScript(async () => {
  const { values, positionals } = parseArgs({
    options: { seed: { type: 'string' }, repair: flag, permissions: flag, rbac: flag, verbose: flag },
    allowPositionals: true,
  });
  const trials = await runTrials(await loadScenarios(positionals), {
    seed: seedFrom(values.seed),
    repair: values.repair,
    rbac: values.rbac,
  });
  const marks = trials.flatMap((trial) => trial.marks);
  const unrepaired = trials.flatMap((trial) => trial.unrepaired);
  const lapses = trials.flatMap(({ staged, diagnosis, lapses: byRbac }) => [
    ...byRbac,
    ...(values.permissions ? deprive(staged, diagnosis) : []),
  ]);

  for (const finding of values.verbose ? trials.flatMap(({ diagnosis }) => diagnosis.report.findings) : []) {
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
