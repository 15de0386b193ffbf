import { generateKeys } from '@/e2e/lab/pki';
import { fires, quiet } from '@/lib/testing';
import { editedAgo, HOST } from '@/lib/testing/backends';
import { installCertificate } from '@/lib/testing/certificates';

const CODE = 'certificate/key-mismatch';
const MISMATCH = 'level=error msg="reload failed: tls: private key does not match public key"';

async function replaceKey(f) {
  f.secret.data['tls.key'] = btoa((await f.authority.issue({ dns: [HOST], keys: await generateKeys('rsa') })).key);
}

export default [
  fires(CODE, 'only the key was replaced', replaceKey, {
    object: { kind: 'Secret', name: 'widget-webhook-cert' },
    severity: 'warning',
    confidence: 'confirmed',
    fix: /edit secret\/widget-webhook-cert\n.*rollout restart/,
  }),
  quiet(CODE, 'the key was replaced seconds ago, and the certificate may follow', async (f) => {
    await replaceKey(f);
    editedAgo(f, f.secret, '5s');
  }),
  quiet(CODE, 'both were replaced', (f) => installCertificate(f, {})),
  fires(
    CODE,
    'the key was left out, and the server logs the mismatch',
    (f) => {
      delete f.secret.data['tls.key'];
      f.log(MISMATCH, { times: 4 });
    },
    { confidence: 'likely', object: { kind: 'Secret' } },
  ),
  quiet(
    CODE,
    'the key was left out, and the Secret has changed since the error',
    (f) => {
      delete f.secret.data['tls.key'];
      f.log(MISMATCH, { times: 3, ago: '4m' });
      editedAgo(f, f.secret, '3m');
    },
    ['reconcile/persistent-error'],
  ),
  quiet(
    CODE,
    'the server logs a mismatch, and the pair is seen to match',
    (f) => {
      f.secret.data['tls.key'] = btoa(f.leaf.key);
      f.log(MISMATCH, { times: 4 });
    },
    ['reconcile/persistent-error'],
  ),
];
