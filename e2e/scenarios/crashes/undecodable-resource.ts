import { crashLoop, scenario } from '@/e2e/lab';

const CRDS = 'org.keycloak.operator.crds.v2alpha1.deployment';
const log = (namespace: string) =>
  `2022-11-10 09:58:10,940 WARN  [io.qua.config] (main) Unrecognized configuration key "quarkus.operator-sdk.generate-csv" was provided; it will be ignored; verify that the dependency extension for this configuration is set or that you did not make a typo
2022-11-10 09:58:12,083 INFO  [io.jav.ope.Operator] (main) Registered reconciler: 'keycloakcontroller' for resource: 'class ${CRDS}.Keycloak' for namespace(s): [${namespace}]
2022-11-10 09:58:13,412 ERROR [io.qua.run.Application] (main) Failed to start application (with profile prod): com.fasterxml.jackson.databind.exc.MismatchedInputException: Cannot construct instance of \`${CRDS}.spec.HostnameSpec\` (although at least one Creator exists): no String-argument constructor/factory method to deserialize from String value ('sso.example.org')
 at [Source: (BufferedInputStream); line: 1, column: 1412] (through reference chain: io.fabric8.kubernetes.api.model.DefaultKubernetesResourceList["items"]->java.util.ArrayList[0]->${CRDS}.Keycloak["spec"]->${CRDS}.KeycloakSpec["hostname"])
\tat com.fasterxml.jackson.databind.exc.MismatchedInputException.from(MismatchedInputException.java:63)
\tat com.fasterxml.jackson.databind.DeserializationContext.reportInputMismatch(DeserializationContext.java:1728)
\tat io.fabric8.kubernetes.client.utils.Serialization.unmarshal(Serialization.java:249)
\tat java.base/java.lang.Thread.run(Thread.java:829)`;

export default scenario({
  title: 'After an upgrade, a Java operator cannot decode a resource in the old shape',
  source: 'https://github.com/keycloak/keycloak/issues/15441',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'keycloak-operator',
      namespace: 'drogue-dev',
      image: 'quay.io/keycloak/keycloak-operator:20.0.0',
      crd: { group: 'k8s.keycloak.org', kind: 'Keycloak', versions: ['v2alpha1'] },
      lock: [],
    });
    const old = await operator.resource('sso', { spec: { instances: 1, hostname: 'sso.example.org' } });
    await operator.setState(crashLoop(log(operator.namespace).split('\n')));
    return {
      roots: [
        {
          code: 'workload/crash-loop',
          narrowed: true,
          object: operator.ref,
          says: [/hostname/i],
          fix: [/Find the resource .* correct or delete it/],
        },
      ],
      repair: () => Promise.all([lab.api.delete(old), operator.repair()]),
    };
  },
});
