// Shortens versions so that they can still be told apart.

/** What the go command calls a commit that has no tag. The group is its hash. */
const PSEUDO_VERSION = /^v\d.*[-.]\d{14}-([0-9a-f]{12}.*)$/;

/** Fewer characters tell nothing. */
const LEAST_ROOM = 4;

/** Fits a name in so many characters, keeping the part in which it differs from the others, or else gives "". */
export function abbreviate(name: string, others: string[], room: number): string {
  if (name.length <= room) return name;
  if (room < LEAST_ROOM) return "";
  const hash = PSEUDO_VERSION.exec(name)?.[1];
  if (hash) return hash.length < room ? `…${hash}` : hash.slice(0, room);
  const shared = Math.max(0, ...others.filter((other) => other !== name).map((other) => sharedLength(name, other)));
  if (shared < room - 1) return `${name.slice(0, room - 1)}…`;
  if (name.length - shared < room) return `…${name.slice(1 - room)}`;
  const start = shared - Math.floor((room - 3) / 2);
  return `…${name.slice(start, start + room - 2)}…`;
}

function sharedLength(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}
