import { existsSync, readFileSync } from 'node:fs';
import { afterEach, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { createAuthority, until } from '@/e2e/lab';
import { cleanUp, OPVITALS, start } from '@/e2e/product/run';
import { ApiClient } from '@/lib/cluster/client';
import { ExecPlugin } from '@/lib/cluster/exec-plugin';
import { resolveTarget } from '@/lib/cluster/kubeconfig';
import { shellQuote } from '@/lib/text/shell';
import { apiServer, commandsFor, file, kubeconfig, kubeconfigOf, reply, runBoth, stopServers } from './servers';

const apiVersion = 'client.authentication.k8s.io/v1';
const BOTH_WORK = { kubectl: { code: 0 }, opvitals: { code: 0 } };

let api;
beforeEach(async () => {
  api = await apiServer();
});
afterEach(async () => {
  await cleanUp();
  stopServers();
});

const acceptOnly = (token) => {
  api.answer = ({ headers }, response) => headers.authorization !== `Bearer ${token}` && reply(response, 401);
};
const issue = (status) => `echo '${JSON.stringify({ apiVersion, kind: 'ExecCredential', status })}'`;
const plugin = (script, more = {}) => ({
  exec: { apiVersion, command: 'sh', args: ['-c', script], interactiveMode: 'IfAvailable', ...more },
});
const linesOf = (where) => readFileSync(where, 'utf8').split('\n').filter(Boolean);
const isRunning = (pidFile) => {
  const status = `/proc/${linesOf(pidFile)[0]}/status`;
  return existsSync(status) && !/State:\s+Z/.test(readFileSync(status, 'utf8'));
};
/** util-linux's script gives a command a terminal. */
const onTerminal = (command) => ['script', '-qec', command.map(shellQuote).join(' '), '/dev/null'];

function clientFor(config) {
  const client = new ApiClient(resolveTarget({ kubeconfig: config }, {}));
  onTestFinished(() => client.dropConnections());
  return client;
}

describe('a credential plugin', () => {
  test('shows its prompt while it waits', async () => {
    acceptOnly('t');
    const approval = file('');
    const script = `echo 'Enter the code ABCD' >&2; until [ -s ${approval} ]; do sleep 0.1; done; ${issue({ token: 't' })}`;
    for (const command of Object.values(await commandsFor(kubeconfig(api.cluster, plugin(script))))) {
      file('', approval);
      const { output, exited } = start(command);
      await until('the prompt', () => output.stderr.includes('Enter the code ABCD'));
      file('yes', approval);
      expect((await exited).code).toBe(0);
    }
  });

  test.runIf(process.platform === 'linux')('reads from a terminal, but never under mcp', async () => {
    acceptOnly('typed');
    const told = file('');
    const script = `echo "$KUBERNETES_EXEC_INFO" > ${told}; echo 'Password:' >&2; read token; ${issue({ token: `'$token'` })}`;
    const config = kubeconfig(api.cluster, plugin(script));
    for (const command of Object.values(await commandsFor(config))) {
      const { child, output, exited } = start(onTerminal(command), { input: null });
      await until('the prompt', () => output.stdout.includes('Password:'));
      child.stdin.write('typed\n');
      expect((await exited).code).toBe(0);
      expect(JSON.parse(linesOf(told)[0]).spec.interactive).toBe(true);
    }
    const { exited } = start(onTerminal([...OPVITALS, 'mcp', '--kubeconfig', config]), { input: null });
    expect((await exited).code).toBe(2);
    expect(JSON.parse(linesOf(told)[0]).spec.interactive).toBe(false);
  });

  test.for([
    ['needs a terminal', plugin('true', { interactiveMode: 'Always' }), /terminal/],
    ['is missing', plugin('', { command: 'no-such-login', installHint: 'Ask the platform team' }), /the platform team/],
    ['fails', plugin("echo 'Your session has ended' >&2; exit 3"), /Your session has ended/],
    ['gives no credential', plugin(issue({})), /token or/],
    ['has no command', { exec: { apiVersion } }, /command/],
  ])('that %s is an error that says so', async ([, user, why]) => {
    const stderr = expect.stringMatching(why);
    expect(await runBoth(kubeconfig(api.cluster, user))).toMatchObject({
      kubectl: { code: 1, stderr },
      opvitals: { code: 2, stderr },
    });
  });

  test.runIf(process.platform === 'linux')('is ended at the deadline, and when opvitals is', async () => {
    const pid = file('');
    const stubborn = plugin(`trap '' TERM; echo $$ > ${pid}; exec sleep 600`).exec;
    await expect(new ExecPlugin(stubborn, 3000).credential()).rejects.toThrow('did not finish within 3s');
    await until('the plugin to end', () => !isRunning(pid));

    file('', pid);
    const { opvitals } = await commandsFor(kubeconfig(api.cluster, plugin(`echo $$ > ${pid}; exec sleep 600`)));
    const { stop } = start(opvitals);
    await until('the plugin to start', () => isRunning(pid));
    await stop();
    await until('the plugin to end', () => !isRunning(pid));
  });

  test('is told of the cluster what kubectl tells it', async () => {
    const told = file('');
    const cluster = {
      server: api.cluster.server,
      'certificate-authority': file(api.ca.cert),
      extensions: [{ name: 'client.authentication.k8s.io/exec', extension: { audience: 'east' } }],
    };
    const script = `printf '%s\\n' "$KUBERNETES_EXEC_INFO" >> ${told}; ${issue({ token: 't' })}`;
    expect(await runBoth(kubeconfig(cluster, plugin(script, { provideClusterInfo: true })))).toMatchObject(BOTH_WORK);
    const [control, ours] = linesOf(told).map((line) => JSON.parse(line));
    expect(ours).toEqual(control);
    expect(ours.spec.cluster.config).toEqual({ audience: 'east' });
  });

  test('may give a client certificate', async () => {
    const { cert, key } = await api.ca.issue({ commonName: 'someone', usages: ['client'] });
    const status = { clientCertificateData: cert, clientKeyData: key };
    const output = file({ apiVersion, kind: 'ExecCredential', status });
    expect(await runBoth(kubeconfig(api.cluster, plugin(`cat ${output}`)))).toMatchObject(BOTH_WORK);
    expect(new Set(api.requests.map(({ client }) => client))).toEqual(new Set(['someone']));
  });

  test("runs again after the API server's 401, and not after a backend's", async () => {
    const runs = file('');
    const script = `echo run >> ${runs}; ${issue({ token: `'$(grep -c run ${runs})'` })}`;
    const client = clientFor(kubeconfig(api.cluster, plugin(script)));
    api.answer = ({ url }, response) => url.startsWith('/apis/metrics') && reply(response, 401);
    for (let probe = 0; probe < 3; probe += 1)
      await expect(client.text('/apis/metrics.k8s.io/v1beta1')).rejects.toMatchObject({ status: 401 });
    expect(linesOf(runs)).toHaveLength(1);
    acceptOnly('2');
    await Promise.all(Array.from({ length: 20 }, () => client.text('/api/v1/pods?limit=1')));
    expect(linesOf(runs)).toHaveLength(2);
  });

  test('runs again once its credential has expired', async () => {
    const runs = file('');
    const script = `echo run >> ${runs}; ${issue({ token: 't', expirationTimestamp: new Date().toISOString() })}`;
    const client = clientFor(kubeconfig(api.cluster, plugin(script)));
    await until('a second run', async () => (await client.text('/version')) && linesOf(runs).length > 1);
  });
});

describe('a kubeconfig that changes', () => {
  test('gives its new token, though the current context has changed too', async () => {
    const config = kubeconfig(api.cluster, { token: 'old' });
    const client = clientFor(config);
    acceptOnly('new');
    await expect(client.text('/api/v1/pods?limit=1')).rejects.toThrow('log in again');
    kubeconfigOf({ other: [api.cluster, { token: 'other' }], test: [api.cluster, { token: 'new' }] }, config);
    expect(await client.json('/version')).toEqual({});
  });

  test("never has another server's token sent to this one", async () => {
    const config = kubeconfig(api.cluster, { token: 'old' });
    const client = clientFor(config);
    acceptOnly('elsewhere');
    kubeconfig((await apiServer()).cluster, { token: 'elsewhere' }, config);
    await expect(client.text('/version')).rejects.toThrow('log in again');
  });
});

describe('as with kubectl,', () => {
  test.for([
    ['a tokenFile may end in a newline', () => ({ tokenFile: file('t\n') })],
    ['a tokenFile wins over a token', () => ({ tokenFile: file('t'), token: 'stale' })],
    ['a token wins over a plugin', () => ({ token: 't', ...plugin('exit 1') })],
  ])('%s', async ([, user]) => {
    acceptOnly('t');
    expect(await runBoth(kubeconfig(api.cluster, user()))).toMatchObject(BOTH_WORK);
  });

  test("the system's trust store serves where the kubeconfig has no CA, and only there", async () => {
    const config = kubeconfig({ server: api.cluster.server });
    const bundle = file(api.ca.cert);
    const untrusted = { kubectl: { code: 1 }, opvitals: { code: 2, stderr: expect.stringContaining('not trusted') } };
    expect(await runBoth(config)).toMatchObject(untrusted);
    for (const env of [{ SSL_CERT_FILE: bundle }, { SSL_CERT_DIR: bundle.replace(/\/file$/, '') }])
      expect(await runBoth(config, { env })).toMatchObject(BOTH_WORK);
    const another = { ...api.cluster, 'certificate-authority-data': (await createAuthority('another')).bundle };
    expect(await runBoth(kubeconfig(another), { env: { SSL_CERT_FILE: bundle } })).toMatchObject(untrusted);
  });

  test("an intermediate may be the only CA, and the server's name is still checked", async () => {
    const ca = await api.ca.issue({ commonName: 'intermediate', ca: true });
    const cluster = { ...(await apiServer({ ca })).cluster, 'certificate-authority-data': ca.bundle };
    expect(await runBoth(kubeconfig(cluster))).toMatchObject(BOTH_WORK);
    expect(await runBoth(kubeconfig({ ...cluster, 'tls-server-name': 'another.test' }))).toMatchObject({
      kubectl: { code: 1 },
      opvitals: { code: 2, stderr: expect.stringContaining('not trusted') },
    });
  });

  test('groups, a UID and extras are impersonated, in watches too', async () => {
    const config = kubeconfig(api.cluster, {
      token: 't',
      as: 'someone',
      'as-uid': '42',
      'as-groups': ['sre', 'équipe, b'],
      'as-user-extra': { 'example.com/scopes': ['a', 'b'] },
    });
    await start((await commandsFor(config)).kubectl).exited;
    const client = clientFor(config);
    await client.text('/version');
    await client.open('/api/v1/pods', { query: { watch: true } });
    const [control, ...ours] = api.requests
      .slice(-3)
      .map(({ rawHeaders }) =>
        rawHeaders
          .flatMap((name, at) => (/^impersonate-/i.test(name) ? `${name.toLowerCase()}: ${rawHeaders[at + 1]}` : []))
          .sort(),
      );
    expect(control).toHaveLength(6);
    expect(ours).toEqual([control, control]);
  });
});

test('an OIDC id-token is used until it expires. The error then says what to do, and a renewed one is read', async () => {
  const jwt = (exp) => ['{}', JSON.stringify({ exp }), 'x'].map((part) => Buffer.from(part).toString('base64url'));
  const user = (token) => ({
    'auth-provider': {
      name: 'oidc',
      config: { 'id-token': token, 'refresh-token': 'r', 'client-id': 'c', 'idp-issuer-url': api.cluster.server },
    },
  });
  const config = kubeconfig(api.cluster, user(jwt(1).join('.')));
  const client = clientFor(config);
  await expect(client.text('/version')).rejects.toThrow('any kubectl command on context "test" renews it');
  expect(api.requests).toEqual([]);
  const renewed = jwt(4_000_000_000).join('.');
  acceptOnly(renewed);
  kubeconfig(api.cluster, user(renewed), config);
  await until('the new token', () => client.text('/version'));
  expect(await runBoth(config)).toMatchObject(BOTH_WORK);
});
