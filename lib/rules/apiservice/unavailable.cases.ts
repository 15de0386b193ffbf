import { fires, quiet } from '@/lib/testing';
import { addApiClient, serveApi, withoutProbes } from '@/lib/testing/backends';

const CODE = 'apiservice/unavailable';

export default [
  fires(
    CODE,
    'it says Available and gives 503',
    (f) => {
      serveApi(f);
      f.answers.api = { reached: false, status: 503, detail: 'error trying to reach service: i/o timeout' };
    },
    { summary: /although its APIService says Available/, confidence: 'likely' },
  ),
  fires(
    CODE,
    'beneath a crash',
    (f) => {
      serveApi(f, { status: 'False', reason: 'MissingEndpoints' });
      withoutProbes(f);
      f.crashLoop();
    },
    { causedBy: ['service/no-ready-pod'], confidence: 'confirmed' },
  ),
  fires(
    CODE,
    'from the errors of its clients, where it cannot be asked',
    (f) => {
      serveApi(f);
      withoutProbes(f);
      addApiClient(f);
    },
    { confidence: 'likely', causedBy: [] },
  ),
  quiet(CODE, 'it answers, whatever a client logged before', (f) => {
    serveApi(f);
    addApiClient(f);
  }),
  fires(
    CODE,
    'beneath both a crash and an empty caBundle',
    (f) => {
      serveApi(f, { status: 'False', reason: 'MissingEndpoints' }).spec.caBundle = undefined;
      withoutProbes(f);
      f.crashLoop();
    },
    { causedBy: ['certificate/ca-bundle-empty', 'service/no-ready-pod'] },
  ),
];
