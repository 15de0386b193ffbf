import { present, unique } from '@/lib/text/collections';
import { aboutObject, format, known, type Parsed } from '../cause';

const GROUP_VERSION = /(?<![\w./-])([a-z\d-]+(?:\.[a-z\d-]+)+)[/ ](v\d+(?:(?:alpha|beta)\d+)?)\b/g;
const NOT_SERVED =
  /^(?<group>[a-z\d.-]+)\/(?<version>v\w+): (?:no matches for|the server could not find the requested resource)/;

function failedDiscovery(rest: string): Parsed | undefined {
  const { group, version } = NOT_SERVED.exec(rest)?.groups ?? {};
  if (group) return { type: 'no-kind', reason: 'no-kind', group, version };
  if (/(?:Got|received) empty response for/.test(rest)) return { type: 'known', reason: 'empty-discovery' };
  // With a URL in it, the request never got as far as the API server.
  const named = /Get "?https:/.test(rest) ? [] : [...rest.matchAll(GROUP_VERSION)];
  const groupVersions = unique(named.map(([, name, itsVersion]) => `${name}/${itsVersion}`));
  return groupVersions.length > 0 ? { type: 'discovery', reason: 'discovery', groupVersions } : undefined;
}

/** client-go and controller-runtime: discovery, watches, leader election and owner references. */
export const clientGo = [
  format(
    /no matches for kind "(?<kind>\w+)" in (?:version|group) "(?<group>[^"/]+)(?:\/(?<version>[^"]+))?"/,
    ({ kind, group = '', version }) => ({ type: 'no-kind', reason: 'no-kind', kind, group, version }),
  ),
  format(
    /(?:\*(?<version>v\d+(?:(?:alpha|beta)\d+)?)\.\w+: the server )?could not find the requested resource \((?:get|list|post) (?<plural>[a-z\d]+)\.(?<group>[a-z\d.-]+)\)/,
    ({ plural, group = '', version }) => ({ type: 'no-kind', reason: 'no-kind', plural, group, version }),
  ),
  known('no-kind', /no matches for kind|if kind is a CRD|could not find the requested resource/),
  format(
    /(?:complete list of server APIs:|API group resources:|stale GroupVersion discovery:|couldn't get resource list for|failed to (?:get supported resources|discover some groups)[^:]{0,80}:) ?(?<rest>.*)/is,
    ({ rest = '' }) => failedDiscovery(rest),
  ),
  format(
    /(?:(?<named>[a-z\d-]+(?:\.[a-z\d-]+){1,8}\/v\w+)\W{1,4})?(?:the server is )?currently unable to handle the request(?: \(\w+ [a-z]+\.(?<group>[a-z\d.-]+))?/,
    ({ named, group }) => {
      const groupVersions = [named ?? (group && `${group}/`)].filter(present);
      return { type: 'discovery', reason: 'discovery', groupVersions };
    },
  ),
  known('empty-discovery', /(?:Got|received) empty response for/),
  known('cache-sync', /caches? to (?:be )?sync|cache sync|waiting for \S+ Informer to sync/i),
  known('watch-failed', /Failed to (?:watch|list)/i),
  known(
    'watch-closed',
    /very short watch|watch (?:of .{1,200} )?(?:ended with|chan error|channel (?:was )?closed).*/is,
  ),
  known('client-throttling', /(?:client-side throttling|Throttling request took).*/s),
  known('own-rate-limit', /client rate limiter Wait returned an error: rate:.*/s),
  known('deadline', /client rate limiter Wait returned an error/),
  known('outside-cache', /because of unknown namespace for the cache/),
  known('not-in-scheme', /no kind (?:"\w+" )?is registered for/),
  known('gave-up', /terminal error|ignore failed \w+/),
  aboutObject('not-owned', /Object (?<name>\S+) is already owned by another (?<detail>\w+ controller [\w.-]*\w)/),
  known('client-rejected', /Unable to authenticate the request.{0,200}x509.*/is),

  known(
    'lease-error',
    /error retrieving (?:resource|lease) lock|error initially creating (?:leader election record|lease lock)|failed to update (?:lock|lease)\b/i,
  ),
  known('slow-path', /falling back to slow path/),
  known('election-lost', /leader ?election lost|failed to renew lease|Stopped leading|lost (?:the )?leader/i),
  known('election-timing', /(?:leaseDuration|renewDeadline|retryPeriod) must be greater than/),
];
