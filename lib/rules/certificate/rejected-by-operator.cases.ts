import { fires, quiet } from '@/lib/testing';
import { withoutProbes } from '@/lib/testing/backends';
import { installCertificate, manageCertificate } from '@/lib/testing/certificates';
import { addDatabase, DATABASE, logCallToDatabase } from '@/lib/testing/services';
import { DAY, HOUR } from '@/lib/text/time';

const CODE = 'certificate/rejected-by-operator';

const expiredAt = (time, { certificate }) =>
  `x509: certificate has expired or is not yet valid: current time ${time} is after ${certificate.notAfter.toISOString().replace('.000', '')}`;

async function serveDatabase(f, options) {
  const leaf = await f.authority.issue({ dns: [DATABASE], ...options });
  addDatabase(f).pod.spec.volumes.push({ name: 'tls', secret: { secretName: 'db-tls' } });
  f.add('v1/Secret', 'shop', 'db-tls', { data: { 'tls.crt': btoa(leaf.chain) } });
  return leaf;
}

async function lookAhead(f) {
  await installCertificate(f, { age: 3 * DAY, left: 87 * DAY });
  manageCertificate(f);
  f.crashLoop({ reason: 'Completed', exitCode: 0, startedAt: f.ago('6m') });
  const error = expiredAt(f.ago('-2160h'), f.leaf);
  f.log(JSON.stringify({ level: 'error', msg: 'certs are not valid at now + lookahead', error }), {
    previous: true,
    ago: '1m',
  });
}

const LOOKAHEAD = {
  object: { kind: 'Certificate', name: 'serving' },
  severity: 'critical',
  confidence: 'confirmed',
  causedBy: [],
  fix: /lower the lookahead(?!.*Issuing)/s,
};

export default [
  fires(
    CODE,
    "a server's certificate is for another name",
    async (f) => {
      await serveDatabase(f, { dns: ['other.shop.svc'] });
      logCallToDatabase(f, `x509: certificate is valid for other.shop.svc, not ${DATABASE}`);
    },
    {
      object: { kind: 'Secret', name: 'db-tls' },
      confidence: 'confirmed',
      fix: /DNS SAN db.shop.svc.*rollout restart deployment\/db$/s,
    },
  ),
  fires(
    CODE,
    "a server's certificate has expired",
    async (f) => {
      const leaf = await serveDatabase(f, { left: -HOUR });
      logCallToDatabase(f, expiredAt(f.ago('10s'), leaf));
    },
    { object: { kind: 'Secret', name: 'db-tls' }, summary: /expired at/ },
  ),
  quiet(
    CODE,
    'the stored certificate is not the one in the error',
    async (f) => {
      await serveDatabase(f, {});
      logCallToDatabase(f, `x509: certificate is valid for other.shop.svc, not ${DATABASE}`);
    },
    ['reconcile/persistent-error'],
  ),
  fires(CODE, 'more remaining life is demanded than a valid certificate can have', lookAhead, LOOKAHEAD),
  fires(
    CODE,
    'the same in a dump without Secrets',
    async (f) => {
      await lookAhead(f);
      withoutProbes(f);
      f.unread.Secret = 'not-collected';
    },
    LOOKAHEAD,
  ),
  fires(
    CODE,
    'the same while the pod runs between two shutdowns',
    async (f) => {
      await lookAhead(f);
      Object.assign(f.status, { ready: true, state: { running: { startedAt: f.ago('50s') } } });
      f.pod.status.conditions[0].status = 'True';
      f.deployment.status.readyReplicas = 1;
      f.slice.endpoints[0].conditions.ready = true;
    },
    { object: LOOKAHEAD.object, fix: LOOKAHEAD.fix },
  ),
  fires(
    CODE,
    'the same with neither Secrets nor Certificates',
    async (f) => {
      await lookAhead(f);
      Object.assign(f.unread, { Secret: 'forbidden', Certificate: 'forbidden' });
    },
    { object: { kind: 'Deployment' }, confidence: 'likely', fix: LOOKAHEAD.fix },
  ),
];
