import { useEffect, useLayoutEffect, useState } from "preact/hooks";

const KEY = "whet-theme";
const YEAR = 365 * 24 * 3600; // seconds

/** Follows the system until the user toggles it. */
export function useTheme(): { dark: boolean; toggle(): void } {
  const [system] = useState(() => matchMedia("(prefers-color-scheme: dark)"));
  const [systemDark, setSystemDark] = useState(system.matches);
  const [chosen, setChosen] = useState(recall);
  const dark = chosen ? chosen === "dark" : systemDark;
  useEffect(() => {
    system.onchange = (event) => setSystemDark(event.matches);
  }, [system]);
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = dark ? "dark" : "light";
  }, [dark]);
  function toggle() {
    const next = dark ? "light" : "dark";
    const asSystem = !dark === systemDark;
    setChosen(asSystem ? "" : next);
    remember(asSystem ? "" : next);
  }
  return { dark, toggle };
}

// Each run of `whet view` has a new port, and so a new localStorage, but the same cookies.
// A page on disk has no cookies.
const isOnDisk = () => location.protocol === "file:";

function recall(): string {
  const cookie = new RegExp(`(?:^|; )${KEY}=(\\w*)`);
  return unlessDenied(() => (isOnDisk() ? localStorage.getItem(KEY) : document.cookie.match(cookie)?.[1])) ?? "";
}

function remember(theme: string) {
  unlessDenied(() => {
    if (isOnDisk()) localStorage.setItem(KEY, theme);
    // biome-ignore lint/suspicious/noDocumentCookie: cookieStore needs HTTPS, and cannot be read before the first paint
    else document.cookie = `${KEY}=${theme}; path=/; max-age=${theme ? YEAR : 0}; samesite=lax`;
  });
}

/** A browser may deny storage, to a page on disk above all. */
function unlessDenied<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}
