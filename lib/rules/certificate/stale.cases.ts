import { createAuthority } from '@/e2e/lab/pki';
import { fires, quiet } from '@/lib/testing';
import {
  API_UNAVAILABLE,
  addApiClient,
  editedAgo,
  FORBIDDEN,
  HOST,
  logFailedCalls,
  serveApi,
  withoutProbes,
} from '@/lib/testing/backends';
import { UNKNOWN_AUTHORITY } from '@/lib/testing/certificates';
import { HOUR } from '@/lib/text/time';

const CODE = 'certificate/stale';

/** Renews the CA, the Secret and the caBundle an hour ago. The pod, five hours old, serves what it did. */
async function rotate(f) {
  const authority = await createAuthority('widget-ca', { age: HOUR });
  const leaf = await authority.issue({ dns: [HOST], age: HOUR });
  Object.assign(f.secret.data, { 'tls.crt': btoa(leaf.chain), 'tls.key': btoa(leaf.key), 'ca.crt': authority.bundle });
  f.hook.clientConfig.caBundle = authority.bundle;
}

export default [
  fires(CODE, 'served against stored', rotate, {
    confidence: 'confirmed',
    summary: /another CA of the same name.*is good/,
    fix: /rollout restart/,
  }),
  fires(
    CODE,
    'with Secrets unread, the pod is older than the CA',
    async (f) => {
      await rotate(f);
      f.unread.Secret = 'forbidden';
    },
    { confidence: 'likely' },
  ),
  fires(
    CODE,
    "with no handshake, by a caller's errors",
    async (f) => {
      await rotate(f);
      withoutProbes(f);
      logFailedCalls(f, UNKNOWN_AUTHORITY);
    },
    { confidence: 'likely', causedBy: [] },
  ),
  fires(
    CODE,
    'with no handshake, by the body of a 503',
    async (f) => {
      await rotate(f);
      serveApi(f);
      Object.assign(f.answers, {
        handshake: FORBIDDEN,
        api: { ...API_UNAVAILABLE, detail: `error trying to reach service: ${UNKNOWN_AUTHORITY}` },
      });
    },
    { confidence: 'likely' },
  ),
  fires(
    CODE,
    "in a dump with no Secrets, by the server's log and a client's",
    async (f) => {
      await rotate(f);
      serveApi(f);
      withoutProbes(f);
      f.unread.Secret = 'not-collected';
      f.log('2026/01/01 00:00:00 http: TLS handshake error from 192.0.2.1:4312: remote error: tls: bad certificate', {
        times: 10,
      });
      addApiClient(f);
    },
    { confidence: 'likely', causedBy: [] },
  ),
  quiet(CODE, 'the kubelet has not refreshed the mount yet', async (f) => {
    await rotate(f);
    editedAgo(f, f.secret, '40s');
  }),
  quiet(CODE, 'a pod that is older than its Secret, and nothing fails', async (f) => {
    await rotate(f);
    withoutProbes(f);
  }),
];
