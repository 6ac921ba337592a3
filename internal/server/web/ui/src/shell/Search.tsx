import { useLayoutEffect, useRef } from "preact/hooks";
import { namedChange, plural, quantity } from "../model/format";
import { focusView, press, useKeys } from "../parts/hooks";
import { Icon, IconButton } from "../parts/Icon";
import { costText, type Profile, whyNoMatch } from "./profile";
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
  const { state, go, adjust } = useSession();
  const input = useRef<HTMLInputElement>(null);
  const text = state.get("q") ?? "";
  // Starting and ending a search are steps for Back, so that it does not undo the zoom before them.
  const setText = (q: string) => (q && text ? adjust({ q }) : go({ q }));
  const found = profile && matched(profile);
  useKeys({
    "/": () => {
      input.current?.focus();
      input.current?.select();
    },
    n: () => step(1),
    N: () => step(-1),
    Escape: () => (text ? setText("") : adjust({ fn: "" })),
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
        onInput={(event) => setText(event.currentTarget.value)}
        onKeyDown={(event) => press(keys, event)}
      />
      {text === "" ? (
        <kbd>/</kbd>
      ) : (
        <>
          <output title={profile?.matches?.functions ? `${found}: the samples with a match on their stack` : found}>
            {found}
          </output>
          <IconButton icon="up" label="Previous match (Shift+Enter)" onClick={() => step(-1)} />
          <IconButton icon="down" label="Next match (Enter)" onClick={() => step(1)} />
          <IconButton icon="close" label="Clear the search" onClick={() => setText("")} />
        </>
      )}
    </search>
  );
}

function matched(profile: Profile): string {
  const { matches, compared, unit } = profile;
  if (!matches) return "";
  const { functions, before, after } = matches;
  if (functions === 0) return whyNoMatch(profile);
  const cost = compared
    ? `${quantity(before, unit)} → ${quantity(after, unit)} (${namedChange(before, after)})`
    : costText(profile, before, after);
  return `${plural(functions, "function")} · ${cost}`;
}
