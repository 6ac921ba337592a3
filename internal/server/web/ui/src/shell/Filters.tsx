import { useLayoutEffect, useRef } from "preact/hooks";
import type { Summary } from "../api/types";
import { FILTERS, NO_FILTERS } from "../model/state";
import { focusView } from "../parts/hooks";
import { IconButton } from "../parts/Icon";
import { useSession } from "./session";

/** Returns a filter's values: the URL's, or those that a saved page was made with. */
function useFilters(summary?: Summary): (key: string) => string[] {
  const { client, state } = useSession();
  return (key) => (client.live ? state.getAll(key) : (summary?.query[key] ?? []));
}

export function FilterForm({ summary, onClose }: { summary?: Summary; onClose(): void }) {
  const { client, query, go, labelNote } = useSession();
  const valuesOf = useFilters(summary);
  const form = useRef<HTMLFormElement>(null);
  useLayoutEffect(() => form.current?.querySelector("input")?.focus(), []);
  const labels = summary?.labels?.map(({ filter }) => filter) ?? [];

  function close() {
    onClose();
    focusView();
  }

  function submit(event: Event) {
    event.preventDefault();
    const typed = new FormData(form.current as HTMLFormElement);
    go(Object.fromEntries(FILTERS.map(({ key }) => [key, typed.getAll(key).map((value) => String(value).trim())])));
    close();
  }

  function clear() {
    form.current?.reset(); // for what was typed and never applied
    go(NO_FILTERS);
  }

  // Labels add up, so there is always a field for one more.
  const fields = FILTERS.flatMap((filter) => {
    const values = valuesOf(filter.key);
    return (filter.key.endsWith("label") || values.length === 0 ? [...values, ""] : values).map((value) => ({
      ...filter,
      value,
    }));
  });
  return (
    <form class="filters" ref={form} onSubmit={submit} onKeyDown={(event) => event.key === "Escape" && close()}>
      <fieldset key={String(query)} disabled={!client.live}>
        {fields.map(({ key, name, help, value }) => (
          <label key={key + value}>
            {name}
            <input
              name={key}
              defaultValue={value}
              placeholder={help}
              title={help}
              list={key.endsWith("label") ? "labels" : undefined}
              spellcheck={false}
              autocomplete="off"
            />
          </label>
        ))}
      </fieldset>
      <datalist id="labels">
        {labels.map((label) => (
          <option key={label} value={label} />
        ))}
      </datalist>
      {labelNote && <p class="muted">{labelNote}</p>}
      {client.live ? (
        <div class="actions">
          <button type="submit" class="primary">
            Apply
          </button>
          <button type="button" onClick={clear}>
            Clear
          </button>
          <span class="muted">
            Regular expressions on function and file names, as in pprof. They change every view.
          </span>
        </div>
      ) : (
        <p class="muted">
          This is a saved page, and filters need the server. Run <code>whet view</code> without <code>--html</code>, or
          save again with a flag such as <code>--focus</code>.
        </p>
      )}
    </form>
  );
}

export function FilterChips({ summary }: { summary?: Summary }) {
  const { client, go } = useSession();
  const valuesOf = useFilters(summary);
  const chips = FILTERS.flatMap((filter) => valuesOf(filter.key).map((value) => ({ ...filter, value })));
  if (chips.length === 0) return null;
  const remove = (key: string, value: string) => go({ [key]: valuesOf(key).filter((other) => other !== value) });
  return (
    <ul class="chips" aria-label="Filters in force">
      {chips.map(({ key, name, value }) => (
        <Chip
          key={key + value}
          name={name}
          value={value}
          onRemove={client.live ? () => remove(key, value) : undefined}
        />
      ))}
    </ul>
  );
}

export function Chip({ name, value, onRemove }: { name: string; value: string; onRemove?(): void }) {
  return (
    <li title={value}>
      {name} <code class="clip">{value}</code>
      {onRemove && <IconButton icon="close" label={`Remove ${name}`} onClick={onRemove} />}
    </li>
  );
}
