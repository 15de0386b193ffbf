import { format, known, targetOf } from '../cause';

/** The kubelet, container runtimes, registries and the scheduler. */
export const kubelet = [
  format(
    /couldn't find key (?<key>\S+) in (?<type>Secret|ConfigMap) (?<name>[\w./-]*\w)/,
    ({ key, type = '', name = '' }) => ({
      type: 'object',
      reason: 'key-missing',
      target: targetOf(type, name),
      detail: key,
    }),
  ),
  known('named-user', /runAsNonRoot and image has non-numeric user/),
  known('runs-as-root', /runAsNonRoot and image will run as root|runAsUser breaks non-root policy/),
  known('tiny-memory-limit', /memory limit too low|container init was OOM-killed/i),
  known('no-profile', /(?:seccomp|apparmor).*/is, 'start'),
  known('no-pod-address', /assign an IP|no (?:available )?IP addresses|allocate for range|range is full/i, 'start'),
  known('network-plugin', /network plugin|set ?up network for sandbox|\bcni\b/i, 'start'),
  known('multi-attach', /Multi-Attach error/),
  known('volume-key', /references non-existent (?:secret|config) key/),
  known('host-path', /hostPath type check failed/),
  known('no-csi-driver', /not found in the list of registered CSI drivers/),

  known('pull-rate-limit', /(?:toomanyrequests|rate limit).*/is, 'pull'),
  known('pull-platform', /(?:no match for platform|no matching manifest).*/is, 'pull'),
  known(
    'pull-denied',
    /(?:unauthorized|access denied|authorization failed|authentication required|403 Forbidden).*/is,
    'pull',
  ),
  known('pull-not-found', /(?:"[^"\s]{1,400}" )?not found|manifest unknown/i, 'pull'),
  known('pull-untrusted', /x509.*/s, 'pull'),
  known(
    'pull-unreachable',
    /(?:lookup \S+|dial tcp|i\/o timeout|no such host|connection refused|unreachable|deadline exceeded).*/is,
    'pull',
  ),
  known('pull-bad-name', /invalid reference|InvalidImageName/i, 'pull'),

  known('no-capacity', /Insufficient [\w./-]+|Too many pods/),
  known('claim-unbound', /unbound (?:immediate )?PersistentVolumeClaims?/),
  known('volume-zone', /volume node affinity conflict/),
  known('anti-affinity', /anti-affinity rules|topology spread constraints/),
  known('node-selector', /didn't match (?:Pod's )?node (?:affinity|selector)|pod affinity rules/),
  known('host-port', /didn't have free ports/),
  known('taint', /had (?:untolerated )?taints?|node\(s\) were unschedulable/),
];
