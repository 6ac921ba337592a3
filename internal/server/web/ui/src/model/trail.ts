// A trail names a frame in a URL. It is a hash of each function on the way
// there, so it is short, and holds under other filters and sample types.

import type { Frame } from "./frame";

const STEP = 5; // characters

export function trailTo(frame: Frame): string {
  return frame.path.slice(1).map(step).join("");
}

/** Follows a trail as far as it goes. */
export function follow(root: Frame, trail: string): Frame {
  let frame = root;
  for (let i = 0; i < trail.length; i += STEP) {
    const wanted = trail.slice(i, i + STEP);
    const child = frame.children.find((child) => step(child) === wanted);
    if (!child) break;
    frame = child;
  }
  return frame;
}

function step(frame: Frame): string {
  const { name } = frame.walk.tree.functions[frame.fn];
  let hash = 0x811c9dc5; // FNV-1a
  for (let i = 0; i < name.length; i++) hash = Math.imul(hash ^ name.charCodeAt(i), 0x01000193);
  return (hash >>> 0).toString(36).padStart(STEP, "0").slice(-STEP);
}
