import { describe, expect, test } from 'vitest';
import { reportSchema } from '@/lib/report/schema';
import { CATALOGUE } from './catalogue';
import { Fixture } from './testing';

const files = Object.entries(import.meta.glob('./**/*.cases.ts', { eager: true }));
const cases = files.flatMap(([, module]) => module.default);

const asMatchers = (expected) =>
  Object.fromEntries(
    Object.entries(expected).map(([field, value]) => [
      field,
      value instanceof RegExp ? expect.stringMatching(value) : value,
    ]),
  );

test('the fixture that every case starts from is healthy in every signal', () => {
  const { report } = new Fixture().diagnose();
  expect(report).toMatchObject({ status: 'healthy', findings: [], gaps: [] });
  expect(
    Object.values(report.operators[0].signals)
      .map(({ status }) => status)
      .join(),
  ).toBe('healthy,healthy,healthy,healthy,none,healthy');
});

describe.each(files)('%s', (_, module) => {
  test.for(module.default.map((each) => [each.code, each.expected ? 'fires' : 'is quiet', each.name, each]))(
    '%s %s: %s',
    async ([code, , , { stage, expected }]) => {
      const fixture = new Fixture();
      await stage(fixture);
      const { report } = fixture.diagnose();
      expect(report.gaps.filter(({ why }) => why.includes('bug in opvitals'))).toEqual([]);
      const found = reportSchema.parse(report).findings.map((finding) => ({
        ...finding,
        causedBy: finding.causedBy.map((id) => id.split(':')[0]),
        fix: [finding.fix.summary, ...finding.fix.commands].join('\n'),
      }));
      const own = found.filter((finding) => finding.code === code);
      if (!expected) return expect(own).toEqual([]);

      expect(found.map((finding) => finding.code)).toContain(code);
      expect(own[0]).toMatchObject(asMatchers(expected));
      for (const { summary, evidence, fix } of report.findings) {
        expect(evidence).not.toEqual([]);
        expect(fix.commands).not.toEqual([]);
        expect([summary, fix.summary, ...fix.commands].join(' ')).not.toMatch(/undefined|\bNaN\b|\[object /);
        for (const command of fix.commands) expect(command).toContain('--context fixture');
      }
    },
  );
});

test('every code has a firing and a quiet case', () => {
  const lacks = (code, firing) => !cases.some((each) => each.code === code && Boolean(each.expected) === firing);
  const codes = [...CATALOGUE.keys()];
  expect({
    notFiring: codes.filter((code) => lacks(code, true)),
    notQuiet: codes.filter((code) => lacks(code, false)),
    unknown: cases.map(({ code }) => code).filter((code) => !CATALOGUE.has(code)),
  }).toEqual({ notFiring: [], notQuiet: [], unknown: [] });
});
