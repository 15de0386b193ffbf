import { maskAssignments } from './assignments';
import { maskBlocksInText } from './line-breaks';
import { kindOfName } from './names';
import { maskSecretData } from './secret-data';
import { maskShapes } from './shapes';
import { MASK } from './spans';
import { isCredential } from './values';

export { MASK };

const MAX_ROUNDS = 5;
const SHORT_FLAG_COMMAND =
  /^(?:[\w/.-]{0,100}\/)?(?:curl|login|sshpass|redis-cli|(?:mysql|mariadb|mongo|ldap)[a-z-]{0,12})$/;

export function isCredentialName(name: string): boolean {
  const kind = kindOfName(name);
  return kind === 'password' || kind === 'token' || kind === 'secret';
}

/** Masks tokens, passwords and keys in free text. */
export function maskText(text: string): string {
  let current = text;
  // A mask can change how the text beside it reads. Text is masked again when it is read back, and must then stay the same.
  for (let round = 0; round < MAX_ROUNDS; round += 1) {
    const masked = maskAssignments(maskSecretData(maskBlocksInText(maskShapes(current))));
    if (masked === current) break;
    current = masked;
  }
  return current;
}

/** Masks the value of a named setting, such as an environment variable. */
export function maskSetting(name: string, value: string): string {
  const kind = kindOfName(name);
  return kind && isCredential(name, kind, value, 'field') ? MASK : maskText(value);
}

/** Masks a command line, where a credential can follow its flag as the next word. */
export function maskArguments(words: string[]): string[] {
  const command = words
    .find((word) => SHORT_FLAG_COMMAND.test(word))
    ?.split('/')
    .at(-1);
  return words.map((word, index) => {
    const [, flag, name, value] = /^(-{0,2}([\w.-]+)=)(.*)$/s.exec(word) ?? [];
    if (name && value && word.startsWith('-')) return maskText(flag + maskSetting(name, value));
    const previous = words[index - 1] ?? '';
    const isValue = /^--?[\w.-]+$/.test(previous) && !word.startsWith('-');
    const masked = isValue ? maskSetting(previous.replace(/^-+/, ''), word) : maskText(word);
    if (!command) return masked;
    // What a flag of one letter means depends on the command.
    const lead = isValue ? `${command} ${previous} ` : `${command} `;
    const line = maskShapes(lead + masked);
    return line.startsWith(lead) ? line.slice(lead.length) : masked;
  });
}
