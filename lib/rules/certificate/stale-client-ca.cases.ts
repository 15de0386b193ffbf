import { fires, quiet } from '@/lib/testing';
import { API_UNAVAILABLE, addApiClient, serveApi, withoutProbes } from '@/lib/testing/backends';
import { UNKNOWN_AUTHORITY } from '@/lib/testing/certificates';

const CODE = 'certificate/stale-client-ca';

function rejectApiServer(f) {
  f.log(
    `E0101 00:00:00.000000       1 authentication.go:62] Unable to authenticate the request due to an error: ${UNKNOWN_AUTHORITY}`,
    { times: 10 },
  );
}

const badStatus = (code) => ({
  status: 'False',
  reason: 'FailedDiscoveryCheck',
  message: `failing or missing response from https://192.0.2.10:9443/apis: bad status from https://192.0.2.10:9443/apis: ${code}`,
});

export default [
  fires(
    CODE,
    'it answers 401, and logs why',
    (f) => {
      serveApi(f, badStatus(401));
      f.answers.api = API_UNAVAILABLE;
      rejectApiServer(f);
    },
    { confidence: 'confirmed', fix: /rollout restart/ },
  ),
  fires(
    CODE,
    'it takes the API server for anonymous',
    (f) => {
      serveApi(f, badStatus(403));
      f.answers.api = API_UNAVAILABLE;
      rejectApiServer(f);
    },
    { confidence: 'likely' },
  ),
  fires(
    CODE,
    'in a dump of a cluster whose check takes any status',
    (f) => {
      serveApi(f);
      withoutProbes(f);
      rejectApiServer(f);
      addApiClient(f);
    },
    { confidence: 'likely' },
  ),
  quiet(
    CODE,
    'some other client has a bad certificate',
    (f) => {
      serveApi(f);
      rejectApiServer(f);
    },
    ['reconcile/persistent-error'],
  ),
];
