const PATHS = {
  search: "M7 12A5 5 0 1 0 7 2a5 5 0 0 0 0 10Zm3.7-1.3L14 14",
  filter: "M2 4h12M4.5 8h7M7 12h2",
  download: "M8 2v8M4.5 7 8 10.5 11.5 7M2.5 13.5h11",
  moon: "M13.5 9.5A6 6 0 0 1 6.5 2.5a6 6 0 1 0 7 7Z",
  sun: "M8 10.8a2.8 2.8 0 1 0 0-5.6 2.8 2.8 0 0 0 0 5.6ZM8 1v1.5M8 13.5V15M1 8h1.5M13.5 8H15M3 3l1 1M12 12l1 1M3 13l1-1M12 4l1-1",
  keyboard: "M1.5 4h13v8.5h-13ZM4.5 6.8h.01M7 6.8h.01M9.3 6.8h.01M11.7 6.8h.01M5 10h6",
  up: "m4 10 4-4 4 4",
  down: "m4 6 4 4 4-4",
  close: "m4 4 8 8M12 4l-8 8",
  plus: "M8 3v10M3 8h10",
  minus: "M3 8h10",
  fit: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
  refresh: "M13.5 8a5.5 5.5 0 1 1-1.7-4M12.5 1.5v3h-3",
  terminal: "m3 4.5 3.5 3.5L3 11.5M8.5 12H13",
  copy: "M5.5 5.5h8v8h-8ZM10.5 3.5v-1h-8v8h1",
  check: "m3 8.5 3.2 3L13 4.5",
  left: "m10 4-4 4 4 4",
  right: "m6 4 4 4-4 4",
  invert: "M5 13V3M2.5 5.5 5 3l2.5 2.5M11 3v10M8.5 10.5 11 13l2.5-2.5",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

export function IconButton({ icon, label, onClick }: { icon: IconName; label: string; onClick(): void }) {
  return (
    <button type="button" class="quiet square" title={label} aria-label={label} onClick={onClick}>
      <Icon name={icon} />
    </button>
  );
}
