import { expect } from 'vitest';
import { createAuthority } from '@/e2e/lab/pki';
import { fires, quiet } from '@/lib/testing';
import { installCertificate } from '@/lib/testing/certificates';

const CODE = 'certificate/untrusted';

export default [
  fires(
    CODE,
    'the Secret has the right CA',
    async (f) => {
      f.hook.clientConfig.caBundle = (await createAuthority('other-ca')).bundle;
    },
    { fix: /the CA under ca\.crt/ },
  ),
  fires(
    CODE,
    'the intermediate is not sent',
    async (f) => {
      await installCertificate(f, {}, await f.authority.issue({ commonName: 'intermediate', ca: true }));
      f.secret.data['tls.crt'] = f.leaf.bundle;
      f.answers.handshake = { outcome: 'tls', chain: f.leaf.cert };
    },
    { fix: /If CN=intermediate is an intermediate/ },
  ),
  quiet(CODE, 'the caBundle holds the leaf itself', (f) =>
    Object.assign(f.hook.clientConfig, { caBundle: f.leaf.bundle }),
  ),
  fires(
    CODE,
    'the pods still serve a certificate of the old CA, which therefore stays in the caBundle',
    async (f) => {
      const [served, authority] = [f.leaf, await createAuthority('new-ca')];
      await installCertificate(f, {}, authority);
      f.secret.data['ca.crt'] = authority.bundle;
      f.leaf = served;
    },
    {
      severity: 'warning',
      fix: expect.toSatisfy((fix) => atob(/"caBundle":"([^"]+)/.exec(fix)[1]).match(/BEGIN/g).length === 2),
    },
  ),
];
