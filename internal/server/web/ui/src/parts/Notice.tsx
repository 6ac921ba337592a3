import type { ComponentChildren } from "preact";
import { sentence } from "../model/format";

/** Stands in for a view that has nothing to show. */
export function Notice({ title, children }: { title: string; children?: ComponentChildren }) {
  return (
    <div class="notice" role="status">
      <h2>{title}</h2>
      {children}
    </div>
  );
}

/** Stands in for something that is on its way, or has failed. */
export function Pending({ what, error, children }: { what: string; error?: string; children?: ComponentChildren }) {
  if (error === undefined) {
    return (
      <div class="notice loading" role="status">
        <div class="spinner" />
        <p>Loading {what}…</p>
      </div>
    );
  }
  return (
    <div class="notice" role="alert">
      <h2>Can’t show {what}</h2>
      <p>{sentence(error)}</p>
      {children}
    </div>
  );
}
