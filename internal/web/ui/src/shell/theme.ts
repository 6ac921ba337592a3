import { useEffect, useLayoutEffect, useState } from "preact/hooks";

const KEY = "whet-theme";

/** Follows the system until the user toggles it. */
export function useTheme(): { dark: boolean; toggle(): void } {
  const [system] = useState(() => matchMedia("(prefers-color-scheme: dark)"));
  const [systemDark, setSystemDark] = useState(system.matches);
  const [chosen, setChosen] = useState(() => withStorage((storage) => storage.getItem(KEY)));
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
    setChosen(asSystem ? null : next);
    withStorage((storage) => (asSystem ? storage.removeItem(KEY) : storage.setItem(KEY, next)));
  }
  return { dark, toggle };
}

/** A browser may deny storage, to a page on disk above all. */
function withStorage<T>(use: (storage: Storage) => T): T | null {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}
