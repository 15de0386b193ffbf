import { generateKeys } from '@/e2e/lab/pki';
import { fires, quiet } from '@/lib/testing';
import { editedAgo, HOST } from '@/lib/testing/backends';
import { installCertificate } from '@/lib/testing/certificates';

const CODE = 'certificate/key-mismatch';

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
];
