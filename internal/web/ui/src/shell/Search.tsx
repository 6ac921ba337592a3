import { useLayoutEffect, useRef } from "preact/hooks";
import { plural } from "../model/format";
import { focusView, press, useKeys } from "../parts/hooks";
import { Icon, IconButton } from "../parts/Icon";
import { costText, type Profile } from "./profile";
import { useSession } from "./session";

const STEP = "whet-step";

/** Says how the view goes to its next (1) or previous (-1) match. */
export function useStep(move: (by: number) => void) {
  useLayoutEffect(() => {
    const listener = (event: Event) => move((event as CustomEvent<number>).detail);
    addEventListener(STEP, listener);
    return () => removeEventListener(STEP, listener);
  });
}

function step(by: number) {
  dispatchEvent(new CustomEvent(STEP, { detail: by }));
}

export function Search({ profile }: { profile?: Profile }) {
  const { state, adjust } = useSession();
  const input = useRef<HTMLInputElement>(null);
  const text = state.get("q") ?? "";
  useKeys({
    "/": () => {
      input.current?.focus();
      input.current?.select();
    },
    n: () => step(1),
    N: () => step(-1),
    Escape: () => adjust(text ? { q: "" } : { fn: "" }),
  });
  const keys = { Enter: (event: KeyboardEvent) => step(event.shiftKey ? -1 : 1), Escape: focusView };
  return (
    <search class="search">
      <Icon name="search" />
      <input
        ref={input}
        type="text"
        aria-label="Search functions"
        placeholder="Search functions"
        spellcheck={false}
        autocomplete="off"
        value={text}
        onInput={(event) => adjust({ q: event.currentTarget.value })}
        onKeyDown={(event) => press(keys, event)}
      />
      {text === "" ? (
        <kbd>/</kbd>
      ) : (
        <>
          <output title="Of the whole profile, the samples with a match on their stack">
            {profile && matched(profile)}
          </output>
          <IconButton icon="up" label="Previous match (Shift+Enter)" onClick={() => step(-1)} />
          <IconButton icon="down" label="Next match (Enter)" onClick={() => step(1)} />
          <IconButton icon="close" label="Clear the search" onClick={() => adjust({ q: "" })} />
        </>
      )}
    </search>
  );
}

function matched(profile: Profile): string {
  if (!profile.matches?.functions) return "no match";
  const { functions, before, after } = profile.matches;
  return `${plural(functions, "function")} · ${costText(profile, before, after)}`;
}
