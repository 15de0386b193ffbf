import { describe, expect, test } from 'vitest';
import { isPass, judgeAll } from '@/e2e/score/judge';
import { settingsFrom } from '@/lib/monitor/source';
import { diagnose } from '@/lib/report/diagnose';
import { goldenOf } from './golden';
import { loadRecordings } from './recordings';

describe.each(loadRecordings())('$name', ({ name, snapshot, expectations }) => {
  const { report } = diagnose(snapshot, settingsFrom({ graceMs: 0 }));

  test('every scenario gets its answer', () => {
    expect(judgeAll(expectations, report).filter((mark) => !isPass(mark))).toEqual([]);
  });

  test('ids, severities, confidences and causes are the golden ones', async () => {
    await expect(goldenOf(report)).toMatchFileSnapshot(`goldens/${name}.txt`);
  });
});
