import { describe, expect, test } from 'vitest';
import { isPass, judgeAll, matchesAny, rootsOf } from '@/e2e/score/judge';
import { unprovenStaging } from '@/e2e/score/staging';
import { diagnose } from '@/lib/engine/diagnose';
import { settingsFrom } from '@/lib/monitor/source';
import { RULES } from '@/lib/rules';
import { goldenOf } from './golden';
import { loadRecordings } from './recordings';

const settings = settingsFrom({ graceMs: 0 });
const recordings = loadRecordings().map((each) => ({ ...each, report: diagnose(each.snapshot, settings).report }));

describe.each(recordings)('$name', ({ name, snapshot, expectations, report }) => {
  test('every scenario gets its answer', () => {
    expect(judgeAll(expectations, report).filter((mark) => !isPass(mark))).toEqual([]);
  });

  test('what makes each harmless state look alarming was read', () => {
    expect(unprovenStaging(expectations, snapshot)).toEqual([]);
  });

  test('ids, severities, confidences and causes are the golden ones', async () => {
    await expect(goldenOf(report)).toMatchFileSnapshot(`goldens/${name}.txt`);
  });

  test('the order of rules and of objects changes nothing', () => {
    const collections = snapshot.collections.map((each) => ({ ...each, items: each.items.toReversed() }));
    expect(diagnose({ ...snapshot, collections }, settings, RULES.toReversed()).report).toEqual(report);
  });

  test('with the default grace, a young fault is withheld, but nothing else is blamed and nothing broken is healthy', () => {
    const patient = diagnose(snapshot, settingsFrom({})).report;
    const ids = report.findings.map(({ id }) => id);
    const broken = report.findings.filter(({ severity }) => severity !== 'info').map(({ operator }) => operator);
    const roots = patient.findings.filter(({ causedBy, severity }) => causedBy.length === 0 && severity !== 'info');
    const trueRoots = report.findings.filter(({ causedBy }) => causedBy.length === 0).map(({ id }) => id);
    expect({
      unknownIds: patient.findings.map(({ id }) => id).filter((id) => !ids.includes(id)),
      otherRoots: roots.map(({ id }) => id).filter((id) => !trueRoots.includes(id)),
      healthy: patient.operators
        .filter(({ id, status }) => status === 'healthy' && broken.includes(id))
        .map(({ id }) => id),
    }).toEqual({ unknownIds: [], otherRoots: [], healthy: [] });
  });
});

test("no scenario's expected fix would also accept more than a tenth of all fixes", () => {
  const fixes = recordings
    .flatMap(({ expectations, report }) => expectations.flatMap((each) => rootsOf(each, report)))
    .map(({ fix }) => [fix.summary, ...fix.commands]);
  const isLoose = ({ code, fix = [] }) =>
    code && fixes.filter((texts) => fix.every((pattern) => matchesAny(pattern, texts))).length > fixes.length / 10;
  const scenarios = recordings.flatMap(({ expectations }) => expectations);
  expect(scenarios.filter(({ roots }) => roots.some(isLoose)).map(({ id }) => id)).toEqual([]);
});
