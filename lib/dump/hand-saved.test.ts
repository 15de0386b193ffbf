import yaml from 'js-yaml';
import { describe, expect, test } from 'vitest';
import { readFiles, readOne } from '@/e2e/dump/files';
import { listOf, toYaml } from '@/e2e/dump/layouts';
import { sampleCluster } from '@/e2e/dump/sample';
import { keyOf } from '@/lib/snapshot/objects';
import { InputError } from '@/lib/text/input-error';
import { readDump } from '.';

const objects = sampleCluster().capture.objects;
objects[0].metadata.annotations.note = 'naïve ✓ "quoted" {[';
const list = toYaml(listOf(objects));
const json = JSON.stringify(listOf(objects), undefined, 4);
const utf16 = (text) => Buffer.from(text.replaceAll('\n', '\r\n'), 'utf16le');
const contentsOf = ({ collections, problems }) => ({
  problems,
  objects: Object.fromEntries(collections.flatMap(({ items }) => items.map((item) => [keyOf(item), item]))),
});

const FORMS = {
  'a YAML List': list,
  'a YAML List with indented items': yaml.dump(listOf(objects)),
  'a YAML List in flow style': yaml.dump(listOf(objects), { flowLevel: 1 }),
  'a bare YAML array': toYaml(objects),
  'many documents': `%YAML 1.2\n${objects.map((object) => `--- # next\n${toYaml(object)}...\n`).join('')}`,
  'outputs appended with no separator': objects.map((object) => toYaml(listOf([object]))).join(''),
  'a JSON List on one line': JSON.stringify(listOf(objects)),
  'a bare JSON array': JSON.stringify(objects, undefined, 1),
  'an array of Lists': JSON.stringify(objects.map((object) => listOf([object]))),
  'JSON Lines': objects.map((object) => JSON.stringify(object)).join('\n'),
  'watch events': objects.map((object) => JSON.stringify({ type: 'ADDED', object })).join('\n'),
  KYAML: `---\n${json.replace(/^( *)"(\w+)":/gm, '$1$2:').replace(/([^{[,])\n/g, '$1,\n')}`,
  'typed lists of items without a kind': objects
    .map(({ apiVersion, kind, ...rest }) => toYaml(listOf([rest], kind, apiVersion)))
    .join('---\n'),
  CRLF: list.replaceAll('\n', '\r\n'),
  'a byte order mark': `\ufeff${json}`,
  "PowerShell's UTF-16": utf16(`\ufeff${list}`),
  'big-endian UTF-16': utf16(`\ufeff${list}`).swap16(),
  'a prompt above and below': `[root@bastion ~]# kubectl get all -A -o yaml\n${list}[root@bastion ~]# `,
  'a PowerShell prompt': `PS C:\\Users\\me> kubectl get all -o json\r\n${json}`,
  'warnings above': `Warning: v1 Endpoints is deprecated in v1.33+\nE0131 09:00:00.1 7 memcache.go:287] no: list\n${list}`,
  'pasted from a message': `Here it is:\n\n\`\`\`yaml\n${list.replace(/^(?=.)/gm, '    ')}\`\`\`\nThanks!`,
  "a terminal's colours": list.replace(/^([ -]*)(\w+):/gm, '$1\u001b[36m$2\u001b[0m:'),
};

describe('however it was saved, the same objects are read', () => {
  test.each(Object.keys(FORMS))('%s', async (form) => {
    const expected = contentsOf(await readOne(json));
    expect(Object.keys(expected.objects)).toHaveLength(objects.length);
    expect(contentsOf(await readOne(FORMS[form]))).toEqual(expected);
  });
});

test('an alias may point into an earlier item, as in a dump written by a script', async () => {
  const labels = { app: 'shared' };
  const pods = ['a', 'b'].map((name) => ({ kind: 'Pod', metadata: { namespace: 'n', name, labels } }));
  const [{ items }] = (await readOne(yaml.dump(listOf(pods)))).collections;
  expect(items.map(({ metadata }) => metadata.labels)).toEqual([labels, labels]);
});

test('a log reads the same in UTF-16, and without its mark is named as unread', async () => {
  const pod = { kind: 'Pod', metadata: { namespace: 'n', name: 'web' }, spec: { containers: [{ name: 'app' }] } };
  const log = `${'E0131 09:00:00.000000 1 a.go:1] naïve ✓ failed\n'.repeat(100_000)}panic: the end\n`;
  const read = (content) => readFiles({ 'pod.json': pod, 'web.log': content });
  const digestsOf = ({ probes }) => Object.values(probes).map(({ read }) => JSON.stringify(read));
  const errorsOf = (snapshot) => digestsOf(snapshot).map((digest) => digest.match(/naïve ✓ failed|the end/g));
  const expected = errorsOf(await read(log));
  expect(expected).toEqual([expect.arrayContaining(['naïve ✓ failed', 'the end'])]);
  expect(errorsOf(await read(utf16(`\ufeff${log}`)))).toEqual(expected);
  expect(await read(utf16(log))).toMatchObject({
    problems: [{ what: 'web.log', why: expect.stringMatching(/UTF-16/) }],
  });
});

test('with no kind anywhere, the shape of an item or the name of its file gives one', async () => {
  const metadata = { namespace: 'n', name: 'x' };
  const { collections } = await readFiles({
    'out.json': [{ metadata, spec: { containers: [] } }],
    'serviceaccounts.json': [{ metadata }],
  });
  expect(collections.flatMap(({ kind, items }) => items.map(() => kind))).toEqual(['Pod', 'ServiceAccount']);
});

test.each([
  ['nothing', '', /no Kubernetes object/],
  ["kubectl's table", 'NAME   READY   STATUS\nweb    1/1     Running\n', /a table .*-o yaml/],
  ['other YAML', 'services:\n  web:\n    image: nginx\n', /no Kubernetes object/],
  ['an empty List', toYaml(listOf([])), /no Kubernetes object/],
  ["kubectl's refusal", 'Error from server (Forbidden): pods is forbidden\n', /kubectl said .*pods is forbidden/],
  ['UTF-16 without a mark', utf16(json), /UTF-16 without a byte order mark: save it as UTF-8/],
  ['a picture', Buffer.from('89504e470d0a1a0a0000000d', 'hex'), /not text/],
  ['an xz archive', Buffer.from('fd377a585a000004', 'hex'), /packed with xz.*unpack it first/],
])('%s is refused, with the reason', async (_, content, reason) => {
  const error = await readOne(content).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(reason);
});

test('a path that does not exist, and a time that is none, are named', async () => {
  await expect(readDump('/no/such/dump')).rejects.toThrow(
    'Cannot read /no/such/dump: there is no such file or folder.',
  );
  await expect(readDump('/no/such/dump', { now: 'noon' })).rejects.toThrow('"noon" is not a time');
});
