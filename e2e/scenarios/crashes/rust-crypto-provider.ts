import { crashLoop, scenario } from '@/e2e/lab';

const LOG = `2025-03-19T14:37:07.285064Z  INFO stackable_operator::utils::logging: Starting Stackable Operator for Apache Superset
2025-03-19T14:37:07.285095Z  INFO stackable_operator::utils::logging: This is version 0.0.0-dev (Git information: c7273b5), built for x86_64-unknown-linux-gnu by rustc 1.84.1 (e71f9a9a9 2025-01-27) at Wed, 19 Mar 2025 14:14:33 +0000
thread 'main' panicked at /root/.cargo/registry/src/index.crates.io-6f17d22bba15001f/rustls-0.23.25/src/crypto/mod.rs:249:14:
no process-level CryptoProvider available -- call CryptoProvider::install_default() before this point
note: run with \`RUST_BACKTRACE=1\` environment variable to display a backtrace`;

export default scenario({
  title: 'A Rust operator built without a TLS backend panics at start',
  source: 'https://github.com/stackabletech/operator-rs/pull/988',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'superset-operator',
      namespace: 'stackable-operators',
      crd: { group: 'superset.stackable.tech', kind: 'SupersetCluster' },
      lock: [],
      state: crashLoop(LOG.split('\n'), 101),
    });
    return {
      roots: [
        {
          code: 'workload/crash-loop',
          narrowed: true,
          object: operator.ref,
          says: ['no process-level CryptoProvider'],
          fix: ['a release that fixes it'],
        },
      ],
      repair: () => operator.repair(),
    };
  },
});
