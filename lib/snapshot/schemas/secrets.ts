import { maskSetting } from '@/lib/redact/text';
import { pemBlocks } from '@/lib/x509/certificate';
import { conditions, resource } from './common';
import { flag, maybe, name, number, type Parsed, struct, text, textMap, texts } from './fields';

function mapValues(data: Record<string, string>, map: (value: string, key: string) => string): Record<string, string> {
  return Object.fromEntries(Object.entries(data).map(([key, value]) => [key, map(value, key)]));
}

/** Of a Secret's values, only public certificates survive arrival. */
export const secret = resource({
  type: text,
  data: textMap.transform((data) =>
    mapValues(data, (value) =>
      Buffer.from(pemBlocks(Buffer.from(value, 'base64').toString('latin1')).join('\n')).toString('base64'),
    ),
  ),
});

/** Of a ConfigMap's values, only the lines that could set a watch scope do. */
export const configMap = resource({
  data: textMap.transform((data) =>
    mapValues(data, (value, key) => {
      if (/namespace|selector|controller_id/i.test(key) && !value.includes('\n')) return maskSetting(key, value);
      const settings = value.match(/^ *[\w-]*namespaces?:.*(?:\n *- .*)*/gim) ?? [];
      return maskSetting('', settings.join('\n'));
    }),
  ),
});

const issuerRef = struct({ name, kind: text, group: text });

export const certificate = resource({
  spec: struct({ secretName: name, dnsNames: texts, isCA: flag, issuerRef }),
  status: struct({ conditions, notBefore: text, notAfter: text, renewalTime: text, failedIssuanceAttempts: number }),
});

export const certificateRequest = resource({ status: struct({ conditions }) });

export const issuer = resource({ spec: struct({ ca: maybe({ secretName: name }) }), status: struct({ conditions }) });

export type Secret = Parsed<typeof secret>;
export type ManagedCertificate = Parsed<typeof certificate>;
