import { expect, test } from 'vitest';
import { Fixture } from '@/lib/testing';
import { uninstalled } from '@/lib/testing/resources';
import { resolvedAmong } from './past';

const [START, END] = ['2026-01-01T03:00:00.000Z', '2026-01-01T03:10:00.000Z'];

function reportOf(stage = (_) => {}) {
  const fixture = new Fixture();
  stage(fixture);
  return fixture.diagnose().report;
}

const [crash] = reportOf((f) => f.crashLoop()).findings;
const ended = { finding: crash, from: START, to: END };

test('a fault that has gone is resolved', () => {
  expect(resolvedAmong([ended], reportOf())).toEqual([ended]);
});

test('a fault that gave way to another reading of itself is not resolved', () => {
  const next = reportOf((f) => f.crashLoop({ reason: 'OOMKilled', exitCode: 137 }));
  expect(resolvedAmong([ended, { finding: next.findings[0], from: END }], next)).toEqual([]);
});

test('a fault elsewhere, though it begins as one ends, does not replace it', () => {
  const elsewhere = { ...crash, id: 'other', operator: 'shop/shop', object: { kind: 'Deployment', name: 'shop' } };
  expect(resolvedAmong([ended, { finding: elsewhere, from: END }], reportOf())).toEqual([ended]);
});

test('a fault that can no longer be checked is not resolved', () => {
  const blind = reportOf((f) => Object.assign(f.unread, { Pod: 'forbidden' }));
  expect(resolvedAmong([ended], blind)).toEqual([]);
});

test('a fault that went with its operator is not resolved', () => {
  expect(resolvedAmong([ended], reportOf(uninstalled))).toEqual([]);
});
