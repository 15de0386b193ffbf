import { expect, test } from 'vitest';
import { customResource } from './custom';

const parse = (fields) => customResource.parse({ kind: 'Db', metadata: { name: 'main' }, ...fields });

test('the names of TLS Secrets are kept, and credentials that look like names are not', () => {
  const spec = {
    tls: { secretName: 'serving' },
    caSecret: 'authority',
    cache: { secret: 'hunter2' },
    callback: { webhookSecret: 'hunter3' },
  };
  expect(parse({ spec }).tlsSecrets).toEqual(['serving', 'authority']);
});

test('a credential is masked in whichever field of a status it stands', () => {
  const text = 'cannot connect to postgres://app:hunter2@db/app';
  const status = { phase: text, state: text, reason: text, conditions: [{ type: 'Ready', reason: text }] };
  expect(JSON.stringify(parse({ status }))).not.toContain('hunter2');
});
