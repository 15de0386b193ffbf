import { printable } from './words';

/** One shell word that means exactly this text. */
export function shellQuote(word: string): string {
  if (/^[\w@%+:,./-][\w@%+=:,./-]*$/.test(word)) return word;
  return `'${printable(word).replaceAll('\n', ' ').replaceAll("'", `'\\''`)}'`;
}

const WHERE = String.raw`(?:(?:--context|-n) (?:'[^']*'|\S+) )*`;

const READING = new RegExp(
  `^kubectl ${WHERE}(get|describe|logs|events|top|explain|wait|port-forward|api-resources|auth can-i|rollout (status|history)) `,
);

const FILTER = /^(grep|jq|base64|openssl|head|tail|sort) /;

/** Whether a suggested command only reads. One that is not recognised is taken to change something. */
export function isReadOnly(command: string): boolean {
  const unquoted = command.replace(/'[^']*'/g, "''");
  return unquoted.split(/\s*(?:\|\|?|&&|;|\n)\s*/).every((part) => READING.test(`${part} `) || FILTER.test(`${part} `));
}
