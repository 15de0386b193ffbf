/** Bad usage, or a source that cannot be read at all. Its message is for the user, and the exit code is 2. */
export class InputError extends Error {}
