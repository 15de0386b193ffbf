import { messageOf } from '@/lib/text/words';

/** Runs a script's body, and turns a failure into its message and exit code 2. */
export async function runScript(body: () => Promise<void>): Promise<void> {
  try {
    await body();
  } catch (error) {
    console.error(messageOf(error));
    process.exit(2);
  }
}

export function seedFrom(text: string | undefined): number | undefined {
  if (text !== undefined && !/^\d+$/.test(text)) throw new Error(`--seed takes a whole number, not "${text}".`);
  return text === undefined ? undefined : Number(text);
}
